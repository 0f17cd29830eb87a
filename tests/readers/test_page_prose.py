import gzip

import pytest
from lxml import etree, html

from hf_l2i.readers.page_prose import Paragraph, page_prose, read_prose

CUT = "Had the rate on our floating debt been one point higher all year, interest paid to"
BREAKS = ['<hr style="page-break-after:always">', '<p style="PAGE-BREAK-BEFORE: always"></p>']


def texts(page):
    return [paragraph.text for paragraph in read_prose(page)]


def row(*cells):
    return "<tr>" + "".join(f"<td><div>{cell}</div></td>" for cell in cells) + "</tr>"


def test_each_paragraph_has_the_headings_above_it():
    page = f"""<p>A preface.</p><table>{row("Item 1A.", "", "<b>Risk factors</b>")}</table>
    <div><span style="font-weight:700">We may lose our largest customer to a rival.</span></div>
    <p><i>Rates</i></p><p><b>(in millions)</b></p><h2>PART II</h2>
    <p><b>Outlook</b><br>It is<br>good.<br> <br>Very.</p>"""
    assert read_prose(page) == [
        Paragraph("A preface."),
        Paragraph("We may lose our largest customer to a rival.", "Item 1A. Risk factors", "Item 1A. Risk factors"),
        Paragraph("(in millions)", "Rates", "Item 1A. Risk factors"),
        Paragraph("It is good.", "Outlook"),
        Paragraph("Very.", "Outlook"),
    ]


@pytest.mark.parametrize(
    "unseen",
    [
        '<span style="DISPLAY: none">Hidden.</span>',
        '<span style="visibility:hidden">Hidden.</span>',
        "<span hidden>Hidden.</span>",
        "<script>hidden()</script>",
        "<!-- Hidden. -->",
        "<ix:header>Hidden.</ix:header>",
        "<sup>1</sup>",
        '<span style="position:relative;top:-3pt">(2)</span>',
    ],
)
def test_what_is_not_read_leaves_its_sentence_whole(unseen):
    assert texts(f"<title>A title</title><p>It cost&#160;$<b>5</b>{unseen} in\n all.</p>") == ["It cost $5 in all."]


def test_tables_of_data_are_left_out_and_lists_are_not():
    data = row("Had we sold, it would be", "12") + row("Total", "30")
    bullets = row("", "&#8226;", "costs rose; and") + row("o", "sales fell.") + row("(1)", "Net of tax.")
    page = f"<table><tr><td><p>So far:</p><table>{data}</table><table>{bullets}</table></td></tr></table>"
    page += "<ul><li>Good Value</li></ul><div><span>•</span><span>prices held</span></div><pre>One\nline.\n\nTwo.</pre>"
    listed = ["costs rose; and", "sales fell.", "(1) Net of tax.", "Good Value", "prices held"]
    assert texts(page) == ["So far:", *listed, "One line.", "Two."]


@pytest.mark.parametrize("page_break", BREAKS)
def test_a_sentence_runs_on_past_the_furniture_of_a_page(page_break):
    bodies = [CUT, "Orn Bank in the U.S.", "Midwest would have been", "higher.", "We did not borrow."]
    pages = [
        f'<p><a href="#toc">Table of Contents</a></p><p><b>Acme Inc.</b></p><p>{body}</p>'
        f"<table>{row('Acme | 2024 Form 10-K', number)}</table>"
        for number, body in enumerate(bodies, 9)
    ]
    assert read_prose(page_break.join(pages)) == [Paragraph(" ".join(bodies[:-1])), Paragraph(bodies[-1])]


def test_a_page_may_end_with_a_heading_or_a_whole_item():
    page = f"<p><b>Debt</b></p><p>7</p>{BREAKS[0]}<p>• {CUT}</p><p>- 8 -</p>{BREAKS[0]}<p>• other costs</p>"
    assert read_prose(page) == [Paragraph(CUT, "Debt"), Paragraph("other costs", "Debt")]


def test_a_line_in_a_box_of_its_own_rejoins_its_sentence():
    assert texts(f"<div>{CUT}</div><div>banks would have risen.</div>") == [f"{CUT} banks would have risen."]


def test_the_tree_is_not_changed():
    root = html.document_fromstring(f"<p>One<sup>1</sup><span hidden>x</span>.</p><table>{row('a', '1', '2')}</table>")
    before = etree.tostring(root)
    assert page_prose(root) == [Paragraph("One.")]
    assert etree.tostring(root) == before


@pytest.mark.parametrize("page", ["", " ", "<!-- nothing -->", "<html></html>"])
def test_an_empty_page_has_no_prose(page):
    assert read_prose(page) == []


def test_tags_that_are_never_closed_lose_nothing():
    assert texts("<font>so " * 1500 + "it ends.") == ["so " * 1500 + "it ends."]


def test_real_filings_give_their_prose(real_data):
    paths = sorted((real_data / "filings").glob("*.html.gz"))
    assert paths
    for path in paths:
        paragraphs = read_prose(gzip.decompress(path.read_bytes()).decode())
        assert len({paragraph.item for paragraph in paragraphs}) >= 8, path.name
        assert sum(len(paragraph.text) for paragraph in paragraphs) > 60_000, path.name
        assert not [p for p in paragraphs if "Table of Contents" in p.text or "us-gaap:" in p.text], path.name
