"""What the TAT-QA and TAT-HQA builders share: finding or downloading the files, and the features."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import datasets

_TEXT = datasets.Value("string")
FEATURES = {
    "uid": _TEXT,
    "table_uid": _TEXT,
    "table": datasets.Sequence(datasets.Sequence(_TEXT)),
    "paragraphs": datasets.Sequence(_TEXT),
    "question": _TEXT,
    "answer": datasets.Sequence(_TEXT),
    "answer_type": _TEXT,
    "answer_from": _TEXT,
    "scale": _TEXT,
    "derivation": _TEXT,
}


class NoQuestions(ValueError):
    """The files are there, but none of their questions belongs to the config."""


def blob_id(path: str | Path) -> str:
    """A file's git blob id."""
    content = Path(path).read_bytes()
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


class TatBuilder(datasets.GeneratorBasedBuilder):
    """One row a question. With `data_dir`, builds the splits whose files are there or in its folder of this name."""

    VERSION = datasets.Version("1.0.0")
    FOLDER: ClassVar[str]
    UPSTREAM: ClassVar[str]
    # Each split's upstream path and git blob id.
    FILES: ClassVar[dict[str, tuple[str, str]]]

    @classmethod
    def local_files(cls, data_dir: str | Path) -> dict[str, Path]:
        names = {split: Path(path).name for split, (path, _) in cls.FILES.items()}
        for folder in (Path(data_dir) / cls.FOLDER, Path(data_dir)):
            if found := {split: folder / name for split, name in names.items() if (folder / name).is_file()}:
                return found
        return {}

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        if self.config.data_dir:
            files = self.local_files(self.config.data_dir)
            if not files:
                names = ", ".join(Path(path).name for path, _ in self.FILES.values())
                raise FileNotFoundError(f"{self.config.data_dir} has none of the files of {self.FOLDER}: {names}.")
        else:
            files = {split: self._download(dl_manager, *source) for split, source in self.FILES.items()}
        # Read here, since an error while generating would be wrapped in one that hides its cause.
        records = {split: self._read(path) for split, path in files.items()}
        if not any(records.values()):
            raise NoQuestions(f"The files of {self.FOLDER} have no questions for the config {self.config.name!r}.")
        return [datasets.SplitGenerator(split, {"records": tuple(rows)}) for split, rows in records.items() if rows]

    def _generate_examples(self, records: tuple[dict[str, Any], ...]) -> Iterator[tuple[int, dict[str, Any]]]:
        # Keyed by position, since a uid may repeat.
        for index, record in enumerate(records):
            yield index, {name: record[name] for name in self.info.features}

    @abstractmethod
    def _read(self, path: Path) -> list[dict[str, Any]]:
        """A file's records for this config. Each script imports the reader itself: 3.6 follows only direct imports."""

    def _download(self, dl_manager: Any, path: str, expected: str) -> Path:
        url = self.UPSTREAM + path
        try:
            local = Path(dl_manager.download(url))
        except Exception as error:  # The HTTP client's own errors differ between releases of `datasets`.
            raise ConnectionError(f"Could not download {url}; give a data directory that holds it.") from error
        if (found := blob_id(local)) != expected:
            local.unlink()
            raise ValueError(f"The download of {url} has the wrong checksum: {found}, not {expected}.")
        return local
