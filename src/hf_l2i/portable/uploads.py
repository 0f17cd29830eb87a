"""Uploads to the Hub that fail with one sentence."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, ModelCard, get_token
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError, OfflineModeIsEnabled

_OPTIONS = ("repo_id", "token", "private", "revision", "create_pr", "commit_message", "commit_description")


def pop_upload(folder: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Take what is meant for `push_to_hub` out of `save_pretrained`'s options, so that the saving can come first."""
    if Path(folder).is_file():
        raise NotADirectoryError(f"{folder} is a file; give a folder.")
    if not options.pop("push_to_hub", False):
        return {}
    return {"repo_id": Path(folder).resolve().name} | {name: options.pop(name) for name in _OPTIONS if name in options}


def push(
    saveable: Any,
    repo_id: str,
    *,
    commit_message: str | None = None,
    commit_description: str | None = None,
    private: bool | None = None,
    token: bool | str | None = None,
    revision: str | None = None,
    create_pr: bool = False,
    max_shard_size: int | str | None = "50GB",
    tags: str | Sequence[str] | None = None,
) -> Any:
    """As transformers' `push_to_hub`, which would put the repository's old card, or an empty one, over the model's."""
    wanted = [*(getattr(saveable, "model_tags", None) or []), *([tags] if isinstance(tags, str) else tags or [])]
    with uploading(repo_id, token), tempfile.TemporaryDirectory() as folder:
        api, readme = HfApi(token=token), Path(folder, "README.md")
        repo_id = api.create_repo(repo_id, private=private, exist_ok=True).repo_id
        # With the repository's card in place, saving decides whether it stays.
        with suppress(EntryNotFoundError):
            found = ModelCard.load(repo_id, token=token)  # type: ignore[arg-type]
            found.save(readme)
            wanted += found.data.get("tags") or []
        saveable.save_pretrained(folder, max_shard_size=max_shard_size)
        _add_tags(readme, wanted)
        if revision and not revision.startswith("refs/pr"):
            # A pull request needs no right to write to the repository.
            with suppress(HfHubHTTPError) if create_pr else nullcontext():
                api.create_branch(repo_id, branch=revision, exist_ok=True)
        return api.upload_folder(
            repo_id=repo_id,
            folder_path=folder,
            commit_message=commit_message or f"Upload {type(saveable).__name__}",
            commit_description=commit_description,
            revision=revision,
            create_pr=create_pr,
        )


def _add_tags(readme: Path, tags: Sequence[str]) -> None:
    card = ModelCard.load(readme)
    own = card.data.get("tags") or []
    if added := [tag for tag in dict.fromkeys(tags) if tag not in own]:
        card.data["tags"] = [*own, *added]
        card.save(readme)


@contextmanager
def uploading(repo_id: str, token: bool | str | None = None) -> Iterator[None]:
    if not isinstance(token, str) and not get_token():
        raise PermissionError(f"Uploading to {repo_id} needs a token; run `hf auth login` or set HF_TOKEN.")
    try:
        yield
    except HfHubHTTPError as error:
        status = error.response.status_code
        reason = f"status {status}: {error.server_message}" if error.server_message else f"status {status}"
        if status in (401, 403):
            raise PermissionError(
                f"The Hub refused the upload to {repo_id} ({reason}); check that your token may write there."
            ) from error
        raise OSError(f"The Hub refused the upload to {repo_id} ({reason}).") from error
    except OfflineModeIsEnabled as error:
        raise ConnectionError(f"Could not upload to {repo_id}, as HF_HUB_OFFLINE is set.") from error
    except Exception as error:
        # The HTTP client's package differs between releases of huggingface_hub.
        if type(error).__module__.startswith("httpx"):
            raise ConnectionError(f"Could not reach the Hub to upload to {repo_id}: {error}.") from error
        raise
