"""Writes a standalone checkpoint, and uploads what a command has written."""

import filecmp
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi

from hf_l2i.files import replacing, staging
from hf_l2i.portable.uploads import uploading

_IDENTITY = ("config.json", "model.safetensors")


def check_destination(folder: Path) -> None:
    if folder.exists() and not _is_empty(folder) and not all((folder / name).is_file() for name in _IDENTITY):
        raise ValueError(f"{folder} already exists and holds something else; give a new or empty folder.")


def export(pipeline: Any, folder: Path) -> list[str]:
    """Returns the files' names. A folder that has this very model keeps its card, so a failed upload can be retried."""
    folder.resolve().parent.mkdir(parents=True, exist_ok=True)
    if not folder.exists() or _is_empty(folder):
        with replacing(folder) as draft:
            pipeline.save_pretrained(draft)
        return sorted(path.name for path in folder.iterdir())
    with staging(folder.resolve()) as scratch:
        pipeline.save_pretrained(scratch)
        names = sorted(path.name for path in scratch.iterdir())
        same, _, _ = filecmp.cmpfiles(scratch, folder, _IDENTITY, shallow=False)
    if len(same) < len(_IDENTITY) or not all((folder / name).is_file() for name in names):
        raise ValueError(f"{folder} already holds another checkpoint; give a new or empty folder.")
    return names


def upload(folder: Path, names: Sequence[str], repo_id: str, kind: str, private: bool, replaced: Sequence[str]) -> str:
    """One commit of the named files, which also deletes older ones that match `replaced`. Returns the address."""
    try:
        with uploading(repo_id):
            api = HfApi()
            url = api.create_repo(repo_id, repo_type=kind, private=private or None, exist_ok=True)
            if private and not api.repo_info(url.repo_id, repo_type=kind).private:
                raise PermissionError(f"{url.repo_id} already exists and is public, so nothing was uploaded.")
            api.upload_folder(
                repo_id=url.repo_id,
                repo_type=kind,
                folder_path=folder,
                allow_patterns=list(names),
                delete_patterns=list(replaced) or None,
                commit_message=f"Upload the {kind} with hf-l2i",
            )
    except OSError as error:
        raise type(error)(f"{str(error).removesuffix('.')} (the copy in {folder} is whole).") from error
    return str(url)


def _is_empty(folder: Path) -> bool:
    return folder.is_dir() and not any(folder.iterdir())
