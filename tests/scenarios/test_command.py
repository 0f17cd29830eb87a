import json
import re
import shlex
import shutil

import openpyxl
import pytest
from samples import ROOT, assert_refused

import hf_l2i

INCOME = ROOT / "examples/income_statement.csv"
SHOW = ("--show", "[Operating income, 2024]")
CASE = ("--case", "Lean", "[SG&A, 2024] -= 20")

PAGES = "".join((ROOT / name).read_text("utf-8") for name in ("README.md", "docs/scenarios.md", "docs/tutorial.md"))
SESSIONS = re.findall(r"```console\n\$ (.*?[^\\])\n(.*?)```", PAGES, re.DOTALL)


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=range(len(SESSIONS)))
def test_a_command_in_the_manual_prints_what_is_under_it(run, tmp_path, monkeypatch, command, shown):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    assert run(*shlex.split(command.replace("\\\n", ""))[1:])[:2] == (0, shown)


def rows_of(path, sheet=0):
    return list(openpyxl.load_workbook(path, data_only=True).worksheets[sheet].values)


def test_the_table_goes_to_stdout_and_warnings_to_stderr(run, tmp_path):
    files = ("--html", tmp_path / "page.html", "--xlsx", tmp_path / "book.xlsx")
    status, out, err = run("scenarios", INCOME, *SHOW, *CASE, "--case", "Old\x1b", "[SG&A, 2023] = 1", *files)
    assert (status, out.splitlines()[1].split()[-5:]) == (0, ["285", "305", "+20", "285", "0"])
    assert "Warning (Old\\x1b): The changes do not affect any output." in err
    assert "+20" in (tmp_path / "page.html").read_text()
    assert rows_of(tmp_path / "book.xlsx")[1][3:] == (285, 305, 285, 20, 0)


def test_json_is_the_python_result(run):
    _, out, _ = run("scenarios", INCOME, *SHOW, "--input", "[SG&A, 2024]", "--step", "5", "--json")
    assert json.loads(out) == hf_l2i.compare_scenarios(
        hf_l2i.read_document(INCOME), SHOW[1], rank="[SG&A, 2024]", step="5"
    )


def test_the_threshold_applies_to_a_case_in_words(run, qa, monkeypatch):
    monkeypatch.setattr("hf_l2i.loading.pipeline", lambda *_, **__: qa)
    words = ("scenarios", INCOME, *SHOW, "--case", "Lean", "SG&A fell by 20 million")
    assert "Lean: [SG&A, 2024] -= 20 million" in run(*words)[1]
    status, out, err = run(*words, "--threshold", "1")
    assert (status, out.splitlines()[1].split()[-3:]) == (0, ["285", "n/a", "n/a"])
    assert "Warning (Lean): This case could not be read. The model is unsure" in err


def test_ask_writes_a_sheet_for_each_question(run, qa, monkeypatch, tmp_path):
    monkeypatch.setattr("hf_l2i.loading.pipeline", lambda *_, **__: qa)
    questions = ["What would net income in 2024 be if SG&A fell 10%?", "What was revenue in 2023?", "What was rent?"]
    (tmp_path / "questions.txt").write_text("\n".join(questions))
    assert run("ask", INCOME, "--questions", tmp_path / "questions.txt", "--xlsx", tmp_path / "book.xlsx")[0] == 0
    changed, factual, declined = (rows_of(tmp_path / "book.xlsx", sheet) for sheet in range(3))
    assert (changed[0][3:], changed[1][3:]) == (("Base", "Scenario", "Difference"), (217, 260.1, 43.1))
    assert factual[1][3:] == (1705,)
    assert (declined[0], declined[2]) == (("No answer",), (questions[2],))


def test_calc_exports_its_stated_changes(run, tmp_path):
    change = ("--change", "Revenue", "2024", "1,900")
    assert run("calc", INCOME, "[Gross profit, 2024]", *change, "--xlsx", tmp_path / "book.xlsx")[0] == 0
    assert rows_of(tmp_path / "book.xlsx")[1][3:] == (754, 814, 60)


@pytest.mark.parametrize("command", [("calc", "1"), ("ask", "Why?"), ("scenarios", *SHOW, *CASE)])
def test_a_workbook_is_never_written_over_the_input(run, tmp_path, command):
    table = shutil.copy(INCOME, tmp_path / "income.csv")
    (tmp_path / "link.xlsx").symlink_to(table)
    assert_refused(run(command[0], table, *command[1:], "--xlsx", tmp_path / "link.xlsx"), "is also the input")
    assert table.read_bytes() == INCOME.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (CASE, "Name at least one output"),
        ((*SHOW, *CASE, *CASE), 'Two cases are named "Lean"'),
        ((*SHOW, *CASE, "--xlsx", "same", "--html", "same"), "need different files"),
        ((*SHOW, "--sweep", "[SG&A, 2024] = 0 to 1,000 by 1", "--xlsx", "book.xlsx"), "at most 1,000 cases"),
        (("--plan", "missing.yaml"), "does not exist"),
    ],
)
def test_bad_input_is_refused_before_any_work(run, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert_refused(run("scenarios", INCOME, *arguments), message)
