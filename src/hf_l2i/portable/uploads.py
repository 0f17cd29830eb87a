"""Uploads to the Hub that fail with one sentence."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import get_token
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

_OPTIONS = ("repo_id", "token", "private", "revision", "create_pr", "commit_message", "commit_description")


def pop_upload(folder: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Take what is meant for `push_to_hub` out of `save_pretrained`'s options, so that the saving can come first."""
    if Path(folder).is_file():
        raise NotADirectoryError(f"{folder} is a file; give a folder.")
    if not options.pop("push_to_hub", False):
        return {}
    return {"repo_id": Path(folder).resolve().name} | {name: options.pop(name) for name in _OPTIONS if name in options}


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
