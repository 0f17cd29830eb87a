"""Makes a document's tables of the grids that a reader found: joins them, and gives each its unit, title and number."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from hf_l2i.hybrid_qa.document.cells import EMPTY, Grid, RawTable, filled_texts, text_cell

from .joining import Part, continuation
from .lines import Kind, Line, kind_of, with_kinds
from .numbering import NumberedTables
from .period_lines import with_period_line
from .titles import title_of
from .unit_lines import general_unit, own_units, scales, unit_above, unit_in, unit_under_title, with_unit

_LINES_ABOVE = 16
# Of the rows that were added to a table, only the last are compared with its next part.
_ROWS_COMPARED = 100


@dataclass
class Found:
    """A grid where a reader found it.

    Attributes:
        above: The lines back to the table before it, the nearest first. They can be gone through more than once.
        unit_rows: Lines just above it that name a scale. Each becomes a first row, so they count in its cells' ids.
        caption: A title that is marked as such, which is one of `rows` too.
        is_late: Whether it is numbered after the others, as a kind of table that was not always recognised.
        is_parted: Whether a table that is left out stands between it and the one before.
    """

    rows: Grid
    above: Iterable[Line] = ()
    unit_rows: list[str] = field(default_factory=list)
    caption: str = ""
    is_late: bool = False
    is_parted: bool = False


@dataclass(eq=False)
class _Table:
    """`stated` has the units that its rows state, and `unit` is one from elsewhere. Later parts are `added`."""

    rows: Grid
    title: str = ""
    unit: str = ""
    stated: list[str] = field(default_factory=list)
    above: list[tuple[Line, Kind]] = field(default_factory=list)
    added: Grid = field(default_factory=list)
    end: Part | None = None

    @cached_property
    def part(self) -> Part:
        return Part(self.rows)

    def finished(self, number: int) -> RawTable:
        rows = self.part.tidied + self.added if self.added else self.rows
        rows = with_period_line(rows, self.above)
        return RawTable(with_unit(rows, self.unit) if self.unit else rows, title=self.title, number=number)


def is_page_foot(rows: Grid) -> bool:
    """Whether a table only lays out a page's number beside its running foot."""
    filled = list(islice(filter(None, map(filled_texts, rows)), 2))
    return len(filled) == 1 and kind_of(Line(" ".join(dict.fromkeys(filled[0])))) is Kind.PAGE_NUMBER


def assemble(found: list[Found]) -> NumberedTables:
    """`found` is in the document's order."""
    gaps = with_kinds([_nearest(one.above) for one in found])
    general = _GeneralUnits(found)
    tables: list[_Table] = []
    before: _Table | None = None
    for index, (one, gap) in enumerate(zip(found, gaps, strict=True)):
        if not any(one.rows) or is_page_foot(one.rows):
            tables.append(_Table([[text_cell(line)] for line in one.unit_rows] + one.rows))
            continue
        table = _read(one, gap)
        if before is None or one.is_parted or len(gap) == _LINES_ABOVE:
            table.title = one.caption or title_of(one.rows, gap)
        elif _extend(before, table, one.caption):
            tables.append(before)
            continue
        else:
            _inherit(before, table, one)
        if not (table.stated or table.unit) and table.part.has_money:
            table.unit = general.above(index)
        tables.append(before := table)
    numbered = NumberedTables()
    numbered.early = sum(not one.is_late for one in found)
    finished: dict[_Table, RawTable] = {}
    for _, table in sorted(zip(found, tables, strict=True), key=lambda pair: pair[0].is_late):
        if table not in finished:
            finished[table] = table.finished(len(numbered) + 1)
        numbered.append(finished[table])
    return numbered


def _nearest(above: Iterable[Line]) -> list[Line]:
    """Nothing beyond the second paragraph bears on a table."""
    lines, paragraphs = [], 0
    for line in islice(above, _LINES_ABOVE):
        lines.append(line)
        if (paragraphs := paragraphs + (kind_of(line) is Kind.PROSE)) == 2:
            break
    return lines


def _read(found: Found, gap: list[tuple[Line, Kind]]) -> _Table:
    units = [line if len(found.unit_rows) > 1 else unit_under_title(gap) or line for line in found.unit_rows]
    units = [unit if unit_in(unit) else "" for unit in units]
    rows = [[text_cell(unit) if unit else EMPTY] for unit in units] + found.rows
    stated = [unit for unit in units if unit] or own_units(found.rows)
    return _Table(rows, unit="" if stated else unit_above(gap), stated=stated, above=gap)


def _extend(table: _Table, next_: _Table, caption: str) -> bool:
    """Adds the next table to this one, if it is its continuation."""
    between = [(Line(caption, True), Kind.HEADING), *next_.above] if caption else next_.above
    added = continuation(table.end or table.part, next_.part, table.title, table.above, between)
    if added is None or not scales([next_.unit, *next_.stated]) <= scales([table.unit, *table.stated]):
        return False
    table.added += added
    table.end = Part(table.part.tidied + table.added[-_ROWS_COMPARED:], is_tidied=True)
    return True


def _inherit(before: _Table, table: _Table, found: Found) -> None:
    """One introduction may serve several tables, such as one for each year. They share its title and its unit."""
    is_sibling = all(kind not in (Kind.HEADING, Kind.PROSE) for _, kind in table.above)
    table.title = found.caption or title_of(found.rows, table.above, before.title if is_sibling else "")
    if table.stated or table.unit or found.caption or not (is_sibling or table.title == before.title != ""):
        return
    own, other = table.part, before.part
    if own.has_money:
        is_alike = other.has_money or own.has_columns_like(other)
    else:
        is_alike = not other.has_money and own.has_columns_like(other)
        is_alike = is_alike and (_is_on_next_page(table) or own.repeats_labels(other))
    if is_alike:
        # A unit in a column's header is that column's alone.
        lines = [text for text in before.stated if _is_for_whole_table(text, before.rows)]
        table.unit = before.unit or " ".join(map(unit_in, lines))


def _is_on_next_page(table: _Table) -> bool:
    return any(kind in (Kind.PAGE_END, Kind.PAGE_NUMBER) for _, kind in table.above)


def _is_for_whole_table(text: str, rows: Grid) -> bool:
    row = next(row for row in rows if text in filled_texts(row))
    return not any(cell.is_amount for cell in row) and (row[0].text == text or set(filled_texts(row)) == {text})


class _GeneralUnits:
    """Each stretch of text is searched once, and only when a table under it has no unit."""

    def __init__(self, found: list[Found]) -> None:
        self._found = found
        self._searched, self._unit = -1, ""

    def above(self, index: int) -> str:
        """Tables are asked about in order."""
        units = (general_unit(self._found[place].above) for place in range(index, self._searched, -1))
        self._unit = next((unit for unit in units if unit is not None), self._unit)
        self._searched = index
        return self._unit
