"""Adds the period after the last, as a copy of it with the same formulas."""

from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

from ..document.documents import Document
from ..document.facts import Fact
from ..document.fiscal_years import fiscal_years_of
from ..document.periods import Period, parse_period
from ..document.quantities import plain
from ..document.reports import AnyDocument, Report
from ..document.tables import Cell, Row
from ..language.expressions import substitute
from ..language.programs import ProgramError
from ..relations.flow import flow_of
from ..relations.relation import Relation
from .arithmetic import evaluate
from .derived_periods import months_until
from .grown_tables import GrownTable, relations_in


def with_period(document: AnyDocument, name: str) -> list[Document]:
    """Each table that ends with the period before, with the new one. In a tagged filing, those are its statements."""
    wanted = parse_period(name)
    if not wanted or not wanted.months or wanted.basis in ("YTD", "TTM"):
        raise ProgramError(f'"{name}" is no period; name one such as 2025, Q1 2026 or Aug')
    statements = document.statements if isinstance(document, Report) else {}
    tables = [part for part in document.parts if part.number in statements]
    if not any(cell.tag for table in tables for cell in table.cells):
        tables += [part for part in document.parts if part.number not in statements]
    grown, lasts = [], []
    for table in tables:
        year_end = fiscal_years_of(document).end or _year_end(table, wanted)
        if columns := _columns_in_time(table, wanted, year_end):
            lasts.append(table.cells_in_column(columns[-1][1])[0].column_label)
            if _is_next(wanted, columns, year_end):
                grown.append(_projected(table, name, wanted, [column for _, column in columns]))
    if not grown:
        last = f'the last is "{lasts[0]}"' if lasts else "no table has one column for each period of that length"
        raise ProgramError(f"only the period after the last can be projected, and {last}")
    return grown


def _year_end(table: Document, wanted: Period) -> int:
    """Dates that all close the same month are the ends of years."""
    months = {cell.dates.closing_month for cell in table.cells if cell.dates and cell.dates.month}
    return (months.pop() if wanted.is_year and len(months) == 1 else None) or 12


def _columns_in_time(table: Document, wanted: Period, year_end: int) -> list[tuple[int, int]]:
    """The ends and the columns of the periods that are as long as the wanted one, or are balances, earliest first."""
    ends: dict[int, set[int]] = defaultdict(set)
    for cell in table.cells:
        is_alike = cell.dates and cell.dates.months in (0, wanted.months) and not cell.in_derived_column
        if cell.dates and is_alike and cell.scale != "percent" and (end := months_until(cell.dates, year_end)):
            ends[cell.column or 0].add(end)
    # An opening balance is dated before its column, and periods that run down the rows give one column many ends.
    columns = [(max(own), column) for column, own in sorted(ends.items()) if len(own) <= 2]
    if all(end <= 12 for end, _ in columns):
        return columns
    columns.sort()
    return [] if columns[1:] and columns[-1][0] == columns[-2][0] else columns


def _is_next(wanted: Period, columns: list[tuple[int, int]], year_end: int) -> bool:
    end, last = months_until(wanted, year_end), columns[-1][0]
    if end is None or any(end == own for own, _ in columns):
        return False
    has_years = wanted.months == 12 or (wanted.named_year and last > 12)
    return end - last == wanted.months if has_years else (end - last) % 12 == wanted.months


def _projected(table: Document, name: str, dates: Period, columns: list[int]) -> Document:
    last, column = columns[-1], max(len(row.cells) for row in table.table.rows)
    sources = table.cells_in_column(last)
    # A formula that reads the period before, as a growth or an opening balance does, now reads the last one.
    by_row = {cell.row_index: cell for cell in sources}
    before = table.cells_in_column(columns[-2]) if columns[1:] else []
    moved_on = {cell: by_row[cell.row_index] for cell in before if cell.row_index in by_row}
    known = {*sources, *moved_on}
    carried = {r.result: r for r in relations_in(table) if r.result.column == last and not r.across}
    carried = {cell: relation for cell, relation in carried.items() if known.issuperset(relation.operands)}
    values = _values(table, sources, carried, moved_on)

    texts = {cell.row_index: cell.text if values[cell] == cell.value else plain(values[cell]) for cell in sources}
    rows = _with_column(table, name, last, texts)
    new = {
        cell: replace(
            cell,
            id=f"{cell.id.rpartition('c')[0]}c{column}",
            text=texts[cell.row_index],
            value=values[cell],
            period=dates.named_year,
            row=rows[cell.row_index or 0],
            column=column,
            dates=dates,
            tag=None,
            address=None,
        )
        for cell in sources
    }
    relations = [_moved(relation, new | moved_on) for relation in carried.values()]
    return GrownTable(table, list(rows.values()), list(new.values()), [*relations_in(table), *relations])


def _with_column(table: Document, name: str, last: int, texts: dict[int | None, str]) -> dict[int, Row]:
    headers: dict[int, tuple[tuple[Cell, ...], ...]] = {}
    rows = {}
    for row in table.table.rows:
        column, above = len(row.cells), row.headers[last]
        own = headers.setdefault(id(row.headers), (*row.headers, (Cell(above[-1].row if above else 0, column, name),)))
        cell = Cell(row.index, column, texts.get(row.index, ""), row.cells[last].quantity)
        rows[row.index] = replace(row, cells=(*row.cells, cell), headers=own)
    return rows


def _values(
    table: Document, sources: list[Fact], carried: dict[Fact, Relation], moved_on: dict[Fact, Fact]
) -> dict[Fact, Decimal]:
    """The last period's, except where a formula now has other operands."""
    values = {cell: cell.value for cell in sources}

    def value_of(cell: Fact) -> Decimal:
        return moved_on[cell].value if cell in moved_on else values[cell]

    for cell in flow_of(table).in_order(sources):
        if cell in carried and any(value_of(part) != part.value for part in carried[cell].operands):
            values[cell] = evaluate(carried[cell].formula, value_of)
    return values


def _moved(relation: Relation, cells: dict[Fact, Fact]) -> Relation:
    formula = substitute(relation.formula, dict(cells.items()))
    operands = tuple(cells[part] for part in relation.operands)
    return replace(relation, result=cells[relation.result], formula=formula, operands=operands)
