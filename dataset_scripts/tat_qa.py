"""TAT-QA: questions about a financial table and its text (Zhu et al., ACL 2021)."""

from pathlib import Path
from typing import Any, ClassVar

import datasets

from .tat_features import FEATURES
from .tat_files import read_records
from .upstream import UpstreamBuilder


class TatQa(UpstreamBuilder):
    FOLDER = "tat_qa"
    UPSTREAM = "https://raw.githubusercontent.com/NExTplusplus/TAT-QA/870accc41953dcde885aabeb963d94aabdc0fbc3/"
    FILES: ClassVar = {
        "train": ("dataset_raw/tatqa_dataset_train.json", "ec6a61be61ea7bb92c3278877e46e8488cc5203c"),
        "validation": ("dataset_raw/tatqa_dataset_dev.json", "48075c812af3fe6698b1d5cb50d9dbf358d52784"),
        "test": ("dataset_raw/tatqa_dataset_test_gold.json", "3d5d3b691af572646ba9b1ac4d8f78c5dca09732"),
    }

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(
            description="TAT-QA (Zhu et al., ACL 2021): questions about a financial table and its text.",
            homepage="https://github.com/NExTplusplus/TAT-QA",
            license="cc-by-4.0",
            features=datasets.Features(FEATURES),
        )

    def _splits(self, files: dict[str, Path]) -> dict[str, list[dict[str, Any]]]:
        return {split: read_records(path) for split, path in files.items()}
