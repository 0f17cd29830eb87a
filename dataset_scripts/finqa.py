"""FinQA: experts' numerical questions about a page of a financial report (Chen et al., EMNLP 2021)."""

from pathlib import Path
from typing import Any, ClassVar

import datasets

from .finqa_files import read_finqa

# `datasets` 3.6 copies only the modules that a script itself imports, and takes a comment after an import for a URL.
# ruff: noqa: F401
from .finqa_tidying import tidy_table
from .tat_files import read_json
from .upstream import UpstreamBuilder

_TEXT = datasets.Value("string")
_FEATURES = {
    "uid": _TEXT,
    "table": datasets.Sequence(datasets.Sequence(_TEXT)),
    "paragraphs": datasets.Sequence(_TEXT),
    "question": _TEXT,
    "program": _TEXT,
    "exe_ans": _TEXT,
}


class Finqa(UpstreamBuilder):
    FOLDER = "finqa"
    UPSTREAM = "https://raw.githubusercontent.com/czyssrs/FinQA/0f16e2867befa6840783e58be38c9efb9229d742/"
    FILES: ClassVar = {
        "train": ("dataset/train.json", "a6c2c5a60f9abe3fba5a793cc4d9e1dee2e09209"),
        "validation": ("dataset/dev.json", "970f239f591c782b17df420c0d343b780737f3da"),
        "test": ("dataset/test.json", "59958c7c3bb3b21f4dff6bc912a0fe0ae710aee0"),
    }

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(
            description="FinQA (Chen et al., EMNLP 2021): experts' numerical questions about financial reports.",
            homepage="https://github.com/czyssrs/FinQA",
            license="cc-by-4.0",
            features=datasets.Features(_FEATURES),
        )

    def _splits(self, files: dict[str, Path]) -> dict[str, list[dict[str, Any]]]:
        return {split: read_finqa(path) for split, path in files.items()}
