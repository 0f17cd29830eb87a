"""Tables and a helper that the tests of the language's features share."""

import pytest

from hf_l2i import calculate


def rows(text):
    return [line.split("|") for line in text.strip("\n").splitlines()]


STATEMENT = rows("""
(in millions)|2024|2023
Net sales|1,000|900
Cost of sales|600|550
Gross profit|400|350
Restructuring|50|30
SG&A|150|140
Income from operations|200|180
Provision for income taxes|50|45
Net income|150|135""")
NEGATIVE_COSTS = rows("""
(in millions)|2024|2023
Turnover|1,000|900
Cost of sales|(600)|(550)
Overheads|(150)|(140)
Profit before tax|250|210
Taxation|(50)|(42)
Profit for the year|200|168""")
MONTHS = rows("""
|Jan|Feb|Mar|Apr|May|Jun|Jul
Opening cash|100|105|111|118|126|135|145
Sales|10|12|14|16|18|20|22
Cost of sales|5|6|7|8|9|10|11
Closing cash|105|111|118|126|135|145|156""")


def run(program, table=STATEMENT, **options):
    """The result, once its own program has given the same answer and its formula has come to it."""
    result = calculate(table, program, **options)
    again = calculate(table, result["program"])
    assert [again[key] for key in ("answer", "scale", "program")] == [
        result[key] for key in ("answer", "scale", "program")
    ]
    if result["formula"]:
        assert eval(result["formula"].replace("^", "**")) == pytest.approx(result["answer"], abs=0.00501)
    return result


def answer(program, table=STATEMENT, **options):
    return run(program, table, **options)["answer"]
