"""Finds the checkpoint from which an interrupted run goes on."""

import json
import logging
import zipfile
from pathlib import Path

from safetensors import SafetensorError, safe_open

_NEEDED = ("config.json", "model.safetensors", "optimizer.pt", "scheduler.pt", "trainer_state.json")

logger = logging.getLogger(__name__)


def last_whole_checkpoint(output: Path) -> Path | None:
    by_step = {
        int(step): path for path in output.glob("checkpoint-*") if (step := path.name.partition("-")[2]).isdecimal()
    }
    for _, folder in sorted(by_step.items(), reverse=True):
        files = sorted({*folder.iterdir(), *(folder / name for name in _NEEDED)})
        if (damaged := next((path for path in files if not _is_whole(path)), None)) is None:
            return folder
        logger.warning("Warning: %s is missing or cut short, so that checkpoint is not used.", damaged)
    return None


def _is_whole(path: Path) -> bool:
    """Each of these formats shows a cut without its tensors being read."""
    try:
        if path.suffix == ".json":
            json.loads(path.read_bytes())
        elif path.suffix == ".safetensors":
            safe_open(path, "pt")
        elif path.suffix in (".pt", ".pth"):
            return zipfile.is_zipfile(path)
    except (OSError, ValueError, SafetensorError):
        return False
    return True
