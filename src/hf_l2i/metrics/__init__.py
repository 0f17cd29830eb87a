"""Scorers as plain functions, which import neither torch nor `evaluate`, and the folders that `evaluate.load` opens."""

from pathlib import Path

from .tat_qa.tat_qa_scoring import score_answer, score_answers

__all__ = ["metric_path", "score_answer", "score_answers"]


def metric_path(name: str) -> str:
    """The path to give `evaluate.load`. TAT-HQA is scored as TAT-QA is."""
    if name not in ("tat_qa", "tat_hqa"):
        raise ValueError(f"There is no metric {name!r}; choose tat_qa or tat_hqa.")
    return str(Path(__file__).parent / "tat_qa")
