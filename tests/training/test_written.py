"""The written questions that come with the package."""

import json
import random
from collections import Counter

import pytest
from samples import ROOT

import hf_l2i
from hf_l2i.training.hybrid_qa.written.documents import Library
from hf_l2i.training.hybrid_qa.written.examples import written_examples
from hf_l2i.training.hybrid_qa.written.notation import ABSENT, FOLDER, read_reports

REPORTS = [report for path in sorted(FOLDER.glob("*.txt")) for report in read_reports(path)]


def test_the_programs_of_a_seeded_sample_give_answers():
    for report in random.Random(0).sample([own for own in REPORTS if own.origin == "own"], 40):
        source = Library(None).source(report)
        for question in (own for own in report.questions if own.program != ABSENT):
            assert hf_l2i.calculate(source, question.program)["answer"] is not None, question.text


def test_none_is_about_a_file_that_validation_uses():
    lines = (ROOT / "benchmarks/everyday/studied.jsonl").read_text(encoding="utf-8").splitlines()
    files = {case["file"].partition("/")[2] for case in map(json.loads, lines) if "file" in case}
    companies = {name.partition("-")[0].partition(".")[0] for name in files}
    named = {own.name.partition("-")[0] for own in REPORTS if own.origin in ("filing", "workbook")}
    assert companies
    assert named.isdisjoint(companies)


def test_a_follow_up_is_joined_to_its_question_and_a_missing_document_is_counted(tmp_path):
    lines = ["# own: stall", "||2024|2023", "|Fruit|40|30", "Q: {Apples|Fruit} in 2024? => [Fruit, 2024]"]
    lines += ["F: and {nuts|?}? => ?", "# filing: elsewhere", "Q: Sales? => [Sales]"]
    (tmp_path / "stall.txt").write_text("\n".join(lines), encoding="utf-8")
    skipped = Counter()
    _, follow_up = written_examples(tmp_path, skipped, tmp_path)
    assert (follow_up.question, follow_up.program) == ("Apples in 2024? | and nuts?", None)
    assert [follow_up.question[own.start : own.end] for own in follow_up.mentions] == ["Apples", "nuts"]
    assert skipped == {"its filing document is not there": 1}


def test_a_line_that_is_nothing_is_named(tmp_path):
    (tmp_path / "stall.txt").write_text("# own: stall\nQ: no program", encoding="utf-8")
    with pytest.raises(ValueError, match=r"stall\.txt, line 2"):
        list(read_reports(tmp_path / "stall.txt"))
