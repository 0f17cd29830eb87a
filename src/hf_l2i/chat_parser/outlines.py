"""A table as a chat model sees it: its labels, periods, units and words."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile

from hf_l2i.hybrid_qa.calculator.label_names import column_label
from hf_l2i.hybrid_qa.calculator.spreadsheet import CannotTell, with_formulas
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.periods import parse_period
from hf_l2i.hybrid_qa.document.reports import AnyDocument, Report
from hf_l2i.hybrid_qa.document.tables import Cell, Row, is_missing

from .masking import Mask

_LONGEST_TEXT, _MOST_VALUES, _MOST_SWITCHES, _MOST_NOTES = 200, 40, 20, 8


class Outline:
    """`is_cut` says whether its last text left out any rows."""

    def __init__(self, part: Document, document: AnyDocument, mask: Mask) -> None:
        self._part, self._document, self._mask = part, document, mask
        self._unit, self.is_cut = _commonest(part.cells), False
        self._serials = _serial_numbers([row.label for row in part.table.rows])
        self._columns: dict[int, list[int]] = {}
        self._column_units: dict[tuple[int, int], str] = {}
        blocks: dict[int, list[Fact]] = {}
        for fact in part.cells:
            assert fact.row
            blocks.setdefault(id(fact.row.headers), []).append(fact)
        self._first_cells = {(key, fact.column): fact for key, own in blocks.items() for fact in reversed(own)}
        for key, own in blocks.items():
            self._columns[key] = sorted({fact.column or 0 for fact in own})
            for column in self._columns[key]:
                self._column_units[key, column] = _commonest([fact for fact in own if fact.column == column])

    def text(self, size: int, relevance: Callable[[Row], float]) -> str:
        """Within `size` characters. A table that is too long keeps its ends and its most relevant rows."""
        rows = self._part.table.rows
        whole = self._within(rows, size)
        self.is_cut = whole is None
        if whole is not None:
            return whole
        ranked = sorted(enumerate(rows), key=lambda own: (-relevance(own[1]), min(own[0], len(rows) - own[0])))
        count = max(0, min(len(rows), size // 8))
        while count := count * 9 // 10:
            kept = [row for _, row in sorted(ranked[:count], key=lambda own: own[0])]
            if (text := self._within(kept, size)) is not None:
                return text
        return ""

    def _within(self, rows: Sequence[Row], size: int) -> str | None:
        lines = []
        for line in self._lines(rows):
            lines.append(line)
            if (size := size - len(line) - 1) < 0:
                return None
        return "\n".join(lines)

    def _lines(self, rows: Sequence[Row]) -> Iterator[str]:
        part = self._part
        kind = self._document.statements.get(part.number) if isinstance(self._document, Report) else None
        name = f"Table {part.number}" if isinstance(self._document, Report) else "Table"
        title = f"{name}: {self._label(part.title)}" if part.title else name
        yield f"## {title}{_aside([f'primary statement: {kind}'] if kind else [])}"
        if notes := [self._label(note.text) for note in part.table.notes if note.text != part.title]:
            yield f"Above the rows: {' | '.join(notes[-_MOST_NOTES:])}"
        yield f"Unit: {self._unit}"
        if len(rows) < len(part.table.rows):
            yield "Only some rows are shown. The others can be named in the same way, and * takes them all."
            yield from self._values()
        headers, sections = None, tuple[Cell, ...]()
        for row in rows:
            if row.headers is not headers:
                yield f"Columns: {' | '.join(self._headers(row))}"
            if row.sections != sections:
                path = ": ".join(self._label(cell.text).rstrip(": ") for cell in row.sections)
                yield f"Section: {path or '(none)'}"
            headers, sections = row.headers, row.sections
            yield self._row(row)

    def _headers(self, row: Row) -> Iterator[str]:
        key = id(row.headers)
        for column, path in enumerate(row.headers[1:], 1):
            label, cell = column_label(path), self._first_cells.get((key, column))
            remarks = ["text"] if cell is None else []
            if cell and (unit := self._column_units[key, column]) != self._unit:
                remarks.append(unit)
            # The title may say what the header does not, such as that its year is only a quarter.
            if cell and cell.dates and 0 < cell.dates.months < 12 and _months(label) != cell.dates.months:
                remarks.append(self._label(cell.dates.label))
            if label or cell:
                yield f"c{column} {self._label(label) or '(no header)'}{_aside(remarks)}"

    def _row(self, row: Row) -> str:
        facts, key = self._part.cells_in_row(row.index), id(row.headers)
        columns = [fact.column or 0 for fact in facts]
        remarks = []
        if columns != self._columns.get(key):
            remarks.append(f"only {_ranges(columns)}" if columns else "no numbers")
        unusual: dict[str, list[int]] = {}
        for fact, column in zip(facts, columns, strict=True):
            # A dash has no unit of its own.
            if (fact.value or fact.scale == "percent") and _unit(fact) != self._column_units[key, column]:
                unusual.setdefault(_unit(fact), []).append(column)
        remarks += [unit if own == columns else f"{_ranges(own)} {unit}" for unit, own in unusual.items()]
        if negated := [fact.column or 0 for fact in facts if fact.negated]:
            remarks.append("shown negative" if negated == columns else f"{_ranges(negated)} shown negative")
        remarks += self._in_workbook(facts)
        words = (f"c{cell.column} {self._words(cell)}" for cell in row.cells[1:] if _has_words(cell, columns))
        label = row.label if row.label in self._serials else self._label(row.label) or "(no label)"
        return " | ".join([f"r{row.index} {label}{_aside(remarks)}", *words])

    def _in_workbook(self, facts: Sequence[Fact]) -> list[str]:
        """Where a row is, and which of its cells are formulas. A formula's text may hold figures, so it stays here."""
        placed = [fact for fact in facts if fact.address]
        if not placed or not (spreadsheet := with_formulas(self._document)):
            return []
        ends = dict.fromkeys(str(fact.address).rpartition("!")[2] for fact in (placed[0], placed[-1]))
        remarks = [f"at {':'.join(ends)}"]
        with suppress(CannotTell):
            formulas = spreadsheet.formulas()
            if computed := [fact.column or 0 for fact in placed if fact.address in formulas]:
                remarks.append("formula" if len(computed) == len(placed) else f"formula in {_ranges(computed)}")
        return remarks

    def _values(self) -> Iterator[str]:
        """What a `where` could select by, in the rows that are not shown too."""
        values: dict[int, dict[str, Cell]] = {}
        for row in self._part.table.rows:
            numbers = [fact.column or 0 for fact in self._part.cells_in_row(row.index)]
            for cell in (cell for cell in row.cells[1:] if _has_words(cell, numbers)):
                values.setdefault(cell.column, {})[cell.text] = cell
        for column, own in values.items():
            if len(own) <= _MOST_VALUES and 2 * len(own) < len(self._part.table.rows) and sum(map(len, own)) < 600:
                yield f"Texts in c{column}: {', '.join(map(self._words, own.values()))}"

    def _label(self, text: str) -> str:
        return _cut(self._mask.label(text))

    def _words(self, cell: Cell) -> str:
        return f'"{_cut(self._mask.cell(cell.text))}"'


def switches(document: AnyDocument, mask: Mask) -> list[str]:
    """A workbook's text cells that have a drop-down list."""
    if not (spreadsheet := with_formulas(document)):
        return []
    found = []
    # Only the sheets that were read, since the others may be hidden.
    for sheet in dict.fromkeys(cell.address.sheet for cell in document.cells if cell.address):
        texts = {place: cell.value for place, cell in spreadsheet.saved(sheet).items() if isinstance(cell.value, str)}
        for (before, label), (place, value) in zip([(None, ""), *texts.items()], texts.items(), strict=False):
            if choices := spreadsheet.choices(place):
                name = f" ({_cut(mask.label(label))})" if before and before.row == place.row else ""
                listed = ", ".join(f'"{_cut(mask.cell(choice))}"' for choice in choices[:_MOST_VALUES])
                cell = f"{mask.label(str(place).rpartition('!')[0])}!{str(place).rpartition('!')[2]}"
                found.append(f'Switch {cell}{name} is "{_cut(mask.cell(value))}", and takes {listed}')
    return found[:_MOST_SWITCHES]


def _has_words(cell: Cell, numbers: Sequence[int]) -> bool:
    """Not a mark or an error such as #REF!, nor a number that could not be read, which ends in " ?"."""
    if cell.column in numbers or cell.text.endswith(" ?") or (cell.text.startswith("#") and is_missing(cell.text)):
        return False
    return any(character.isalnum() for character in cell.text)


def _serial_numbers(labels: Sequence[str]) -> set[str]:
    """The labels that count 1, 2, 3 and so on, which name their rows and are no figures."""
    found: set[str] = set()
    for start in (place for place, label in enumerate(labels) if label == "1"):
        run = list(takewhile(lambda pair: pair[1] == str(pair[0]), enumerate(islice(labels, start, None), 1)))
        found.update(label for _, label in run if len(run) >= 3)
    return found


def _unit(fact: Fact) -> str:
    if fact.scale == "percent":
        return "%"
    scale = f"{fact.scale}s" if fact.scale else "units"
    return f"{scale}, {fact.kind}" if fact.kind in ("per share", "shares") else scale


def _commonest(facts: Sequence[Fact]) -> str:
    return Counter(map(_unit, facts)).most_common(1)[0][0] if facts else "units"


def _months(header: str) -> int | None:
    return period.months if (period := parse_period(header)) else None


def _ranges(columns: Sequence[int]) -> str:
    """As in "c1-c3 c5"."""
    starts = [column for column in columns if column - 1 not in columns]
    ends = [column for column in columns if column + 1 not in columns]
    return " ".join(
        f"c{start}" if start == end else f"c{start}-c{end}" for start, end in zip(starts, ends, strict=True)
    )


def _aside(remarks: Sequence[str]) -> str:
    return f" <{'; '.join(remarks)}>" if remarks else ""


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."
