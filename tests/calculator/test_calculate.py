"""Typed programs on one table."""

import subprocess
import sys

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from samples import DOCUMENT, PARAGRAPHS, ROOT, TABLE, assert_equals_formula, premise

from hf_l2i import calculate
from hf_l2i.hybrid_qa.calculator.binding import bind
from hf_l2i.hybrid_qa.calculator.executor import execute
from hf_l2i.hybrid_qa.calculator.naming import program_text
from hf_l2i.hybrid_qa.document.quantities import SCALES
from hf_l2i.hybrid_qa.language.expressions import Op, Span, call, constant
from hf_l2i.hybrid_qa.language.parsing import MAX_NESTING, parse_program
from hf_l2i.hybrid_qa.language.programs import ProgramError
from hf_l2i.hybrid_qa.parsers.sketches import CONSTANTS, DERIVING_OPERATORS, GROUPS, Intervention, Sketch, SketchOp
from hf_l2i.hybrid_qa.parsers.translating import translate


def rows(text):
    return [line.split("|") for line in text.strip().splitlines()]


INCOME = rows("""
(in thousands)|2024|2023
Revenue|5,475|4,822
Cost of sales|3,104|2,877
Gross profit|2,371|1,945
Gross margin|43.3%|40.3%
Selling, general and administrative (1)|410|398
Wages|1,127|1,064
Operating income|834|483
Interest|(61)|(74)
Net income|773|409
Price per unit|$12.50|$11.00""")
BUDGET = rows("""
|Jan|Feb|Mar|Total
East:||||
Rent|210|230|250|690
Fuel|41|n/a|47|88
West:||||
Rent|310|230|350|890""")


def answer(program, table=INCOME, **options):
    result = calculate(table, program, **options)
    again = calculate(table, result["program"], text=options.get("text"))
    assert (again["answer"], again["scale"], again["program"]) == (result["answer"], result["scale"], result["program"])
    if result["formula"]:
        assert_equals_formula(result["answer"], result["formula"])
    return result["answer"], result["scale"]


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("[ net  INCOME , fy24 ]", (773, "thousand")),
        ("[Selling, general and administrative, 2023]", (398, "thousand")),
        ("[r1c2]", (4822, "thousand")),
        ("[Net income, 2024] / [Revenue, 2024]", (0.1412, "")),
        ("[Net income, 2024] / [Revenue, 2024] in %", (14.12, "percent")),
        ("[Net income, 2024] / [Revenue, 2024] * 100", (14.12, "percent")),
        ("[Net income, 2024] / [Revenue, 2024] * 100 in %", (14.12, "percent")),
        ("growth([Revenue, 2024], [Revenue, 2023])", (13.54, "percent")),
        ("[Revenue, 2024] in millions", (5.48, "million")),
        ("[Revenue, 2024] in units", (5_475_000, "")),
        ("[Revenue, 2024] labelled none", (5475, "")),
        ("[Revenue, 2024] / 365", (15, "thousand")),
        ("[Revenue, 2024] / 500,000", (0.01095, "thousand")),
        ("[Revenue, 2024] / [Price per unit, 2024]", (438, "thousand")),
        ("[Revenue, 2024] * (1 - [Gross margin, 2024])", (3104.33, "thousand")),
        ("[Revenue, 2024] * ([Gross margin, 2024] / 100)", (2370.68, "thousand")),
        ("[Revenue, 2024] + $1.2m", (6675, "thousand")),
        ("1.2m + 300k", (1.5, "million")),
        ("500 / 25%", (2000, "")),
        ("abs([Interest, 2024] - [Wages, 2024])", (1188, "thousand")),
        ("[Gross margin, 2024] - [Gross margin, 2023]", (3, "percent")),
        ("largest([*, 2024])", (["Revenue"], "")),
        ("smallest(abs([Interest, *]))", (["2024"], "")),
        ("count(above($1m, [*, 2024]))", (3, "")),
        ("list([Wages, *])", (["1,127", "1,064"], "")),
    ],
)
def test_an_answer_and_its_unit(program, expected):
    assert answer(program) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ("[Wages, 2024] -= 20", 793),
        ("[Wages, 2024] = 1.2m", 700),
        ("[Revenue, 2024] += 5%; [Cost of sales, 2024] = [Cost of sales, 2023] * 1.1", 986.05),
        ("[Wages, 2024] *= 2; [Wages, 2024] -= 1,127", 773),
        ("[Wages, 2024] /= 2", 1336.5),
        ("[Wages, *] = 1,000", 900),
        ("[Interest, 2024] += 9", 764),
        ("[Interest, 2024] = 70", 764),
        ("[Interest, 2024] = +70", 904),
        ("[Revenue, 2024] = 6,000; hold [Gross profit, 2024]", 773),
        ("[Revenue, 2024] = 6,000; hold the rest", 773),
        ("[Wages, 2024] = [Wages, 2023]; [Wages, 2024] += growth([Revenue, 2024], [Revenue, 2023])", 691.91),
        # Whatever their order, a change that reads a cell sees the changes which move that cell.
        ("[Wages, 2024] = 50% * [Gross profit, 2024]; [Revenue, 2024] = [Revenue, 2023] + 282", 529),
        ("[Wages, 2024] = 20% * reported([Revenue, 2024]); [Revenue, 2024] += 100", 905),
    ],
)
def test_changes_flow_to_the_answer(changes, expected):
    assert answer(f"[Net income, 2024] if {changes}") == (expected, "thousand")


@pytest.mark.parametrize(
    ("change", "expected"),
    [("+= 2 points", 45.3), ("-= 50 bps", 42.8), ("+= 10%", 47.63), ("= [Wages, 2024] / [Revenue, 2024]", 20.58)],
)
def test_a_rate_moves_by_points_or_by_a_share_of_itself(change, expected):
    assert answer(f"[Gross margin, 2024] if [Gross margin, 2024] {change}") == (expected, "percent")


def test_there_is_no_limit_on_the_number_of_changes():
    assert answer("[Net income, 2024] if " + "; ".join(["[Wages, 2024] -= 0.25"] * 2000)) == (1273, "thousand")


def test_the_deepest_program_runs():
    assert answer("abs(" * MAX_NESTING + "[Interest, 2024]" + ")" * MAX_NESTING) == (61, "thousand")


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("[West: Rent, Jan]", 310),
        ("sum([East: Rent, *])", 690),
        ("sum([East: Rent, Feb..Mar])", 480),
        ("sum([East: *, Jan])", 251),
        ("sum([*, March])", 647),
        ("max(cells([Fuel, Jan], [Fuel, Mar]))", 47),
    ],
)
def test_sections_and_groups(program, expected):
    assert answer(program, BUDGET) == (expected, "")


def test_the_text_has_numbers_and_words():
    assert answer("[text: $0.2 million] / [Total revenue, 2024] in %", TABLE, text=PARAGRAPHS) == (13.33, "percent")
    assert answer('"a warm summer"', TABLE, text=PARAGRAPHS) == (["a warm summer"], "")


def test_options_become_part_of_the_program():
    options = {"changes": [{"row": "Interest", "column": "2024", "new": 70}], "recompute": False}
    assert answer("[Net income, 2024]", **options) == (773, "thousand")
    program = calculate(INCOME, "[Net income, 2024]", **options)["program"]
    assert program == "[Net income, 2024] if [Interest, 2024] = +70; hold the rest"


def test_a_recomputed_cell_shows_its_own_arithmetic(run, tmp_path):
    (tmp_path / "costs.csv").write_text(',2024,2023\nRent,410,398\nWages,"1,127","1,064"\nTotal,"1,537","1,462"\n')
    status, out, _ = run("calc", tmp_path / "costs.csv", "[Total, 2024] if [Wages, 2024] += 10%")
    assert status == 0
    assert "[Total, 2024] = [Rent, 2024] + [Wages, 2024] = 410 + 1239.7\n" in out


@pytest.mark.parametrize(
    ("table", "program", "message"),
    [
        (INCOME, "1 + [Wagse, 2024]", r'character 5 .*no row "Wagse"; the nearest are "Wages"'),
        (INCOME, "[Wages, 2025]", 'no column "2025"'),
        (INCOME, "[Wages, Q1 2024]", 'no column "Q1 2024"'),
        (rows("|Q1 2024|Q1 2023\nRent|5|6"), "[Rent, 2024]", 'no column "2024"'),
        (INCOME, "[Wages]", "2 different numbers"),
        (BUDGET, "[Rent, Jan]", r"\[East: Rent, Jan\].*\[West: Rent, Jan\]"),
        (BUDGET, "[Fuel, Feb]", r"no number for .*n/a"),
        (INCOME, "[Wages, *]", "several cells"),
        (INCOME, "[Wages, *] - 1", "several cells"),
        (INCOME, "[Wages, 2024] + 5%", "cannot be added to an amount"),
        (INCOME, "[Gross margin, 2024] + 1", "100% or 1 point"),
        (INCOME, "[Wages, 2024] if [Wages, 2024] = 5%", r"character 18 .*is an amount"),
        (INCOME, "[Wages, 2024] if 5 = 6", "can be changed"),
        (INCOME, "[Gross margin, 2024] in millions", "is a percentage"),
        (INCOME, "above([Wages, *], 5)", "threshold goes first"),
        (INCOME, '"no such words"', "does not have these words"),
        (INCOME, "[Wages, 2024] if " + "[Wages, 2024] *= [Wages, 2024];" * 40, "100 digits"),
    ],
)
def test_nothing_is_guessed(table, program, message):
    with pytest.raises(ValueError, match=message):
        calculate(table, program)


@pytest.mark.parametrize(
    ("table", "program", "warning"),
    [
        (BUDGET, "[Rent, Feb]", "matches 2 equal numbers"),
        (BUDGET, "sum([Fuel, *])", "leaves out what is not a number"),
        (INCOME, "[Wages, 2024] if [Wages, 2024] = [Net income, 2024]", "set from a figure that follows it"),
        (INCOME, "[Wages, 2024] if [Wages, 2024] = [Wages, 2023]; [Wages, 2023] = [Wages, 2024]", "each other"),
        (INCOME, "[Revenue, 2024] * [Gross margin, 2024] / 100", "divides it again"),
        (INCOME, "[Wages, 2024] / ([Revenue, 2024] - 5,475)", "divides by zero"),
    ],
)
def test_a_doubt_gets_a_warning(table, program, warning):
    assert warning in " ".join(calculate(table, program)["warnings"])


def test_calc_imports_no_model_library():
    code = "import sys; from hf_l2i.cli import main; main(sys.argv[1:]); print({'torch', 'numpy'} & set(sys.modules))"
    command = [sys.executable, "-c", code, "calc", ROOT / "examples/income.csv", "-[Salaries,2024]"]
    out = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert out.startswith("Answer:   -11,300 thousand\n")
    assert out.endswith("set()\n")


FACTS = st.sampled_from(DOCUMENT.facts)
PREMISES = st.sampled_from([premise(text) for text in ("1", "+7", "-3.5", "12%", "5 bps", "$2 million", "9,000,000")])
CELLS = st.builds(call, st.sampled_from(GROUPS), st.sampled_from(DOCUMENT.cells))
NUMBERS = st.recursive(
    FACTS | PREMISES | st.sampled_from(CONSTANTS),
    lambda inner: (
        st.builds(call, st.sampled_from([Op.DIFFERENCE, Op.TIMES, Op.RATIO, Op.CHANGE_RATIO]), inner, inner)
        | st.builds(call, st.sampled_from([Op.SUM, Op.AVERAGE, Op.MAX]), inner | CELLS, inner)
        | st.builds(call, st.sampled_from([Op.NEGATE, Op.REPORTED]), inner)
    ),
    max_leaves=4,
)
LABELS = st.builds(call, st.just(Op.LARGEST), CELLS) | st.builds(call, st.just(Op.ABOVE), PREMISES, CELLS)
SPANS = st.sampled_from(
    [Span("p0", 0, 5, "Kayak"), Span("r1c1", 0, 4, "2024"), Span("p0", 93, 97, PARAGRAPHS[0][93:97])]
)
STEPS = st.builds(call, st.sampled_from([op for op in DERIVING_OPERATORS if op != SketchOp.SWAP_MIN_NUM]), NUMBERS)
STEPS |= st.just(call(SketchOp.SWAP_MIN_NUM, constant(5), DOCUMENT.cells[6]))
CHANGES = st.lists(st.builds(Intervention, FACTS | CELLS, st.lists(STEPS, max_size=2).map(tuple)), max_size=2)


@settings(max_examples=300)
@given(st.builds(Sketch, NUMBERS | LABELS | SPANS, st.sampled_from(SCALES), st.booleans(), CHANGES.map(tuple)))
def test_whatever_a_network_chooses_is_written_as_a_program_with_the_same_outcome(sketch):
    try:
        program = translate(sketch, DOCUMENT).program
        outcome = execute(program, DOCUMENT)
    except (ProgramError, ZeroDivisionError):
        assume(False)
    typed, warnings = bind(parse_program(program_text(program, DOCUMENT)), DOCUMENT)
    again = execute(typed, DOCUMENT)
    assert (again.answer, again.scale, again.formula, warnings) == (outcome.answer, outcome.scale, outcome.formula, [])
