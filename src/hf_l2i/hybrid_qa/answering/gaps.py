"""Cells without a number, such as "n/a". The model cannot point at one, so it would take a neighbour instead."""

from ..calculator.executor import Outcome
from ..document.facts import Fact
from ..document.listing import listed
from ..document.quantities import stated_scale
from ..document.reports import AnyDocument
from ..document.tables import Row
from ..document.words import stems, years
from ..language.expressions import Op, facts_in, is_call, walk
from ..language.programs import Program
from .ranking import Question


def asked_for_gap(question: Question, outcome: Outcome) -> str | None:
    """Why there is no answer, if the question names a column in which a row that it uses has no number."""
    asked = question.stems
    used = [change.fact for change in outcome.changes if change.cause == "assumed"]
    used += [item for item in outcome.evidence if isinstance(item, Fact)]
    rows = {(fact.table, fact.row.index): (fact.row, question.document.part_of(fact)) for fact in used if fact.row}
    # Among many rows, a gap is left out of a sum or a comparison, with a warning.
    for row, document in rows.values() if len(rows) <= 2 and outcome.working else ():
        numeric = {fact.column for fact in document.cells_in_row(row.index)}
        present = {_name(row, column) for column in numeric if column}
        taken = {fact.column for fact in used if fact.row is row}
        if all((name := _name(row, column or 0)) and name <= asked for column in taken) and len(taken) > 1:
            continue
        for cell in row.cells[1:]:
            name, is_figure = _name(row, cell.column), bool(document.cells_in_column(cell.column))
            if cell.column not in numeric and name and name <= asked and name not in present and is_figure:
                place = f'"{row.label}, {row.headers[cell.column][-1].text}"'
                return f"The table has no number for {place}: the cell is {f'{cell.text!r}' if cell.text else 'empty'}."
    return None


def gaps_in_groups(program: Program, document: AnyDocument) -> list[str]:
    gaps = []
    for group in (facts_in(node) for node in walk(program.answer) if is_call(node, Op.CELLS)):
        first = group[0]
        if first.row and first.column:
            is_row = len(group) > 1 and all(fact.row is first.row for fact in group)
            rows = document.part_of(first).table.rows
            cells = first.row.cells[1:] if is_row else [row.cells[first.column] for row in rows]
            gaps += [f'"{cell.text}" (row {cell.row + 1})' for cell in cells if cell.text and not cell.quantity]
    return [f"The answer leaves out what is not a number: {listed(gaps)}."] if gaps else []


def _name(row: Row, column: int) -> frozenset[str]:
    """The words by which a question would name a column: its year, or else its innermost header."""
    headers = [cell.text for cell in row.headers[column] if years(cell.text) or not stated_scale(cell.text)]
    dated = [str(year) for header in headers[-1:] for year in years(header)]
    return frozenset(dated) or stems(" ".join(headers[-1:]))
