"""Scorers as plain functions, which import neither torch nor `evaluate`, and the folders that `evaluate.load` opens."""

from pathlib import Path

from .semeval_detection.detection_scoring import score_detection
from .semeval_spans.span_scoring import score_spans
from .tat_qa.tat_qa_scoring import score_answer, score_answers

__all__ = ["metric_path", "score_answer", "score_answers", "score_detection", "score_spans"]

_NAMES = ("tat_qa", "tat_hqa", "semeval_detection", "semeval_spans")


def metric_path(name: str) -> str:
    """The path to give `evaluate.load`. TAT-HQA is scored as TAT-QA is."""
    if name not in _NAMES:
        raise ValueError(f"There is no metric {name!r}; choose one of {', '.join(_NAMES)}.")
    return str(Path(__file__).parent / ("tat_qa" if name == "tat_hqa" else name))
