"""SemEval-2020 Task 5: counterfactual statements, their antecedents and their consequents (Yang et al., 2020)."""

import hashlib
from pathlib import Path
from typing import Any, ClassVar

import datasets

# `decode` is for semeval_files, since datasets 3.6 copies only the files that the script itself imports.
from .semeval_files import OFFSETS, read_detection, read_spans
from .text_encodings import decode as decode
from .upstream import UpstreamBuilder


def in_validation(sentence: str) -> bool:
    """True of one sentence in ten. Only letters and digits count, as the subtasks quote some sentences differently."""
    letters = "".join(filter(str.isalnum, sentence.casefold()))
    return int.from_bytes(hashlib.sha256(letters.encode()).digest(), "big") % 10 == 0


class Semeval2020Task5(UpstreamBuilder):
    FOLDER = "semeval2020_task5"
    UPSTREAM = (
        "https://raw.githubusercontent.com/arielsho/SemEval-2020-Task-5/7b1a1259bcf31dee6302c47a3958ae705c97e6ae/"
    )
    FILES: ClassVar = {
        "detection/train": ("Subtask-1/subtask1_train.csv", "c6c7dee1c6cb16f8ec28c707812432a91c15a813"),
        "detection/test": ("Subtask-1/subtask1_test.csv", "45d3cbbaee600067e2a4313e66673c0790b81e79"),
        "spans/train": ("Subtask-2/subtask2_train.csv", "d724ffe34f9b2043b2bca071b09376f882f7696f"),
        "spans/test": ("Subtask-2/subtask2_test.csv", "acf2fde14ace61defc22222ab738f0c4070a492d"),
    }
    BUILDER_CONFIGS: ClassVar = [
        datasets.BuilderConfig(name=name, version=UpstreamBuilder.VERSION) for name in ("detection", "spans")
    ]
    DEFAULT_CONFIG_NAME = "detection"

    def _info(self) -> datasets.DatasetInfo:
        text = datasets.Value("string")
        labels: dict[str, Any] = {"label": datasets.Value("int64")}
        if self.config.name == "spans":
            labels = {"antecedent": text, "consequent": text} | dict.fromkeys(OFFSETS, datasets.Value("int64"))
        return datasets.DatasetInfo(
            description="SemEval-2020 Task 5 (Yang et al., 2020): counterfactual statements and their two spans.",
            homepage="https://github.com/arielsho/SemEval-2020-Task-5",
            license="unknown",
            features=datasets.Features({"sentenceID": text, "sentence": text} | labels),
        )

    def _uses(self, key: str) -> bool:
        return key.startswith(self.config.name)

    def _splits(self, files: dict[str, Path]) -> dict[str, list[dict[str, Any]]]:
        read = read_spans if self.config.name == "spans" else read_detection
        rows = {key.split("/")[1]: read(path) for key, path in files.items()}
        splits: dict[str, list[dict[str, Any]]] = {"train": [], "validation": [], "test": rows.get("test", [])}
        for row in rows.get("train", []):
            splits["validation" if in_validation(row["sentence"]) else "train"].append(row)
        return splits
