import csv
import io
import json
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from samples import ROOT, assert_refused
from sentence_samples import DETECTION, HEDGED, SPANS, write_rows

from hf_l2i.attention.weights import word_attention
from hf_l2i.cli.rendering import render_sentence
from hf_l2i.dataset_scripts.semeval_files import OFFSETS
from hf_l2i.loading import load_model
from hf_l2i.readers.decoding import TextStream

TEXT = "Café 🙂 opened.\r\nIt “closed”.\r\n"


@pytest.fixture
def tiny_run(run, tiny_detector):
    return lambda *arguments: run(*arguments, "--model", tiny_detector())


@pytest.fixture
def stdin(monkeypatch):
    return lambda content: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_detect_gives_offsets_into_a_file_or_standard_input(tiny_run, stdin, tmp_path, encoding):
    (tmp_path / "in.txt").write_bytes(TEXT.encode(encoding))
    stdin(TEXT.encode(encoding))
    status, out, err = tiny_run("detect", "--json")
    assert (status, out, err) == tiny_run("detect", tmp_path / "in.txt", "--json")
    assert [TEXT[r["start"] : r["end"]] for r in map(json.loads, out.splitlines())] == TEXT.splitlines()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_may_arrive_a_byte_at_a_time(encoding):
    class Trickle(io.BytesIO):
        def read1(self, size):
            return self.read(1)

    stream = TextStream(Trickle(TEXT.encode(encoding)), "The pipe")
    assert "".join(iter(lambda: stream.read(9), "")) == TEXT


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_each_line_gives_one_result_and_no_input_none(tiny_run, stdin, flags):
    stdin(b"One. Two.\n\n\x1b[2J\x0bThree")
    status, out, _ = tiny_run("detect", "--lines", *flags)
    assert (status, len(out.splitlines())) == (0, 3)
    assert "\x1b" not in out
    stdin(b"")
    assert tiny_run("detect", *flags) == (0, "", "")


def test_detect_prints_only_the_counterfactuals(tiny_run, stdin):
    for threshold, found in ((0, 2), (1, 0)):
        stdin(TEXT.encode())
        _, out, err = tiny_run("detect", "--threshold", threshold)
        assert (len(out.splitlines()), err) == (found, f"Counterfactual sentences: {found} of 2.\n")


def test_the_spans_are_bracketed_and_in_a_terminal_highlighted():
    spans = {"antecedent": {"start": 10, "end": 12}, "consequent": {"start": 15, "end": 17}}
    result = {"text": "If,\r\nso.", "start": 10, "counterfactual": True, "score": 0.987} | spans
    assert render_sentence(result, colour=False) == "yes  0.99  [If], {so}."
    assert render_sentence(result, colour=True) == "yes  0.99  \x1b[4;33m[If]\x1b[0m, \x1b[1;36m{so}\x1b[0m."


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "does not exist"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "not a text file"),
        (b"Fine. " * 20_000 + b"\x00", "not a text file"),
        (b"Fine. " * 20_000 + b"\x81\x8d.", "unknown encoding"),
        (b"%PDF-1.7 1 0 obj", "is a PDF"),
    ],
    ids=["missing", "image", "late NUL", "late Shift JIS", "PDF"],
)
def test_detect_refuses_what_is_not_text(tiny_run, tmp_path, content, message):
    if content:
        (tmp_path / "in").write_bytes(content)
    assert_refused(tiny_run("detect", tmp_path / "in", "--json"), message)


def test_detect_reads_windows_1252(tiny_run, stdin):
    stdin("The café’s €5 menu.".encode("cp1252"))
    assert json.loads(tiny_run("detect", "--json")[1])["text"] == "The café’s €5 menu."


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_detect_reads_a_column(tiny_run, tmp_path, delimiter):
    lines = ["Export of reviews", "id|Review|stars", '1|"Light, dry.\nNo pegs."|4', "2||5", "3|Fine.|3"]
    (tmp_path / "in.csv").write_text("\r\n".join(lines).replace("|", delimiter), newline="")

    def found(*flags):
        out = tiny_run("detect", tmp_path / "in.csv", "--column", "review", "--json", *flags)[1]
        return [(result["row"], result["start"], result["text"]) for result in map(json.loads, out.splitlines())]

    assert found() == [(3, 0, "Light, dry."), (3, 12, "No pegs."), (5, 0, "Fine.")]
    assert found("--lines") == [(3, 0, "Light, dry. No pegs."), (4, 0, ""), (5, 0, "Fine.")]
    assert_refused(tiny_run("detect", tmp_path / "in.csv", "--column", "text"), "has no column text")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "sep=;\r\nsentenceID;pred_label;note\r\n100;1;café\r\n;;\r\n"),
        ("utf-16", "Predictions\n\nSENTENCEID \tPred_Label\n100\t1.0\n  \n"),
        ("utf-8-sig", 'sentenceID, pred_label, note\n100, 1, "a, b"\n'),
        ("utf-8", "sentenceID,pred_label,\r100,1,"),
    ],
)
def test_score_reads_a_submission_as_spreadsheets_save_it(run, tmp_path, encoding, text):
    gold = write_rows(tmp_path / "gold.csv", DETECTION[:1])
    (tmp_path / "out.csv").write_bytes(text.encode(encoding))
    assert json.loads(run("score", "semeval_detection", gold, tmp_path / "out.csv", "--json")[1])["f1"] == 100


def test_each_pipeline_refuses_the_others_model(run, tiny_folder, stdin):
    stdin(b"Text.")
    assert_refused(run("detect", "--model", tiny_folder), "does not hold an AttnCNNForCounterfactual")


@pytest.mark.parametrize(
    ("task", "rows", "columns"), [("semeval_detection", DETECTION, ["pred_label"]), ("semeval_spans", SPANS, OFFSETS)]
)
def test_predict_reads_only_the_sentences_and_answers_every_row(run, tiny_detector, tmp_path, task, rows, columns):
    gold = write_rows(tmp_path / "gold.csv", rows)
    bare = write_rows(tmp_path / "bare.csv", [{"sentence": row["sentence"]} for row in rows], encoding="utf-8-sig")
    for path in (gold, bare):
        assert (
            run("predict", task, path, "--output", path.with_suffix(".out"), "--model", tiny_detector(threshold=1))[0]
            == 0
        )
    submission = gold.with_suffix(".out").read_text()
    assert submission == bare.with_suffix(".out").read_text()
    header, *lines = csv.reader(io.StringIO(submission))
    assert (header, len(lines)) == (["sentenceID", *columns], len(rows))
    assert all(int(line[1]) >= 0 for line in lines)
    assert json.loads(run("score", task, gold, gold.with_suffix(".out"), "--json")[1])["count"] == len(rows)
    assert json.loads(run("score", task, gold, gold, "--json")[1])["f1"] == 100


def test_predict_needs_the_tasks_head(run, tiny_detector, tmp_path):
    arguments = [write_rows(tmp_path / "in.csv", SPANS), "--output", tmp_path / "out.csv", "--model"]
    assert_refused(run("predict", "semeval_spans", *arguments, tiny_detector(span_head="none")), "no span head")
    assert_refused(run("predict", "semeval_detection", *arguments, tiny_detector(detection_head=False)), "no detection")


def test_score_matches_rows_by_id_and_says_what_is_missing(run, tmp_path):
    gold = write_rows(tmp_path / "gold.csv", [DETECTION[0], DETECTION[1], DETECTION[-1]])
    (tmp_path / "out.csv").write_text("pred_label,sentenceID\n0,102\n1,100\n")
    status, out, err = run("score", "semeval_detection", gold, tmp_path / "out.csv")
    assert (status, out.split()) == (0, ["precision", "recall", "f1", "count", "all", "100.00", "50.00", "66.67", "3"])
    assert "1 of 3 sentences have no prediction" in err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no column sentenceID"),
        ("sentenceID,label\n100,1\n", "no column pred_label"),
        ("sentenceID,pred_label\n100,0.7\n", "not a whole number"),
        ("sentenceID,pred_label\n100,2\n", "not 0 or 1"),
        ("sentenceID,pred_label\n100,1,1\n", "has 3 fields"),
        ("sentenceID,pred_label\n100,1\n100,0\n", "two different predictions"),
        ("sentenceID,pred_label\n7,1\n", "no prediction for any"),
    ],
)
def test_score_refuses_a_bad_submission(run, tmp_path, content, message):
    (tmp_path / "out.csv").write_text(content)
    gold = write_rows(tmp_path / "gold.csv", DETECTION)
    assert_refused(run("score", "semeval_detection", gold, tmp_path / "out.csv"), message)


def test_scoring_leaves_torch_alone(tmp_path):
    arguments = ["score", "semeval_spans", *[str(write_rows(tmp_path / "gold.csv", SPANS))] * 2]
    script = f"import sys, hf_l2i.cli; assert hf_l2i.cli.main({arguments!r}) == 0; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_each_word_shares_out_all_of_its_attention(tiny_detector):
    view = word_attention(*load_model("counterfactual-detection", tiny_detector()), "We’d pay $1.5 million.")
    assert [view.sentence[slice(*word)] for word in view.words] == ["We’d", "pay", "$", "1.5", "million", "."]
    assert list(view.layers) == [1, 2, 3]
    np.testing.assert_allclose(view.layers[3].sum(axis=-1), np.ones((2, 6)), rtol=1e-5)


def test_the_attention_page_is_self_contained_and_keeps_text_as_text(tiny_run, tmp_path):
    sentence = '<script src="x">&amp;</script> if'
    assert tiny_run("attention", sentence, "--output", tmp_path / "page.html")[:2] == (0, "")
    tags, attributes, text = set(), set(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, pairs: (tags.add(tag), attributes.update(dict(pairs)))
    parser.handle_data = text.append
    parser.feed((tmp_path / "page.html").read_text(encoding="utf-8"))
    assert {"svg", "line", "table"} <= tags
    assert not tags & {"script", "link", "img"} | attributes & {"src", "href"}
    assert sentence in "".join(text)


@pytest.mark.parametrize(("sentence", "message"), [(" ", "is empty"), (HEDGED * 9, "past the limit of 192 tokens")])
def test_attention_refuses_what_it_cannot_draw(tiny_run, tmp_path, sentence, message):
    assert_refused(tiny_run("attention", sentence, "--output", tmp_path / "page.html"), message)
    assert not (tmp_path / "page.html").exists()


def test_the_readme_shows_what_the_bundled_detector_prints(run):
    status, out, _ = run("detect", ROOT / "examples/call.txt")
    assert (status, out.count("\n")) == (0, 2)
    assert out in (ROOT / "README.md").read_text(encoding="utf-8")
