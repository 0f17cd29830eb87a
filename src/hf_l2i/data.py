"""Builds the data sets, and writes them as folders that `datasets.load_dataset` opens."""

import hashlib
import re
import shutil
import tempfile
from pathlib import Path

import datasets
import pyarrow.parquet
import yaml
from huggingface_hub import DatasetCard

from .dataset_scripts.finqa import Finqa
from .dataset_scripts.semeval2020_task5 import Semeval2020Task5
from .dataset_scripts.tat_hqa import TatHqa
from .dataset_scripts.tat_qa import TatQa
from .dataset_scripts.upstream import NoRows, UpstreamBuilder
from .files import replacing
from .readers.decoding import read_text
from .records import Record

BUILDERS: dict[str, type[UpstreamBuilder]] = {
    "tat_hqa": TatHqa,
    "tat_qa": TatQa,
    "finqa": Finqa,
    "semeval2020_task5": Semeval2020Task5,
}
# This line of the README tells a folder that may be replaced from one that is the user's own.
_MARK = "Written by `hf-l2i data`."
_UNEDITED = re.compile(rf"\s*# \w+\s+.*\s+Source: \S+\s+{re.escape(_MARK)}\s*")


def build(name: str, data_dir: Path | None, config: str | None = None) -> datasets.DatasetDict:
    """A data set in memory, from `data_dir` or else from upstream."""
    # Building takes a moment, so only downloads are cached.
    with tempfile.TemporaryDirectory() as cache:
        builder = BUILDERS[name](config_name=config, data_dir=data_dir and str(data_dir), cache_dir=cache)
        downloads = datasets.DownloadConfig(cache_dir=datasets.config.DOWNLOADED_DATASETS_PATH)
        builder.download_and_prepare(download_config=downloads)
        return builder.as_dataset(in_memory=True)


def load_splits(name: str, data_dir: Path | None, config: str | None = None) -> dict[str, list[Record]]:
    """Each split's rows; none if `data_dir` has none of this data set or config."""
    if data_dir and not BUILDERS[name].local_files(data_dir):
        return {}
    try:
        return {split: rows.to_list() for split, rows in build(name, data_dir, config).items()}
    except NoRows:
        return {}


def write_folder(name: str, data_dir: Path | None, output: Path) -> dict[str, dict[str, int]]:
    """Write every config as Parquet, with a README that lists them. Returns the number of rows by config and split."""
    _check_replaceable(output)
    builder = BUILDERS[name]
    built = {}
    for config in [config.name for config in builder.BUILDER_CONFIGS] or ["default"]:
        try:
            built[config] = build(name, data_dir, config)
        except NoRows:
            continue  # TAT-HQA's test file alone has no factual questions.
    if not built:
        raise ValueError(f"The files of {name} hold no rows.")
    output.resolve().parent.mkdir(parents=True, exist_ok=True)
    with replacing(output) as draft:
        draft.mkdir()
        configs = [
            {
                "config_name": config,
                "data_files": [
                    {"split": str(s), "path": _write(rows, draft, f"{config}-{s}")} for s, rows in splits.items()
                ],
            }
            | ({"default": True} if config == builder.DEFAULT_CONFIG_NAME else {})
            for config, splits in built.items()
        ]
        info = next(rows.info for splits in built.values() for rows in splits.values())
        if (card := _kept_card(output, name)) is None:
            text = f"# {name}\n\n{info.description}\nSource: {info.homepage}\n\n{_MARK}\n"
            card = DatasetCard(f"---\nlicense: {info.license}\n---\n\n{text}")
        if card.data.get("configs") == configs:
            shutil.copy2(output / "README.md", draft)
        else:
            card.data["configs"] = configs
            card.save(draft / "README.md")
    return {config: {str(split): len(rows) for split, rows in splits.items()} for config, splits in built.items()}


def _check_replaceable(output: Path) -> None:
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        return
    readme = output / "README.md"
    listing = readme.read_text(encoding="utf-8", errors="replace") if readme.is_file() else ""
    if _MARK not in listing or any(
        path != readme and f"path: {path.name}\n" not in listing for path in output.iterdir()
    ):
        raise ValueError(f"{output} holds files that this command did not write; give another --output.")


def _kept_card(output: Path, name: str) -> DatasetCard | None:
    """An earlier run's README, which the user may have edited. Only its list of files is ever rewritten."""
    if not (readme := output / "README.md").exists():
        return None
    try:
        card = DatasetCard(read_text(readme))
    except yaml.YAMLError:
        raise ValueError(f"The metadata of {readme} is not valid YAML.") from None
    if not any(f"# {other}" in card.text.splitlines() for other in BUILDERS if other != name):
        return card
    if not _UNEDITED.fullmatch(card.text):
        raise ValueError(f"{readme} was edited, and is about another data set; give another --output.")
    return None


def _write(rows: datasets.Dataset, folder: Path, stem: str) -> str:
    path = folder / f"{stem}.parquet"
    # Without the schema's metadata, datasets 3.6 reads the file too.
    pyarrow.parquet.write_table(rows.data.table.replace_schema_metadata(None), path)
    # `load_dataset` caches by file name, so new content needs a new name.
    return path.rename(folder / f"{stem}-{hashlib.sha256(path.read_bytes()).hexdigest()[:12]}.parquet").name
