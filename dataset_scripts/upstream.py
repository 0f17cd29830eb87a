"""What the builders share: finding a data set's files, or downloading and checking them."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import datasets


class NoRows(ValueError):
    """Some files are there, but none of their rows belongs to the config."""


def blob_id(path: str | Path) -> str:
    """A file's git blob id."""
    content = Path(path).read_bytes()
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


class UpstreamBuilder(datasets.GeneratorBasedBuilder):
    """With `data_dir`, builds the splits whose files are there or in its folder of this name."""

    VERSION = datasets.Version("1.0.0")
    FOLDER: ClassVar[str]
    UPSTREAM: ClassVar[str]
    # Each file's upstream path and git blob id.
    FILES: ClassVar[dict[str, tuple[str, str]]]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if data_dir := kwargs.get("data_dir"):
            # The hash names the cache, which would otherwise keep the old rows after a folder's files change.
            contents = sorted((key, blob_id(path)) for key, path in self.local_files(data_dir).items())
            kwargs["hash"] = hashlib.sha256(str([kwargs.get("hash"), contents]).encode()).hexdigest()[:16]
        super().__init__(*args, **kwargs)

    @classmethod
    def local_files(cls, data_dir: str | Path) -> dict[str, Path]:
        names = {key: Path(path).name for key, (path, _) in cls.FILES.items()}
        for folder in (Path(data_dir) / cls.FOLDER, Path(data_dir)):
            if found := {key: folder / name for key, name in names.items() if (folder / name).is_file()}:
                return found
        return {}

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        if self.config.data_dir:
            files = self.local_files(self.config.data_dir)
            if not files:
                names = ", ".join(Path(path).name for path, _ in self.FILES.values())
                raise FileNotFoundError(f"{self.config.data_dir} has none of the files of {self.FOLDER}: {names}.")
            files = {key: path for key, path in files.items() if self._uses(key)}
        else:
            files = {key: self._download(dl_manager, *source) for key, source in self.FILES.items() if self._uses(key)}
        # Read here, since an error while generating would be wrapped in one that hides its cause.
        records = self._splits(files)
        if not any(records.values()):
            raise NoRows(f"The files of {self.FOLDER} have no rows for the config {self.config.name!r}.")
        return [datasets.SplitGenerator(split, {"records": tuple(rows)}) for split, rows in records.items() if rows]

    def _generate_examples(self, records: tuple[dict[str, Any], ...]) -> Iterator[tuple[int, dict[str, Any]]]:
        # Keyed by position, since a uid may repeat.
        for index, record in enumerate(records):
            yield index, {name: record[name] for name in self.info.features}

    def _uses(self, key: str) -> bool:
        """Whether this config reads a file of `FILES`."""
        return True

    @abstractmethod
    def _splits(self, files: dict[str, Path]) -> dict[str, list[dict[str, Any]]]:
        """This config's rows by split. Each script imports its reader itself: 3.6 follows only direct imports."""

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
