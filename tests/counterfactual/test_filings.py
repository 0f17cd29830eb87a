import json

import pytest
from lxml import html
from samples import assert_refused

PAGE = """<html><body><p>A preface.</p><p><b>Item 7A. Market Risk</b></p><p><i>Rates</i></p>
<p>Debt rose. Had we hedged, margin would</p><p>12</p><hr style="page-break-after:always"><p>have been 68.9%.</p>
<table><tr><td>Had we sold, it would have been</td><td>12</td></tr></table>
<p style="display:none">I wish this were seen.</p>
<p><i>Fuel &lt;b&gt;</i></p><p>It cost &lt;i&gt;more.</p></body></html>"""
FOUND = "Had we hedged, margin would have been 68.9%."


@pytest.fixture
def tiny_run(run, tiny_detector):
    return lambda *arguments: run("detect", *arguments, "--model", tiny_detector())


@pytest.fixture
def page(tmp_path):
    (tmp_path / "10-K.HTM").write_text(PAGE)
    return tmp_path / "10-K.HTM"


def test_a_filings_finding_is_printed_under_its_headings(run, page):
    status, out, err = run("detect", page)
    heading, finding = out.splitlines()
    assert (status, heading) == (0, "# Item 7A. Market Risk > Rates")
    assert finding.endswith("[Had we hedged], {margin would have been 68.9%}.")
    assert err.endswith("Counterfactual sentences: 1 of 4.\n")


def test_each_result_has_its_headings_and_its_place_in_the_prose(tiny_run, page):
    results = [json.loads(line) for line in tiny_run(page, "--json")[1].splitlines()]
    prose = f"A preface.\n\nDebt rose. {FOUND}\n\nIt cost <i>more."
    assert [(prose[r["start"] : r["end"]], r["heading"], r["item"][:7]) for r in results] == [
        ("A preface.", "", ""),
        ("Debt rose.", "Rates", "Item 7A"),
        (FOUND, "Rates", "Item 7A"),
        ("It cost <i>more.", "Fuel <b>", "Item 7A"),
    ]


def test_lines_and_other_names_keep_the_raw_text(tiny_run, page, tmp_path):
    (tmp_path / "page.txt").write_text(PAGE)
    for arguments in ([page, "--lines"], [tmp_path / "page.txt"]):
        results = [json.loads(line) for line in tiny_run(*arguments, "--json")[1].splitlines()]
        assert results[0]["text"].startswith("<html>")
        assert all(r["text"] == PAGE[r["start"] : r["end"]] and "heading" not in r for r in results)


def test_the_marked_page_keeps_headings_and_paragraphs_as_text(tiny_run, page, tmp_path):
    assert tiny_run(page, "--threshold", 0, "--html", tmp_path / "out.html")[1] == tiny_run(page, "--threshold", 0)[1]
    out = html.parse(tmp_path / "out.html").getroot()
    assert [block.text_content() for block in out.iter("h2", "p")][1:] == [
        "A preface.",
        "Item 7A. Market Risk > Rates",
        f"Debt rose. {FOUND}",
        "Item 7A. Market Risk > Fuel <b>",
        "It cost <i>more.",
    ]
    assert len(out.find_class("counterfactual")) == 4 and not out.xpath("//b | //i")


@pytest.mark.parametrize(
    ("content", "flags", "blocks"),
    [
        ("One. Two.\r\n\r\nThree.", [], ["One. Two.", "Three."]),
        ("note\nOne. Two.\nThree.", ["--column", "note"], ["Row 2", "One. Two.", "Row 3", "Three."]),
        ("", [], []),
    ],
)
def test_any_input_can_be_marked(tiny_run, tmp_path, content, flags, blocks):
    (tmp_path / "in.txt").write_bytes(content.encode())
    assert tiny_run(tmp_path / "in.txt", *flags, "--html", tmp_path / "out.html")[0] == 0
    assert [block.text_content() for block in html.parse(tmp_path / "out.html").iter("h2", "p")][1:] == blocks


def test_a_long_text_lists_its_findings_first(tiny_run, tmp_path):
    (tmp_path / "in.txt").write_text("It rained. " * 60)
    tiny_run(tmp_path / "in.txt", "--threshold", 0, "--html", tmp_path / "out.html")
    out = html.parse(tmp_path / "out.html")
    assert out.xpath("//li/a/@href") == [f"#{name}" for name in out.xpath("//@id")] != []


def test_what_cannot_be_read_or_written_is_refused(tiny_run, page, tmp_path):
    assert_refused(tiny_run(page, "--html", page), "is also the input")
    assert page.read_text() == PAGE
    page.write_text("<table><tr><td>Rent</td><td>12</td></tr></table>")
    assert_refused(tiny_run(page, "--html", tmp_path / "out.html"), "has no prose")
    assert not (tmp_path / "out.html").exists()
