"""How many answers survive an edit that should not matter, on TAT-HQA validation and the analyst cases."""

import re
from decimal import Decimal

from analysts import read_cases

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.quantities import parse_cell


def reordered(request):
    """Only a table whose columns are all years, each under its own header."""
    table, document = request["table"], Document(request["table"])
    periods = {(fact.column, fact.period) for fact in document.cells}
    if not 1 < len(periods) == len({year for _, year in periods} - {None}) == len(table[0]) - 1:
        return None
    return request | {"table": [[row[0], *row[:0:-1]] if all(row[1:]) else row for row in table]}


def with_another_row(request):
    table = request["table"]
    return request | {"table": [*table, ["Parking spaces", *(str(61 + 3 * n) for n in range(len(table[0]) - 1))]]}


def with_other_numbers(request):
    """Twice the amounts, so that the totals still add up."""
    table = [list(row) for row in request["table"]]
    for fact in Document(table).cells:
        if fact.scale != "percent" and parse_cell(fact.text).value:
            doubled = f"{2 * abs(fact.value):,f}"
            table[fact.row_index][fact.column] = re.sub(r"[\d,.]*\d", doubled, fact.text, count=1)
    return request | {"table": table}


def in_other_case(request):
    return request | {
        "question": request["question"].swapcase(),
        "table": [list(map(str.upper, row)) for row in request["table"]],
    }


def answer(result):
    found = result["answer"]
    return sorted(map(str.lower, found)) if isinstance(found, list) else found and round(Decimal(found), 4), result[
        "scale"
    ]


def working(result):
    """With other numbers the answer differs, but not the cells or the operations."""
    assumed = [change for change in result["changes"] if change["cause"] == "assumed"]
    steps = [re.sub(r"[^-+*/]", "", change["formula"]) for change in assumed]
    return [item["id"] for item in (*assumed, *result["evidence"])], steps, result["scale"], result["answer"] is None


EDITS = {
    "reordered year columns": (reordered, answer),
    "an added unrelated row": (with_another_row, answer),
    "other numbers": (with_other_numbers, working),
    "other letter case": (in_other_case, answer),
}


def measure(qa, splits):
    requests = [{"table": r["table"], "text": r["paragraphs"], "question": r["question"]} for r in splits["tat_hqa"]]
    requests += [request for _, request in read_cases()]
    requests = [request | {"threshold": 0} for request in requests if len(set(map(len, request["table"]))) == 1]
    answered = [pair for pair in zip(requests, qa(requests), strict=True) if pair[1]["answer"] is not None]
    for name, (edit, essence) in EDITS.items():
        edited = [(changed, result) for request, result in answered if (changed := edit(request))]
        after = qa([request for request, _ in edited])
        yield (
            f"Answers that survive {name}",
            [essence(a) == essence(b) for a, (_, b) in zip(after, edited, strict=True)],
        )
