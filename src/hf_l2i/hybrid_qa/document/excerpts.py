"""A few of a report's tables and paragraphs as one document, for a model that reads one table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from .documents import Document
from .facts import Fact
from .reports import Report
from .tables import Cell, Row, Table


class Excerpt(Document):
    """The tables stand one under another, so their cells have new places.

    Attributes:
        original_facts: The report's fact for each of this one's cells.
        original_cells: The id in the report of each cell here, labels and headers too.
    """

    def __init__(self, report: Report, parts: Sequence[Document], paragraphs: Sequence[int]) -> None:
        self.original_facts: dict[Fact, Fact] = {}
        self.original_cells: dict[str, str] = {}
        rows: list[Row] = []
        notes: list[Cell] = []
        grid: list[Sequence[str]] = []
        width = max(len(row.cells) for part in parts for row in part.table.rows)
        for part in parts:
            own_rows, own_notes = self._moved(part, len(grid), width)
            rows, notes = rows + own_rows, own_notes + notes
            grid += [[*line, *[""] * (width - len(line))] for line in part.grid]
        self.grid, self.number, self.title = grid, 0, ""
        self.paragraphs = report.paragraphs if paragraphs else ()
        sentences = tuple(sentence for index in sorted(paragraphs) for sentence in report.sentences_in(index))
        self._hold(Table(tuple(rows), tuple(notes)), tuple(self.original_facts), sentences)

    def _moved(self, part: Document, top: int, width: int) -> tuple[list[Row], list[Cell]]:
        @cache
        def moved(cell: Cell) -> Cell:
            copy = replace(cell, row=cell.row + top)
            self.original_cells[copy.id] = f"t{part.number}{cell.id}"
            return copy

        rows = []
        headers: dict[int, tuple[tuple[Cell, ...], ...]] = {}
        for row in part.table.rows:
            index, padding = row.index + top, range(len(row.cells), width)
            if id(row.headers) not in headers:
                headers[id(row.headers)] = (*(tuple(map(moved, path)) for path in row.headers), *(() for _ in padding))
            cells = (*map(moved, row.cells), *(Cell(index, column, "") for column in padding))
            sections = tuple(map(moved, row.sections))
            rows.append(replace(row, index=index, cells=cells, sections=sections, headers=headers[id(row.headers)]))
            for fact in part.cells_in_row(row.index):
                self.original_facts[replace(fact, id=f"r{index}c{fact.column}", row=rows[-1], table=0)] = fact
        return rows, list(map(moved, part.table.notes))
