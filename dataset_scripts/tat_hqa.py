"""TAT-HQA: what-if questions about a financial table and its text (Li et al., ACL 2022)."""

from pathlib import Path
from typing import Any, ClassVar

import datasets

from .tat_features import FEATURES
from .tat_files import read_records
from .upstream import UpstreamBuilder


class TatHqa(UpstreamBuilder):
    FOLDER = "tat_hqa"
    UPSTREAM = "https://raw.githubusercontent.com/NExTplusplus/TAT-HQA/8b821d89f0fbfeceea07e4f5faf46b33150fee07/"
    FILES: ClassVar = {
        "train": ("dataset_raw/tatqa_and_hqa_dataset_train.json", "066db00b0c96aed1edb153123f8898cf33a6df4c"),
        "validation": ("dataset_raw/tatqa_and_hqa_dataset_dev.json", "15356bf89b42db81016b29061c10d1132f9978ec"),
        # Despite its name, this is the test split. It has no answers.
        "test": ("dataset_test_hqa/tathqa_dataset_dev.json", "2588d33718f28ac45c649ad490e82da0cdd60dcc"),
    }
    BUILDER_CONFIGS: ClassVar = [
        datasets.BuilderConfig(name=name, version=UpstreamBuilder.VERSION)
        for name in ("hypothetical", "factual", "all")
    ]
    DEFAULT_CONFIG_NAME = "hypothetical"

    def _info(self) -> datasets.DatasetInfo:
        factual = {name: datasets.Value("string") for name in ("factual_uid", "factual_question", "factual_derivation")}
        return datasets.DatasetInfo(
            description="TAT-HQA (Li et al., ACL 2022): what-if questions about a financial table and its text.",
            homepage="https://github.com/NExTplusplus/TAT-HQA",
            license="apache-2.0",
            features=datasets.Features(FEATURES | {"hypothetical": datasets.Value("bool")} | factual),
        )

    def _splits(self, files: dict[str, Path]) -> dict[str, list[dict[str, Any]]]:
        wanted = {"hypothetical": (True,), "factual": (False,), "all": (True, False)}[self.config.name]
        return {
            split: [row for row in read_records(path) if row["hypothetical"] in wanted] for split, path in files.items()
        }
