from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_l2i.hybrid_qa.language.expressions import (
    COMPARISONS,
    CONDITIONS,
    Number,
    Op,
    Quotation,
    Reference,
    call,
    constant,
    is_call,
)
from hf_l2i.hybrid_qa.language.parsing import MAX_LENGTH, MAX_NESTING, explain, parse_program
from hf_l2i.hybrid_qa.language.printing import print_program
from hf_l2i.hybrid_qa.language.programs import Change, Program, ProgramError, Unit
from hf_l2i.hybrid_qa.language.vocabulary import ASSIGNMENTS, FUNCTIONS

SCALES = st.sampled_from(["", "thousand", "million", "billion", "percent"])
LABELS = st.text(alphabet=st.sampled_from('ab1 ,:;[]()"\\\n*%$“”−'), max_size=8)
A, B = Reference("a"), Reference("b")


@st.composite
def numbers(draw):
    value, scale = draw(st.decimals(-(10**7), 10**7, places=draw(st.integers(0, 3)))), draw(SCALES)
    currency = draw(st.sampled_from(["", "$", "€"]))
    return Number(value, scale, currency, scale == "percent" and draw(st.booleans()), value > 0 and draw(st.booleans()))


# Each operation with its fewest and most arguments. "sum" of one argument is SUM, and of several TOTAL.
ARITIES = [
    *((f.op, 2 if f.op == Op.TOTAL else f.fewest, f.most or 3) for f in FUNCTIONS.values()),
    *((op, 2, 2) for op in (Op.DIFFERENCE, Op.TIMES, Op.RATIO, Op.POWER, Op.WHERE, *COMPARISONS)),
    *((op, 2, 3) for op in (Op.AND, Op.OR)),
    (Op.SUM, 1, 3),
    (Op.NEGATE, 1, 1),
]


def as_condition(node):
    return node if is_call(node, *CONDITIONS) else call(Op.EQUAL, A, node)


def built(arity, arguments):
    op, fewest, most = arity
    arguments = (arguments * fewest)[: max(fewest, min(most, len(arguments)))]
    if op == Op.WHERE:
        return call(op, arguments[0], as_condition(arguments[1]))
    return call(op, *(map(as_condition, arguments) if op in (Op.AND, Op.OR) else arguments))


def calls(inner):
    return st.builds(built, st.sampled_from(ARITIES), st.lists(inner, min_size=1, max_size=3))


QUOTATIONS = st.builds(Quotation, LABELS, st.sampled_from(["", "r2c0", "t3r2c0:4", "p1:57", "p0"]))
EXPRESSIONS = st.recursive(numbers() | st.builds(Reference, LABELS) | QUOTATIONS, calls, max_leaves=8)
NAMES = st.builds(Reference, LABELS | st.sampled_from(["2025", "Q1 2026", "Aug", "And", "FY2026E"]))
CHANGES = st.one_of(
    st.builds(Change, EXPRESSIONS, st.sampled_from(list(ASSIGNMENTS.values())), EXPRESSIONS),
    st.builds(Change, EXPRESSIONS, st.sampled_from([Op.HOLD, Op.EXCLUDE])),
    st.builds(Change, NAMES, st.just(Op.PROJECT)),
    st.builds(Change, NAMES, st.just(Op.INSERT), NAMES),
)
PROGRAMS = st.builds(
    Program,
    EXPRESSIONS | st.builds(call, st.just(Op.SOLVE), EXPRESSIONS, EXPRESSIONS, EXPRESSIONS),
    st.none() | st.builds(Unit, SCALES, st.booleans()),
    st.lists(CHANGES, max_size=3).map(tuple),
    st.booleans(),
)


@settings(max_examples=250)
@given(PROGRAMS)
def test_the_parser_and_the_printer_invert_each_other(program):
    text = print_program(program)
    assert parse_program(text) == program
    assert print_program(parse_program(text)) == text


PIECES = [
    "[a]",
    "[",
    '"',
    "1",
    "1,2",
    "5%",
    "m",
    "$",
    "(",
    ")",
    ",",
    "+",
    "-",
    "*",
    "=",
    ";",
    " if ",
    " in ",
    "sum",
    "?",
    "^",
    ">",
    " where ",
    " and ",
    "solve ",
    " for ",
    "project ",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_is_read_or_gets_a_sentence(text):
    try:
        program = parse_program(text)
    except ProgramError as error:
        assert explain(error, text).endswith(".")
    else:
        assert parse_program(print_program(program)) == program


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("[a]+[b]*2", "[a] + [b] * 2"),
        ("SUM([a], [b]) AS percent", "sum([a], [b]) in %"),
        ("avg([a]) if [a]=1.2M and [b] -= 50bps;", "average([a]) if [a] = 1.2 million; [b] -= 0.5 points"),
        ("[a] − [b] × 2 ÷ 3", "[a] - [b] * 2 / 3"),
        ("[a] if [b] = $-1,200k", "[a] if [b] = -$1,200 thousand"),
        ("[a]\n  if [b] += 2 percentage points", "[a] if [b] += 2 points"),
        ("[Cost [1], 2024] -5", "[Cost [1], 2024] - 5"),
        ("sum([a] where [b] == 'x' and [c] <> 2)", 'sum([a] where [b] = "x" and [c] != 2)'),
        ("[a] if project FY2026E and remove [b]", "[a] if project [FY2026E]; exclude [b]"),
        ("[a] * (1 + 5%) ** 3", "[a] * (1 + 5%) ^ 3"),
        ("“rent”", '"rent"'),
    ],
)
def test_the_ways_of_typing_one_program(typed, printed):
    assert print_program(parse_program(typed)) == printed


def test_operators_bind_as_in_arithmetic():
    product = call(Op.RATIO, call(Op.TIMES, B, constant(2)), Number(Decimal(-4)))
    assert parse_program("[a] - [b] * 2 / -4 - [a]").answer == call(Op.DIFFERENCE, call(Op.DIFFERENCE, A, product), A)


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("[a] + ", "At the end", "expected a number, or a cell"),
        ("[a] + [b", "character 7", "never closed"),
        ("([a] + 1", "character 1", "never closed"),
        ("[a] & 2", "character 5", "no meaning here"),
        ("-2 ^ 2", "character 4", "add parentheses"),
        ("[a] = 5", "character 1", "write =="),
        ("solve [a] = 5", "character 11", 'expected "for"'),
        ("sum([a] where [b])", "character 18", "expected a comparison"),
        ("sum([a] where [b] = Paid)", "character 21", 'a text in "quotes"'),
        ("[a] if add [b] = 5", "character 16", "one like it"),
        ("Revenue - [a]", "character 1", "in square brackets"),
        ("avrage([a])", "character 1", "the nearest is average"),
        ("growth([a])", "character 1", "takes 2 arguments"),
        ("[a] if [b] 5", "character 12", "expected one of ="),
        ("[a] if [b] = 12,5", "character 16", 'expected ";"'),
        ("[a] if [b] = (75)", "character 15", "give its sign"),
        ("[a] if [b] = 5 in %", "character 16", 'goes before "if"'),
        ("[a] in miles", "character 8", "expected a unit"),
        ("__import__('os')", "character 1", "no such function"),
    ],
)
def test_a_mistake_is_pointed_at(text, place, message):
    with pytest.raises(ProgramError) as caught:
        parse_program(text)
    assert place in explain(caught.value, text)
    assert message in explain(caught.value, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1+" * MAX_LENGTH, "past the limit"),
        ("(" * 50_000 + "[a]" + ")" * 50_000, "nested more than"),
        ("-" * 50_000 + "[a]", "nested more than"),
        ("[a]" + " - 1" * (MAX_NESTING + 1), "nested more than"),
        ("9" * 61, "at most 60 digits"),
    ],
    ids=["length", "brackets", "signs", "chain", "digits"],
)
def test_a_program_past_a_limit_is_refused(text, message):
    with pytest.raises(ProgramError, match=message):
        parse_program(text)
