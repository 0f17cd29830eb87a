"""Cells without a number, such as "n/a". The model cannot point at one, so it would take a neighbour instead."""

from ..document.facts import Fact
from ..document.listing import listed
from ..document.quantities import stated_scale
from ..document.tables import Row
from ..document.words import stems, years
from ..language.programs import GROUPS, Call, Op, walk
from .ranking import Prediction


def asked_for_gap(prediction: Prediction) -> str | None:
    """Why there is no answer, if the question names a column in which a row that it uses has no number."""
    encoding, outcome = prediction.query.encoding, prediction.outcome
    assert outcome
    used = [change.fact for change in outcome.changes if change.cause == "assumed"]
    used += [item for item in outcome.evidence if isinstance(item, Fact)]
    rows = {fact.row.index: fact.row for fact in used if fact.row}
    # Among many rows, a gap is left out of a sum or a comparison, with a warning.
    for row in rows.values() if len(rows) <= 2 and outcome.formula else ():
        numeric = {fact.column for fact in encoding.document.cells_in_row(row.index)}
        present = {_name(row, column) for column in numeric if column}
        taken = {fact.column for fact in used if fact.row_index == row.index}
        if all((name := _name(row, column or 0)) and name <= encoding.asked for column in taken) and len(taken) > 1:
            continue
        for cell in row.cells[1:]:
            name = _name(row, cell.column)
            is_figure = any(fact.column == cell.column for fact in encoding.document.cells)
            if cell.column not in numeric and name and name <= encoding.asked and name not in present and is_figure:
                place = f'"{row.label}, {row.headers[cell.column][-1].text}"'
                return f"The table has no number for {place}: the cell is {f'{cell.text!r}' if cell.text else 'empty'}."
    return None


def gaps_in_groups(prediction: Prediction) -> list[str]:
    assert prediction.program
    rows, gaps = prediction.query.encoding.document.table.rows, []
    for group in (node for node in walk(prediction.program.answer) if isinstance(node, Call) and node.op in GROUPS):
        anchor = group.arguments[0]
        assert isinstance(anchor, Fact) and anchor.row and anchor.column
        cells = anchor.row.cells[1:] if group.op == Op.ROW else [row.cells[anchor.column] for row in rows]
        known = {fact.id for fact in prediction.query.encoding.document.cells}
        gaps += [f'"{cell.text}" (row {cell.row + 1})' for cell in cells if cell.text and cell.id not in known]
    return [f"The answer leaves out what is not a number: {listed(gaps)}."] * bool(gaps)


def _name(row: Row, column: int) -> frozenset[str]:
    """The words by which a question would name a column: its year, or else its innermost header."""
    headers = [cell.text for cell in row.headers[column] if years(cell.text) or not stated_scale(cell.text)]
    dated = [str(year) for header in headers[-1:] for year in years(header)]
    return frozenset(dated) or stems(" ".join(headers[-1:]))
