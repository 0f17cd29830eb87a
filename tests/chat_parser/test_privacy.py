"""No figure of a document may be in a request, nor in the error that goes back."""

import gzip
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import ROOT

import hf_l2i
from hf_l2i.chat_parser.exchanges import Exchange
from hf_l2i.chat_parser.masking import Mask
from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.readers.documents import parse_document

IDS = re.compile(r"\bp\d+:\d+|\b(?:t\d+)?r\d+(?:c\d+)?\b|\bc\d+\b|\bTable \d+|\bat [A-Z]+\d+(?::[A-Z]+\d+)?|![A-Z]+\d+")


def sent(source, question="What is it?", reply=None, size=24_000):
    """All that leaves but for the system message, the question and the chat model's own reply."""
    exchange = Exchange(source, question, {}, size)
    if reply is not None:
        exchange.take(reply)
    _, first, *rest = (message["content"] for message in exchange.messages())
    return "\n".join([first.removesuffix(f"Question: {question}"), *rest[1:]])


@pytest.mark.parametrize(
    "label",
    [
        *("2024", "FY24", "2023/24", "Q1 2025", "1Q25", "Jan-24", "Dec. 31, 2024", "31.12.2024", "2024 £m", "2024 %"),
        *("Three months ended June 30, 2025", "52 weeks ended Feb 1, 2025", "1-30 days", "Less than one year"),
        *("Level 3 assets", "Revenue (1)", "INV-1042", "F-15", "Week 12", "One-time costs", "£000", "3rd floor"),
    ],
)
def test_a_period_or_a_name_stays(label):
    assert Mask("").label(label) == label


@pytest.mark.parametrize(
    ("label", "masked"),
    [
        ("Common stock, $5 par; 1,012,261 shares", "Common stock, ${a} par; {b} shares"),
        ("Receivables, net of $2024 and $(12)", "Receivables, net of ${a} and $({b})"),
        ("4.5% notes due 2030", "{a}% notes due 2030"),
        ("Loan USD500, R250, EUR-75, 3x", "Loan USD{a}, R{b}, EUR-{c}, {d}x"),
        ("Bonus of five million for twelve people", "Bonus of {a} million for {b} people"),
        ("Grant of one million, 2000 units", "Grant of {a} million, {b} units"),
        ("Plan 12% over 7.5 years, May 50k", "Plan {a}% over {b} years, May {c}k"),
        ("Rent 1 250 000", "Rent {a} {b} 000"),
        ("7⅜% bonds {a} ４２", "{a}{b}% bonds {c} {d}"),
    ],
)
def test_an_amount_in_a_label_is_hidden_and_comes_back(label, masked):
    mask = Mask("What if it rose by 5 to 12?")
    assert mask.label(label) == masked
    assert mask.restore(f"[{masked}, 2024]") == f"[{label}, 2024]"


def test_a_label_keeps_the_number_that_the_question_names_it_by():
    mask = Mask("What if the 4.5% notes and 737 deliveries rose by 6.25%?")
    labels = ("4.50% notes", "6.25% bonds", "737 MAX", "747", "Stock, 737 issued")
    assert list(map(mask.label, labels)) == ["4.50% notes", "{a}% bonds", "737 MAX", "{b}", "Stock, {c} issued"]


def test_the_text_keeps_only_its_dates():
    text = "We had 2010 staff in 2024. For the three months ended June 30, 2025, 12.5% of ten sites made 1e9 or 12,5."
    request = sent(read_source([["", "2024"], ["Rent", "40"], ["Life", "3 - 5 years"], ["Fees", "9"]], text))
    assert 'r2 Life <no numbers> | c1 "{a} - {b} years"' in request
    assert "We had {c} staff in 2024. For the three months ended June 30, 2025, [p0:69 %] of [p0:78] sites" in request
    assert not re.search(r"\d", IDS.sub("", request.partition("sites")[2]))


TABLE = [
    ["", "2024", "2023"],
    ["East", "", ""],
    ["Rent", "2023", "71"],
    ["West", "", ""],
    ["Rent", "2024", "n/a"],
    ["Loan of $8,675", "309", "71.5"],
]


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        ("[Rent, 2024]", "different numbers: [East: Rent, 2024] or [r2c1] = …; [West: Rent, 2024] or [r4c1] = …."),
        ("[Rent, 2023]", "[East: Rent, 2023] (…), [West: Rent, 2023] (n/a)"),
        ("[Loan, 2024]", 'the nearest are "Loan of ${a}"'),
        ("[Loan of ${a} x, 2024]", 'has no row "Loan of ${a} x"'),
        ("[text: 4]", 'it has "$… million", "…"'),
        ("top([Loan of ${a}, 2024], [*, 2024])", "…"),
    ],
)
def test_an_error_goes_back_without_its_values(reply, advice):
    retry = sent(read_source(TABLE, "Fees were $4.2 million on 48 days."), reply=reply).partition("## Text")[2]
    assert advice in retry
    assert not re.search(r"71|309|8,?675|4\.2|48", retry)


AMOUNTS = st.lists(st.integers(3000, 10**9), min_size=8, max_size=8, unique=True)
FORMS = st.sampled_from(["{}", "{:,}", "${:,}", "({:,})", "{}.25", "{}%", "EUR {}", "{:,}k"])


@settings(max_examples=40)
@given(AMOUNTS, AMOUNTS, FORMS, st.sampled_from(["[Rent, 2024]", "[Stock, 2024]", "[text: 1]", "[r9c9]", "sum([*, *]"]))
def test_what_is_sent_does_not_depend_on_the_figures(one, other, form, reply):
    def request(amounts):
        a, b, c, d, e, f, g, h = map(form.format, amounts)
        table = [
            [f"Plan of {a}", "2024", "Remark"],
            ["Rent", b, f"was {c}"],
            ["Rent", d, "x"],
            [f"Stock at {e}", f, "x"],
        ]
        whole = sent(read_source(table, f"Fees were {g} in 2024, against {h}.", "point"), reply=reply)
        # An id is a place in the text, and a search for digits finds more or fewer.
        return re.sub(r"p0:\d+|; it has .*(?=\.\n)", "", whole)

    assert request(one) == request(other)


def figures_of(document):
    """Every number that is too long to be a day, a footnote or a name, and is no year."""
    texts = [*(text for part in document.parts for row in part.grid for text in row), *document.paragraphs]
    numbers = {number for text in texts for number in re.findall(r"(?<![\w.,-])\d+(?:[.,]\d+)*", text)}
    return {number for number in numbers if not re.fullmatch(r"\d{1,3}|(?:19|20)\d\d|\d\d?,20\d\d", number)}


def assert_private(source, questions):
    document, rng = source.document, random.Random(0)
    figures = figures_of(document)
    assert len(figures) > 50
    for cell in rng.sample([cell for cell in document.cells if cell.row_label], questions):
        name = re.sub(r"[^A-Za-z ]", "", cell.row_label)
        request = sent(source, f"What was {name}?", f"[{name}] + [text: 1]")
        assert "Reply with only the corrected program" in request
        words = IDS.sub("", request)
        assert not figures & set(re.findall(r"\d+(?:[.,]\d+)*", words))
        # Nor a short one that is written as money or a percentage.
        assert not re.findall(r"[$€£] ?\(?(?!000)\d+|(?<!\w)(?!20\d\d)\d+ ?(?:%|million|billion)", words)
        assert len(request.rpartition("\n\n")[0]) <= 24_000


@pytest.mark.parametrize("name", ["ba-10-q-2025-07-29", "pg-10-k-2025-08-04", "tsla-10-q-2025-07-24"])
def test_no_figure_of_a_real_filing_is_sent(real_data, name):
    content = gzip.decompress((real_data / f"filings/{name}.html.gz").read_bytes())
    assert_private(parse_document(content, name + ".html"), questions=8)


def test_no_figure_of_a_real_workbook_is_sent(real_data):
    assert_private(hf_l2i.read_document(real_data / "workbooks/wazobia_valuation.xlsx"), questions=3)


def test_a_workbook_is_sent_with_its_switches_and_without_its_formulas():
    request = sent(hf_l2i.read_document(ROOT / "examples/model.xlsx"))
    assert "r4 Revenue <at B5:F5; formula in c4-c5>" in request and "=" not in request
    assert 'Switch Assumptions!B3 (Scenario) is "Base", and takes "Base", "Bull", "Bear"' in request


def test_serial_numbers_stay_and_equal_figures_are_not_seen_to_be_equal():
    rows = [[label, "70", "-5"] for label in ("1", "2", "3", "Fee of $9", "Tip of $9", "Fee of $9")]
    request = sent(read_source([["Payment", "Balance", "Interest"], *rows]))
    assert re.findall(r"r\d (.*) <c2 shown negative>", request) == [*"123", "Fee of ${a}", "Tip of ${b}", "Fee of ${a}"]


def test_a_long_table_keeps_its_ends_and_the_rows_that_match():
    names = [f"Client {a}{b}{c}" for a in "abcdefgh" for b in "ijklmnop" for c in "qrstuvwx"]
    rows = [[name, "Void" if name == "Client eiq" else "Paid", "70"] for name in names]
    source = read_source([["Name", "Status", "Amount"], *rows], "Words about nothing. " * 200 + "\n\nWe like dkt.")
    request = sent(source, "What does dkt owe?", size=2000)
    assert len(request) <= 2002 and "Only some rows are shown" in request
    assert all(text in request for text in (names[0], names[-1], "Client dkt", '"Paid", "Void"', "We like dkt."))
