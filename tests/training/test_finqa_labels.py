import pytest

from hf_l2i.hybrid_qa.calculator.naming import program_text
from hf_l2i.training.hybrid_qa.finqa_labels import finqa_programs

TABLE = [
    ["( in millions )", "2019", "2018", "2017"],
    ["bread", "$120", "$100", "$80"],
    ["cakes", "60", "120", "40"],
    ["refunds", "-30", "-20", "-10"],
    ["total", "150", "200", "110"],
]
GROWTH = "growth([bread, 2019], [bread, 2018])"


def label(question, program, answer):
    record = {"table": TABLE, "paragraphs": ["we own 75 ovens ."], "question": question}
    return finqa_programs([record | {"program": program, "exe_ans": str(answer)}])


@pytest.mark.parametrize(
    ("question", "steps", "answer", "expected"),
    [
        ("bread growth in 2019?", "subtract(120, 100), divide(#0, 100)", 0.2, GROWTH),
        ("bread growth in 2019?", "divide(120, const_100), subtract(#0, const_1)", 0.2, GROWTH),
        ("bread growth in 2019?", "subtract(120, 100), divide(#0, 100), multiply(#1, const_100)", 20, GROWTH),
        ("what portion of 2018 was cakes?", "divide(120, 200)", 0.6, "[cakes, 2018] / [total, 2018] in %"),
        ("ratio of bread to cakes in 2019?", "divide(120, 60)", 2, "[bread, 2019] / [cakes, 2019]"),
        ("what percent was refunded?", "divide(30, 150)", 0.2, "abs([refunds, 2019]) / [total, 2019] in %"),
        ("all bread?", "add(80, 100), add(#0, 120)", 300, "sum([bread, *])"),
        ("all bread?", "table_sum(bread, none)", 300, "sum([bread, *])"),
        ("mean bread?", "add(80, 100), add(120, #0), divide(#1, const_3)", 100, "average([bread, *])"),
        ("mean bread?", "table_average(bread, none)", 100, "average([bread, *])"),
        ("cakes in 2019 in billions?", "divide(60, const_1000)", 0.06, "[cakes, 2019] in billions"),
        ("what is 15% of cakes in 2019?", "multiply(15%, 60)", 9, "[cakes, 2019] * 15%"),
        ("bread per oven in 2017?", "divide(80, 75)", 1.06667, "[bread, 2017] / [text: 75]"),
        ("did bread beat cakes in 2017?", "greater(80, 40)", "yes", "[bread, 2017] > [cakes, 2017]"),
        (
            "the 2019 ratio, squared?",
            "divide(60, 150), exp(#0, const_2)",
            0.16,
            "([cakes, 2019] / [total, 2019]) ^ 2",
        ),
    ],
)
def test_one_meaning_has_one_program(question, steps, answer, expected):
    [(document, asked, program)], skipped = label(question, steps, answer)
    assert (asked, program_text(program, document), skipped) == (question, expected, {})


@pytest.mark.parametrize(
    ("steps", "answer", "reason"),
    [
        ("subtract(80, 40)", 41, "the program does not give the answer"),
        ("subtract(81, 40)", 41, "a number of the program is not in the document"),
        ("add(80, 40), add(60, 40)", 100, "a step's result is never used"),
        ("add(80, 40), add(#0, const_2), divide(#1, const_2)", 61, "the program adds a constant to amounts"),
        ("table_sum(pies, none)", 1, "a row of the program is not in the table"),
        ("add(#0, 40)", 1, "the program cannot be read"),
        ("80 + 40", 120, "the program cannot be read"),
        ("add(80, 40)", "", "the question has no answer"),
    ],
)
def test_a_skipped_question_is_counted_by_its_reason(steps, answer, reason):
    assert label("how much?", steps, answer) == ([], {reason: 1})
