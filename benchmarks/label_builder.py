"""The label builder's coverage, and its agreement with the TAT-HQA authors' own heuristic labels.

python benchmarks/label_builder.py DATA_DIR

DATA_DIR has tat_qa/ and tat_hqa/, the latter with the authors' tatqa_and_hqa_field_dev.json.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from hf_l2i.dataset_scripts.tat_files import read_json, read_records
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.quantities import find_quantities
from hf_l2i.hybrid_qa.parsers.sketches import Intervention
from hf_l2i.training.hybrid_qa.labels import Labels, build_labels


def agreement(labels: Labels, authors: dict[str, dict[str, Any]]) -> dict[str, int]:
    """Counts over the questions that both sides label. A label of several changes or steps never agrees."""
    theirs = {uid: question for uid, question in authors.items() if question.get("if_op")}
    pairs = [(e.sketch.changes, theirs[r["uid"]]) for r, e in labels.examples if r["uid"] in theirs]
    single = [(changes[0], gold) for changes, gold in pairs if len(changes) == 1 and len(changes[0].steps) == 1]
    return {
        "labelled by the authors": len(theirs),
        "labelled by both": len(pairs),
        "same if_op": sum(
            change.steps[0].op == gold["if_op"].replace("PERCENTAGE", "PERCENT") for change, gold in single
        ),
        "same if_tagging": sum(_same_tags(change, gold["if_tagging"]) for change, gold in single),
    }


def _same_tags(change: Intervention, tags: list[str]) -> bool:
    """Whether the target and the premise are the tagged numbers. The authors drop signs, and convert units."""
    numbers = [abs(mention.quantity.value) for tag in tags for mention in find_quantities(tag)[:1]]
    premise = change.steps[0].arguments[0]
    value = abs(premise.value) if isinstance(premise, Fact) else premise
    return (
        len(numbers) == 2
        and numbers[0] == abs(change.target.value)
        and value in (numbers[1] * 1000**n for n in range(3))
    )


def measure(data_dir: Path) -> dict[str, Any]:
    train = build_labels(read_records(data_dir / "tat_qa/tatqa_dataset_train.json"))
    pairs = build_labels(read_records(data_dir / "tat_hqa/tatqa_and_hqa_dataset_dev.json"))
    reports = read_json(data_dir / "tat_hqa/tatqa_and_hqa_field_dev.json")
    authors = {question["uid"]: question for report in reports for question in report["questions"]}
    return {
        "tat_qa train": train.report(),
        "tat_hqa validation": pairs.report()["hypothetical"],
        "agreement": agreement(pairs, authors),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    print(json.dumps(measure(parser.parse_args().data_dir), indent=2))
