"""Starts the heavy libraries quickly, and without progress bars for work that takes no time."""

import gc
import sys
from importlib import import_module


def start_transformers() -> None:
    if "hf_l2i.loading" not in sys.modules:
        # The import makes a million lasting objects, which the collector would walk again and again until exit.
        gc.disable()
        try:
            import_module("hf_l2i.loading")
        finally:
            gc.freeze()
            gc.enable()
    import_module("transformers.utils.logging").disable_progress_bar()


def start_datasets() -> None:
    import datasets

    datasets.disable_progress_bars()
