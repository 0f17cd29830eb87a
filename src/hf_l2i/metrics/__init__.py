"""Scorers as plain functions, which import neither torch nor `evaluate`."""

from .tat_qa.tat_qa_scoring import score_answer, score_answers

__all__ = ["score_answer", "score_answers"]
