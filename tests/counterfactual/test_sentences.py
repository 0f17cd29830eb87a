from itertools import chain, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_l2i.portable import sentences
from hf_l2i.portable.sentences import split_lines, split_sentences

LONG_LINE = "The board met twice in the spring and agreed that nobody could"
PIECES = [
    "Inc.",
    "U.S.",
    "The",
    "it",
    "1.",
    ".",
    "?",
    "...",
    '"',
    "é",
    "🙂",
    " ",
    " ",
    "\n",
    "\r",
    "\r\n",
    "- ",
    LONG_LINE,
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map("".join)


def split(*chunks, splitter=split_sentences):
    return list(chain.from_iterable(splitter(chunks)))


@pytest.mark.parametrize(
    "marked",
    [
        "Acme Inc. earned $1.5 million in the U.S. last year. |It was a record.",
        "They bought Acme Inc. |The price was low.",
        "Had the U.S. Treasury acted, Dr. J. A. Lee would have stayed.",
        "If I had lived in the U.S. I would have voted.",
        "We open at 9 a.m. Monday. |See No. 5 and Fig. 2, e.g. The Times.",
        "Did it work? |No. |It broke!! |Sad.",
        '"Why?" he asked. |"It failed." |Then he left.',
        "It was slow... but fine. |Really.",
        "too small. |wish it was bigger! |sent it back",
        "Fits well.|The colour is off at shop.Example.com or example.com.",
        "Revenue rose 5%. |2024 was better (by 3.5 pts). |Costs fell.",
        "Item 7. Results\n|Sales rose.",
        "1. Buy it.\n|2. Return it.",
        "Outlook\n\n|we expect growth",
        "Outlook\r\n\r\n|we expect growth",
        "Great kettle\n|Wish it were bigger\n|Five stars",
        "Pros:\n|- light\n|- cheap",
        "Had we hedged,\r\nthe loss would have been smaller.\r\n|We did not.",
        f"{LONG_LINE}\nhave known what\nAcme would do.",
        f"{LONG_LINE} blame\nAcme for it.",
        "Had we hedged the whole\nposition in March, then\nAcme would have lost less.",
        f"{LONG_LINE} {LONG_LINE} really\nhave known.",
        f"> {LONG_LINE} really\n> have known. |We left.",
        f"{LONG_LINE} know (see note\n12) the cost.",
        f"{LONG_LINE} know\n|Jane: we should have sold\n|[10:42] too late",
        f"# {LONG_LINE} know\n|Acme disagreed.",
        "just what i was looking for\n|Wish it came in red",
        "the kettle boils fast and looks good on the counter\n|wish it were bigger\n|lid broke",
        "Great kettle for the price and it boils quickly too\n|I wish it were bigger",
        "If only I had known... I would have stayed.",
        "Had we sold (Yes! All of it) we would be rich. |It (sadly) fell.",
        "If Yahoo! had sold, 2 tsp. of luck would have done.",
        "**It failed.** |_We left._ |It rained.[1] |So what?<br /><br />|I wish it had not.",
        "Made by Acme Inc.\n|Works well.",
        "He said “no.” |She left… |Then it rained.",
        "Margins narrowed in 2023.|Had we hedged, they would have held.",
        "Sales rose 4.5%.|Costs fell in Q3.|EBITDA was $1.2m.|A record (again).|I agree.",
        'It was "a reset".|If only it were. |It was “a reset.”|Orders fell. |Why?|Demand did.',
        "Interest would have been lower.|Management agrees.|Net income fell.",
        "See Amazon.Com, ASP.NET, BHP.AX, Report.PDF, Item 3.A, pandas.DataFrame and jo.Lee@acme.org for more.",
        "Mr.Lee of St.Louis sold U.S.Treasury bills to Acme Co.Ltd. (“Acme”) in May.",
        "1.Buy it.",
        "See our Form 10-K. |Spending went to R&D. |Sales in non-U.S. Markets rose.",
        "Sales\nrose\nin\n2019\n,\nas\ncosts\nfell.\n|We\ngrew.",
        f"{LONG_LINE} really\nhave known, {LONG_LINE.lower()} {LONG_LINE.lower()} say.",
        f"{LONG_LINE} {LONG_LINE} foresee fiscal\n2018 in full.",
        f"{LONG_LINE} {LONG_LINE} blame Acme\nHoldings, {LONG_LINE} {LONG_LINE} say.",
        f"{LONG_LINE} {LONG_LINE} know\n|Nobody cared, {LONG_LINE} {LONG_LINE} say",
        "The buyer was Tessel Corp. |Margins would have been higher if it had closed.",
        "We sold the unit to Brell Holdings, Inc. |Free cash flow rose. |It went to Orn S.A. |Jo Lee left.",
        "Had we bid, we would have beaten Tessel Ltd. |Investors agree that it is so.",
        "It covers rates, yields, etc. |Level 2 assets consist of bonds. |They are in Orn LLC. |See note 5.",
        "If Tessel Corp. Europe had hedged, it would have gained.",
        "Had we bought Tessel Inc. Warrants in May, we would have gained.",
        "Tessel Corp. Europe would have gained. |We met Tessel Corp. Chairman Lee, who agreed.",
        "Analysts said Tessel Co. Asia would have gained. |We sold it to Tessel Corp. Europe last year. |It was cheap.",
        "Awards were made under the Tessel Inc. Savings Plan and have vested.",
        "It was sold by Tessel Co. Ltd. and was bought by Orn.",
        "ITEM 16.C. FEES\n\n|Figure 3. 2019 awards",
        "See Item 7. “Results” and Form No. AB-5 for more.",
    ],
)
def test_finds_the_ends(marked):
    assert [s.text for s in split(marked.replace("|", ""))] == [part.strip() for part in marked.split("|")]


@given(TEXTS)
def test_sentences_hold_all_of_the_text_in_order(text):
    found = split(text)
    assert all(s.text == s.text.strip() == text[s.start : s.start + len(s.text)] != "" for s in found)
    assert all(a.start + len(a.text) <= b.start for a, b in pairwise(found))
    assert "".join("".join(s.text for s in found).split()) == "".join(text.split())


@pytest.mark.parametrize("splitter", [split_sentences, split_lines])
@given(TEXTS, st.integers(1, 40))
def test_where_the_chunks_end_changes_nothing(splitter, text, size):
    chunks = [text[start : start + size] for start in range(0, len(text), size)]
    assert split(*chunks, splitter=splitter) == split(text, splitter=splitter)


def test_every_line_counts_and_only_line_ends_end_one():
    lines = split("One. Two.\r\n\r\n  x\u2028y\x0c\rlast\n", splitter=split_lines)
    assert [(line.text, line.start) for line in lines] == [
        ("One. Two.", 0),
        ("", 11),
        ("  x\u2028y\x0c", 13),
        ("last", 20),
    ]


def test_a_doubled_carriage_return_is_one_line_end():
    assert [line.text for line in split("a\r\r\nb\r", "\r", "\nc\r\r", splitter=split_lines)] == ["a", "b", "c", ""]


def test_an_endless_sentence_is_cut_between_words_with_a_warning(monkeypatch, caplog):
    monkeypatch.setattr(sentences, "MAX_SENTENCE", 100)
    found = split(*["word " * 7] * 20)
    assert [s.text.split() for s in found] == [["word"] * 20] * 7
    assert "no sentence end" in caplog.text


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(sentences, "MAX_LINE", 100)
    with pytest.raises(ValueError, match="Line 2 is past the limit"):
        list(split_lines(chain(["fine\n"], iter(lambda: "word ", None))))
