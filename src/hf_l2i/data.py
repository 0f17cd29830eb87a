"""Builds the data sets, and writes them as folders that `datasets.load_dataset` opens."""

import tempfile
from pathlib import Path

import datasets

from .dataset_scripts.tat_builder import TatBuilder
from .dataset_scripts.tat_hqa import TatHqa
from .dataset_scripts.tat_qa import TatQa
from .records import Record

BUILDERS: dict[str, type[TatBuilder]] = {"tat_hqa": TatHqa, "tat_qa": TatQa}
_MARK = "Written by `hf-l2i data`."


def build(name: str, data_dir: Path | None, config: str | None = None) -> datasets.DatasetDict:
    """A data set in memory, from `data_dir` or else from upstream."""
    # A builder's cache would keep the old rows after its files change, so only downloads are cached.
    with tempfile.TemporaryDirectory() as cache:
        builder = BUILDERS[name](config_name=config, data_dir=data_dir and str(data_dir), cache_dir=cache)
        downloads = datasets.DownloadConfig(cache_dir=datasets.config.DOWNLOADED_DATASETS_PATH)
        builder.download_and_prepare(download_config=downloads)
        return builder.as_dataset(in_memory=True)


def load_splits(
    name: str, data_dir: Path | None, config: str | None = None, missing_ok: bool = False
) -> dict[str, list[Record]]:
    try:
        return {split: rows.to_list() for split, rows in build(name, data_dir, config).items()}
    except FileNotFoundError:
        if missing_ok:
            return {}
        raise
