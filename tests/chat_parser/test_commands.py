"""The `--llm` flags of each command, and the training rows that they save."""

import json
import sys

import pytest
from chat_server import Raw
from fresh_process import script
from samples import FACTUAL, ROOT, assert_refused, write_reports
from transformers import Trainer, TrainingArguments

import hf_l2i

INCOME, MODEL = ROOT / "examples/income.csv", ROOT / "examples/model.xlsx"
QUESTION = "What would operating profit in 2024 be if pay rose 10%?"
PROGRAM = "[Operating profit, 2024] if [Salaries, 2024] += 10%"


def test_ask_says_which_model_read_the_question(run, server, llm):
    server.replies = [PROGRAM]
    status, out, _ = run("ask", INCOME, QUESTION, *llm)
    assert status == 0 and f"3,920 thousand\nRead as:  {PROGRAM}\nRead by:  the chat model\n" in out
    _, out, _ = run("ask", INCOME, "What were salaries in 2023?", *llm[:-1])
    assert "Read by:  the local model" in out and len(server.requests) == 1


def test_showing_sends_nothing(run, server, llm):
    status, out, _ = run("ask", INCOME, QUESTION, *llm, "--llm-show", "--json")
    request = hf_l2i.ChatParser(server.url, "mock").request(table=hf_l2i.read_document(INCOME), question=QUESTION)
    assert (status, json.loads(out), server.requests) == (0, {"messages": request}, [])
    assert all(message["content"] in run("ask", INCOME, QUESTION, "--llm-show")[1] for message in request)


def test_showing_and_always_asking_need_no_torch(server, llm, tmp_path):
    server.replies = [PROGRAM]
    code = f"""
        import sys
        from hf_l2i.cli import main
        for flags in (["--llm-show"], {list(llm)}):
            assert main(["ask", {str(INCOME)!r}, {QUESTION!r}, *flags]) == 0
        assert not {{"torch", "transformers"}} & set(sys.modules)
    """
    assert "3,920 thousand" in script(tmp_path, code, HF_HUB_OFFLINE="0", HF_ENDPOINT=server.url)


def test_a_batch_prints_what_it_has_and_then_fails(run, server, llm, tmp_path):
    (tmp_path / "questions.txt").write_text("first\nsecond\nthird\n")
    server.replies = lambda question: Raw(500) if question == "second" else PROGRAM
    status, out, err = run("ask", INCOME, "--questions", tmp_path / "questions.txt", "--json", *llm)
    assert [json.loads(line)["answer"] for line in out.splitlines()] == [3920, None, 3920]
    assert status == 2 and "1 question got no reply" in err.splitlines()[-1]


def test_a_conversation_outlives_a_failed_request(run, server, llm, monkeypatch):
    lines = iter([QUESTION, "assume [Marketing, 2024] -= 80", QUESTION, "quit"])
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda prompt: next(lines))
    server.replies = [Raw(500), PROGRAM]
    status, out, err = run("ask", INCOME, *llm)
    assert status == 0 and "HTTP 500" in err
    assert "4,000 thousand" in out and "Read by:  the chat model" in out


def test_a_case_in_words_is_read_without_the_figures_of_the_outputs_label(run, server, llm, tmp_path):
    (table := tmp_path / "table.csv").write_text(",2024\nRent,40\nFees,25\nTotal (cap $777),65\n")
    server.replies = ["[r3c1] if [Rent, 2024] *= 2"]
    command = ("scenarios", table, "--show", "[r3c1]", "--case", "Dear", "the lease doubles", *llm)
    assert "if the lease doubles?" in run(*command, "--llm-show")[1] and not server.requests
    (case,) = json.loads(run(*command, "--json")[1])["cases"]
    assert (list(case["answers"].values()), case["read_by"], case["score"]) == ([105], "chat", None)
    assert "777" not in str(server.requests)


def test_predict_takes_the_chat_models_answers_or_else_the_local_guess(run, server, llm, tiny_folder, tmp_path):
    write_reports(questions := tmp_path / "questions.json", FACTUAL[:2])
    first, second = (record["uid"] for record in FACTUAL[:2])
    server.replies = lambda question: "[r3c1] / [r3c1] / 3" if question == FACTUAL[0]["question"] else "NONE"

    def predicted(*flags):
        assert run("predict", "tat_qa", questions, "--output", tmp_path / "out.json", *flags)[0] == 0
        return json.loads((tmp_path / "out.json").read_text())

    assert predicted(*llm) == {first: [["0.3333333333"], ""], second: [[], ""]}
    local = predicted("--model", tiny_folder)
    assert predicted("--model", tiny_folder, *llm[:-1]) == local | {first: [["0.3333333333"], ""]}
    status, out, _ = run("predict", "tat_qa", questions, "--output", tmp_path / "shown.json", "--llm-show")
    assert (status, out.count("\nQuestion: "), (tmp_path / "shown.json").exists()) == (0, 2, False)


def test_the_demo_asks_the_chat_model_but_not_as_the_page_opens(run, server, llm, monkeypatch):
    pages = []
    monkeypatch.setattr("gradio.Blocks.launch", lambda page, **_: (pages.append(page), "", ""))
    monkeypatch.setattr("gradio.Blocks.block_thread", lambda page: None)
    assert run("demo", *llm)[0] == 0
    events = list(pages[0].fns.values())
    assert not any(name == "load" for event in events for _, name in event.targets if event.inputs)
    server.replies = ["[Rent, 2024] * 2"]
    ask = next(event.fn for event in events if event.api_name == "ask")
    html = ask("Twice the lease?", ",2024\nRent,40\nFees,25", None, "", "", "automatic")
    assert "<dd>80</dd>" in html and "the chat model" in html


def test_flags_that_do_not_fit_are_refused(run, server, llm, tmp_path):
    assert_refused(run("ask", INCOME, QUESTION, "--llm-always"), "--llm-always goes with --llm URL")
    assert_refused(run("ask", INCOME, QUESTION, "--llm", server.url), "needs --llm-model")
    assert_refused(run("ask", INCOME, QUESTION, *llm, "--llm-save", INCOME), "is also the input")
    assert_refused(run("ask", INCOME, QUESTION, *llm[:-1], "--model", tmp_path), "does not hold")
    assert_refused(run("predict", "semeval_spans", INCOME, "--output", tmp_path / "out", *llm), "goes with tat_hqa")
    assert not server.requests


def test_saved_rows_train(run, server, llm, tiny_model, processor, tmp_path, caplog):
    rows = tmp_path / "rows.jsonl"
    in_workbook = "[Net Income, FY2025A] if [Income Statement: Income Tax, FY2025A] += 20"
    server.replies = [PROGRAM, "NONE", "solve [Salaries, 2024] for [Operating profit, 2024] = 0", in_workbook]
    for file, question in (
        *((INCOME, question) for question in (QUESTION, "Who?", "What pay would leave nothing?")),
        (MODEL, "What would net income in FY2025A be if income tax rose by 20?"),
    ):
        assert run("ask", file, question, *llm, "--llm-save", rows)[0] == 0
    first, _, last = map(json.loads, rows.read_text().splitlines())
    assert first == {"table": first["table"], "text": [], "question": QUESTION, "program": PROGRAM}
    assert list(last) == ["file", "text", "question", "program"] and last["file"] == str(MODEL)

    data = hf_l2i.QuestionDataset(rows, tiny_model, processor)
    assert len(data) == 2 and "1 of 3 questions teach nothing (1: its program says what" in caplog.text
    settings = TrainingArguments(tmp_path / "run", max_steps=4, learning_rate=1e-2, save_strategy="no", use_cpu=True)
    parts = {"train_dataset": data, "eval_dataset": data, "compute_metrics": data.compute_metrics}
    trainer = Trainer(tiny_model, settings, data_collator=data.collate, **parts)
    before = trainer.evaluate()
    trainer.train()
    assert trainer.evaluate()["eval_loss"] < before["eval_loss"] and before["eval_count"] == 3


@pytest.mark.parametrize(
    ("question", "program", "reason"),
    [
        ("What were salaries in 2024?", "[Salaries, 2024]", None),
        ("How fast did pay grow?", "growth([Salaries, 2024], [Salaries, 2023])", None),
        ("What is the margin?", "[operating margin, 2024]", None),
        ("How far apart is marketing?", "abs([Marketing, 2024] - [Marketing, 2023])", None),
        ("When was marketing highest if 2024 doubled?", "largest([Marketing, *]) if [Marketing, 2024] *= 2", None),
        ("In how many years was it over 2m?", "count(above(2m, [Marketing, *]))", None),
        ("What were costs?", "sum([Hosting costs..Marketing, 2024])", None),
        ("What is left if pay rose 10%?", "[Operating profit, 2024] if [Salaries, 2024] *= 1.1", None),
        ("What is left if pay were $12m?", "[Operating profit, 2024] if [Salaries, 2024] = 12m", None),
        ("What is left if we drop ads?", "[Operating profit, 2024] if exclude [Marketing, 2024]", None),
        ("What is left if pay rose a lot?", "[Operating profit, 2024] if [Salaries, 2024] += 37%", "a number that"),
        ("What is pay in millions?", "[Salaries, 2024] in millions", "says what this model cannot"),
        ("Pay rises 10%. What is left?", PROGRAM, "assumption was not found"),
    ],
)
def test_a_program_becomes_a_label_where_the_model_can_say_it(tiny_model, processor, question, program, reason):
    table = hf_l2i.read_document(INCOME).document.grid
    rows = [{"table": table, "question": question, "program": program}]
    if reason:
        with pytest.raises(ValueError, match=reason):
            hf_l2i.QuestionDataset(rows, tiny_model, processor)
    else:
        assert len(hf_l2i.QuestionDataset(rows, tiny_model, processor)) == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"file": str(INCOME), "program": "[Rent, 2024]"}, 'Row 0: .*no row "Rent"'),
        ({"file": "gone.csv", "program": PROGRAM}, "Row 0: .*gone.csv does not exist"),
        ({"program": PROGRAM}, "Row 0 lacks the field 'table'"),
    ],
)
def test_a_bad_row_is_named(tiny_model, processor, row, message):
    with pytest.raises(ValueError, match=message):
        hf_l2i.QuestionDataset([row | {"question": QUESTION}], tiny_model, processor)
