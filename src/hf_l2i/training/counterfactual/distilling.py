"""Has a teacher judge the training sentences, for a smaller model to learn from."""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from transformers import TrainingArguments

from hf_l2i.counterfactual.finding import find
from hf_l2i.files import write_text
from hf_l2i.loading import DETECTION, load_model

from .examples import Example
from .filings import checksum

JUDGEMENTS = "judgements.json"
# Judgements are saved after this many sentences, so that an interrupted run loses little.
_CHUNK = 512

logger = logging.getLogger(__name__)


def write_judgements(teacher: str, sentences: Sequence[str], path: Path, arguments: TrainingArguments) -> None:
    """By checksum, each sentence's score and spans. Those already in the file are kept.

    The teacher runs on the run's device, and in bf16 if the run does.
    """
    known = json.loads(path.read_bytes()) if path.is_file() else {}
    if not (waiting := sorted({own for own in sentences if checksum(own) not in known}, key=lambda s: (len(s), s))):
        return
    model, tokenizer = load_model(DETECTION, teacher)
    if not model.config.detection_head:
        raise ValueError(f"The teacher {teacher} has no detection head.")
    model.to(arguments.device)
    path.parent.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(waiting), _CHUNK):
        logger.info("The teacher has judged %d of %d sentences.", start, len(waiting))
        chunk = waiting[start : start + _CHUNK]
        with torch.autocast(arguments.device.type, torch.bfloat16, enabled=arguments.bf16):
            findings = find(model, tokenizer, chunk, threshold=0)
        for sentence, finding in zip(chunk, findings, strict=True):
            known[checksum(sentence)] = [finding.score, finding.spans.antecedent, finding.spans.consequent]
        write_text(path, json.dumps(known))


def taught(labelled: Sequence[Example], unlabelled: Sequence[str], path: Path, share: float) -> list[Example]:
    """`share` is the teacher's part in a labelled sentence's target. A counterfactual without spans gets its spans."""
    known: dict[str, Any] = json.loads(path.read_bytes())

    def judged(example: Example, own_share: float) -> Example:
        if (found := known.get(checksum(example.sentence))) is None:
            return example
        score, *spans = found
        example = replace(example, soft_label=own_share * score + (1 - own_share) * example.counterfactual)
        if example.counterfactual and not example.antecedent and score >= 0.5:
            antecedent, consequent = (span and tuple(span) for span in spans)
            return replace(example, antecedent=antecedent, consequent=consequent)
        return example

    guessed = (Example(sentence, known[checksum(sentence)][0] >= 0.5) for sentence in unlabelled)
    return [*(judged(example, share) for example in labelled), *(judged(example, 1) for example in guessed)]
