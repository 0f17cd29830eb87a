"""The `tables` command."""

import json
import logging
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from typing import Any

from hf_l2i.hybrid_qa.answering.display import printable
from hf_l2i.hybrid_qa.calculator.labels import column_label
from hf_l2i.hybrid_qa.calculator.naming import reference_to
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.reports import Report
from hf_l2i.hybrid_qa.document.statements import statement_kind
from hf_l2i.hybrid_qa.language.expressions import substitute
from hf_l2i.hybrid_qa.language.printing import print_expression
from hf_l2i.hybrid_qa.relations.flow import flow_of
from hf_l2i.readers.documents import read_document

_LONGEST_TITLE, _LONGEST_LABEL, _MOST_PERIODS = 60, 60, 4

logger = logging.getLogger(__name__)


def tables(arguments: Namespace) -> None:
    which = {"sheet": arguments.sheet, "table": arguments.which_table}
    source = read_document(arguments.table, decimal=arguments.decimal, **which)
    document = source.document
    if isinstance(document, Report):
        summaries = [_summary(part, document.statements.get(part.number, "")) for part in document.parts]
    else:
        summaries = [_summary(document, statement_kind(document.table, document.title))]
    is_chosen = any(choice is not None for choice in which.values())
    # A file with one table has nothing to choose from, so that table is shown whole.
    if isinstance(document, Document) and (is_chosen or not arguments.json):
        details = summaries[0] | {"cells": list(map(_cell, document.cells)), "formulas": _formulas(document)}
        print(json.dumps(details) if arguments.json else _shown(details, document))
    else:
        print("\n".join(map(json.dumps, summaries)) if arguments.json else _listed(summaries))
    for warning in source.warnings:
        logger.warning("Warning: %s", printable(warning))


def _summary(part: Document, statement: str) -> dict[str, Any]:
    scales = Counter(cell.scale for cell in part.cells)
    return {
        "number": part.number or 1,
        "title": part.title,
        "statement": statement,
        "periods": list(dict.fromkeys(cell.dates.label for cell in part.cells if cell.dates)),
        "unit": scales.most_common(1)[0][0] if scales else "",
        "rows": len({cell.row_index for cell in part.cells}),
        "columns": len({cell.column for cell in part.cells}),
    }


def _cell(cell: Fact) -> dict[str, Any]:
    place = {"id": cell.id, "section": cell.section, "row": cell.row_label, "column": cell.column_label}
    period = cell.dates.label if cell.dates else None
    return place | {"value": float(cell.value), "scale": cell.scale, "kind": cell.kind, "period": period}


def _formulas(document: Document) -> list[dict[str, str]]:
    found = []
    for cell in document.cells:
        for relation in flow_of(document).relations.get(cell, ()):
            formula = substitute(relation.formula, {part: reference_to(part, document) for part in relation.operands})
            sides = map(print_expression, (reference_to(cell, document), formula))
            found.append({"id": cell.id, "formula": " = ".join(sides)})
    return found


def _listed(summaries: list[dict[str, Any]]) -> str:
    rows = [["Table", "Title", "Statement", "Periods", "Unit", "Size"]]
    for own in summaries:
        size = f"{own['rows']} x {own['columns']}"
        title = _cut(own["title"], _LONGEST_TITLE)
        rows.append([str(own["number"]), title, own["statement"], _periods(own["periods"]), own["unit"], size])
    return _aligned(rows, left=len(rows[0]))


def _shown(details: dict[str, Any], document: Document) -> str:
    """The table as it was read: its rows under their sections, each with its unit, and then its formulas."""
    heading = f"Table {details['number']}: {details['title']}".rstrip(": ")
    blocks = [f"{printable(heading)}\nPeriods: {'; '.join(details['periods']) or 'none'}"]
    columns = sorted({cell.column for cell in document.cells if cell.column})
    rows: list[list[str]] = []
    headers, section = None, ""
    for row in (row for row in document.table.rows if document.cells_in_row(row.index)):
        cells = document.cells_in_row(row.index)
        if row.headers is not headers:
            headers = row.headers
            paths = [[cell.text for cell in headers[c] if cell.text in column_label(headers[c])] for c in columns]
            padded = [[""] * (max(map(len, paths)) - len(path)) + path for path in paths]
            rows += [["", *line, ""] for line in zip(*padded, strict=True)]
        if cells[0].section != section and (section := cells[0].section):
            rows.append([_cut(section, _LONGEST_LABEL), *[""] * (len(columns) + 1)])
        units = dict.fromkeys(" ".join(filter(None, (cell.kind, cell.scale))) for cell in cells)
        label = ("  " if section else "") + _cut(row.label, _LONGEST_LABEL)
        rows.append([label, *(row.cells[column].text for column in columns), "; ".join(filter(None, units))])
    blocks += [_aligned(rows, left=1)] if rows else []
    formulas = [printable(found["formula"]) for found in details["formulas"]]
    return "\n\n".join([*blocks, "\n".join(["Formulas:", *formulas]) if formulas else "No formulas were found."])


def _periods(labels: list[str]) -> str:
    more = len(labels) - _MOST_PERIODS
    return "; ".join(labels[:_MOST_PERIODS]) + (f"; {more} more" if more > 0 else "")


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."


def _aligned(rows: Sequence[Sequence[str]], left: int) -> str:
    """The first `left` columns are set to the left, and the others to the right."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        [cell.ljust(widths[i]) if i < left else cell.rjust(widths[i]) for i, cell in enumerate(row)] for row in rows
    )
    return "\n".join("  ".join(line).rstrip() for line in lines)
