import io
import json
import os
import re
import shlex
import subprocess
import sys

import lxml.html
import pytest
from samples import FACTUAL, HYPOTHETICAL, ROOT, assert_refused, write_reports

from hf_l2i.files import replacing

EXAMPLE = str(ROOT / "examples/income.csv")


def test_the_readme_shows_what_its_first_command_prints(run, monkeypatch):
    readme = (ROOT / "README.md").read_text(encoding="utf-8").replace("\\\n", "")
    monkeypatch.chdir(ROOT)
    status, out, err = run(*shlex.split(re.search(r"hf-l2i (ask .*)", readme)[1]))
    assert (status, err) == (0, "")
    assert "Changed:" in out
    assert "Formula:" in out
    assert out in readme


def test_a_file_of_questions_gives_json_lines_in_order(run):
    files = ["--questions", ROOT / "examples/questions.txt", "--text", ROOT / "examples/income.txt"]
    status, out, _ = run("ask", EXAMPLE, *files, "--json")
    *answers, why = (json.loads(line)["answer"] for line in out.splitlines())
    assert (status, answers) == (0, [2814, ["2022"], 1, 1.1])
    assert "annual plans" in why[0]


def test_a_change_may_be_stated_exactly(run, tmp_path):
    (tmp_path / "table.csv").write_text("(in thousands),2024,2023\nKayaks,120,95\nOars,31,47\nTotal,151,142\n")
    ask = "ask", tmp_path / "table.csv", "What was the total in 2024?", "--change", "oars", "2024", "$0.05m"
    assert "Changed:  Oars, 2024: 31 -> 50\nFollows:  Total, 2024: 151 -> 170\n" in run(*ask)[1]
    assert json.loads(run(*ask, "--no-recompute", "--json")[1])["answer"] == 151
    assert json.loads(run(*ask, "--threshold", "1", "--json")[1])["answer"] is None
    assert_refused(run(*ask, "--change", "Oar", "2023", "5"), 'the nearest is "Oars"')
    assert_refused(run(*ask, "--threshold", "2"), "between 0 and 1")


@pytest.mark.parametrize("new", ["-1200", "-1,200", "-1.2m", "-$1.2m", "(1,200)"])
def test_a_change_may_be_negative(run, new):
    _, out, _ = run("ask", EXAMPLE, "What were salaries in 2024?", "--change", "Salaries", "2024", new, "--json")
    assert json.loads(out)["answer"] == -1200


def test_a_bad_line_is_reported_in_its_place(run, tmp_path):
    lines = ["What were salaries in 2024?", "", "???", "why " * 200, "What was marketing in 2022?"]
    (tmp_path / "questions.txt").write_text("\n".join(lines))
    status, out, err = run("ask", EXAMPLE, "--questions", tmp_path / "questions.txt", "--json")
    results = list(map(json.loads, out.splitlines()))
    assert (status, [result["answer"] for result in results]) == (0, [11300, None, None, 1650])
    assert "past the limit of 128" in results[2]["error"]
    assert "(line 3): The question is empty" in err
    assert "4 of 4" in err


def test_the_table_may_come_from_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b";2024;2023\nOars;1.500;900\n")))
    result = json.loads(run("ask", "-", "What were oars in 2024?", "--decimal", "comma", "--json")[1])
    assert result["answer"] == 1500


def test_html_is_one_page_that_marks_the_cells(run, tmp_path):
    change = "--change", "Salaries", "2024", "12000"
    assert run("ask", EXAMPLE, "What was operating profit in 2024?", *change, "--html", tmp_path / "a.html")[0] == 0
    page = lxml.html.parse(tmp_path / "a.html").getroot()
    marked = {cell.get("class"): cell.text_content() for cell in page.iterfind(".//td[@class]")}
    assert marked == {"assumed": "11,300 12,000", "recomputed": "17,500 18,200", "recomputed used": "5,050 4,350"}
    assert not page.xpath("//script | //link | //*[@src] | //*[@href]")
    assert_refused(run("ask", EXAMPLE, "Why?", "--html", EXAMPLE), "also the input")


def test_no_answer_is_no_error(run, tmp_path):
    (tmp_path / "table.csv").write_text("Name,Role\nKayaks,boat\n")
    status, out, err = run("ask", tmp_path / "table.csv", "--json", "What were kayaks in 2024?")
    assert (status, json.loads(out)["answer"]) == (0, None)
    assert "no numbers" in err


def test_a_cell_cannot_drive_the_terminal(run, tmp_path):
    (tmp_path / "table.csv").write_text(",2024,2023\nKayaks\x1b[2J,5,3\n")
    _, out, _ = run("ask", tmp_path / "table.csv", "What was the change in kayaks from 2023 to 2024?")
    assert "\x1b" not in out
    assert r"Kayaks\x1b" in out


@pytest.mark.parametrize(
    ("content", "question", "message"),
    [
        (None, "Why?", "does not exist"),
        (b"", "Why?", "table is empty"),
        (b",2024\nKayaks,5\n", "", "question is empty"),
        (b",2024\nKayaks,1,200\n", "Why?", "uneven"),
        (b',2024\nKayaks,"5\n', "Why?", "not valid CSV"),
        (b";2024\nKayaks;1.500\n", "Why?", "--decimal comma"),
        (b"\x89PNG\x00\x00", "Why?", "not a text file"),
        (b"\xd0\xcf\x11\xe0\x00", "Why?", "save it as .xlsx"),
        (b"PK\x03\x04\x00\x00", "Why?", "not an XLSX workbook"),
    ],
)
def test_ask_refuses_bad_input(run, tmp_path, content, question, message):
    if content is not None:
        (tmp_path / "table.csv").write_bytes(content)
    assert_refused(run("ask", tmp_path / "table.csv", question), message)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ask", EXAMPLE], "either a question or --questions"),
        (["ask", EXAMPLE, "Why?", "--model", "./no/such/model"], "no/such/model"),
        (["score", "squad", "a", "b"], "invalid choice"),
        (["train"], "Give a recipe"),
        (["train", "l2i-tiny", "--output", "out"], "bundled recipe (cnrl-detection, "),
    ],
)
def test_refuses_bad_arguments(run, arguments, message):
    assert_refused(run(*arguments), message)


def test_predict_then_score(run, tmp_path):
    gold = write_reports(tmp_path / "gold.json", FACTUAL + HYPOTHETICAL)
    bare = write_reports(
        tmp_path / "bare.json", [{k: q[k] for k in ("uid", "question")} for q in FACTUAL + HYPOTHETICAL]
    )
    for path in (gold, bare):
        assert run("predict", "tat_hqa", path, "--output", path.with_suffix(".out"))[:2] == (0, "")
    submission = json.loads(bare.with_suffix(".out").read_text())
    assert submission == json.loads(gold.with_suffix(".out").read_text())
    assert submission["what-if"] == [["300"], "thousand"]
    scores = json.loads(run("score", "tat_hqa", gold, bare.with_suffix(".out"), "--json")[1])
    assert (scores["exact_match"], scores["count"]) == (100, 1)
    assert scores["by_deriving_operator"] == {"SWAP": {"exact_match": 100, "f1": 100, "count": 1}}
    assert re.search(
        r"type: arithmetic +100.00 +100.00 +1\n", run("score", "tat_qa", gold, bare.with_suffix(".out"))[1]
    )


def test_predict_survives_a_question_that_it_cannot_read(run, tiny_folder, tmp_path):
    path = write_reports(tmp_path / "in.json", [{"uid": "long", "question": "why " * 200}, FACTUAL[0]])
    status, _, err = run("predict", "tat_qa", path, "--output", tmp_path / "out.json", "--model", tiny_folder)
    assert (status, list(json.loads((tmp_path / "out.json").read_text()))) == (0, ["long", "change"])
    assert "Question long gets an empty answer" in err


def test_predict_never_touches_its_input(run, tmp_path):
    path = write_reports(tmp_path / "in.json", FACTUAL)
    before = path.read_bytes()
    assert_refused(run("predict", "tat_qa", path, "--output", path), "also the input")
    assert path.read_bytes() == before


def test_score_says_what_is_wrong(run, data_dir, tmp_path):
    gold, submission = data_dir / "tat_qa/tatqa_dataset_dev.json", tmp_path / "submission.json"
    submission.write_text('{"change": [["200"], "thousand"]}')
    status, out, err = run("score", "tat_qa", gold, submission, "--json")
    assert (status, json.loads(out)["exact_match"]) == (0, 50)
    assert "1 of 2 questions have no prediction" in err
    assert_refused(run("score", "tat_hqa", data_dir / "tat_hqa/tathqa_dataset_dev.json", submission), "no answers")
    assert_refused(run("score", "tat_hqa", gold, submission), "no hypothetical questions")
    assert_refused(run("score", "tat_qa", gold, gold), "not a submission")
    submission.write_text('{"change": "200"}')
    assert_refused(run("score", "tat_qa", gold, submission), "not [answer, scale]")


def test_no_network_when_the_encoder_is_first_needed(tmp_path):
    cache = {name: str(tmp_path) for name in ("HF_HOME", "HF_HUB_CACHE")}
    command = [sys.executable, "-m", "hf_l2i", "ask", EXAMPLE, "What were salaries in 2024?"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | cache | {"HF_HUB_OFFLINE": "1"})
    assert_refused((done.returncode, done.stdout, done.stderr), "could not be downloaded")


def test_importing_help_and_scoring_leave_torch_alone(data_dir, tmp_path):
    (tmp_path / "submission.json").write_text("{}")
    arguments = ["score", "tat_qa", str(data_dir / "tat_qa/tatqa_dataset_dev.json"), str(tmp_path / "submission.json")]
    script = f"""if True:
        import contextlib, sys, hf_l2i.cli
        assert hf_l2i.cli.main({arguments!r}) == 0
        with contextlib.suppress(SystemExit):
            hf_l2i.cli.main(["--help"])
        assert "torch" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_failed_write_leaves_the_old_output(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(OSError, match="disk"), replacing(tmp_path / "out") as draft:
        draft.write_text("half")
        raise OSError("disk full")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]
