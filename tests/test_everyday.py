"""The bundled model on other people's wording: the studied half of benchmarks/everyday, without its whole files."""

import runpy

import pytest
from samples import ROOT

BENCHMARK = runpy.run_path(str(ROOT / "benchmarks/everyday/cases.py"))


@pytest.fixture(scope="module")
def marked(qa):
    cases = BENCHMARK["read_cases"]("studied", None)
    results = qa([{"table": document, "question": case["question"]} for case, document in cases])
    return [(result, BENCHMARK["is_right"](result, case)) for result, (case, _) in zip(results, cases, strict=True)]


def share(verdicts):
    assert len(verdicts) > 100
    return sum(verdicts) / len(verdicts)


def test_most_answers_are_right(marked):
    assert share([right for _, right in marked]) >= 0.85


def test_it_declines_sooner_than_be_wrong(marked):
    assert share([right for result, right in marked if result["answer"] is not None]) >= 0.92


def test_a_high_score_can_be_trusted(marked):
    assert share([right for result, right in marked if result["score"] >= 0.9]) >= 0.97
