"""A table with more cells, whose relations are given and not searched for again."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..document.documents import Document
from ..document.facts import Fact
from ..document.tables import Row
from ..relations.flow import Flow, flow_of
from ..relations.relation import Relation


class GrownTable(Document):
    """Its old facts stay equal to the original's, so a program that is bound to one runs on the other."""

    def __init__(
        self, original: Document, rows: Sequence[Row], new_cells: Sequence[Fact], relations: Iterable[Relation]
    ) -> None:
        vars(self).update({name: value for name, value in vars(original).items() if name != "vocabulary"})
        by_index, places = {row.index: row for row in rows}, {row.index: place for place, row in enumerate(rows)}
        cells = [replace(cell, row=by_index[cell.row_index or 0]) for cell in (*original.cells, *new_cells)]
        cells.sort(key=lambda cell: places[cell.row_index or 0])
        self._hold(replace(original.table, rows=tuple(rows)), tuple(cells), original.sentences)
        self.derived[f"{flow_of.__module__}.{flow_of.__qualname__}"] = _GivenFlow(relations)
        self.grid = _grid(original.grid, rows)


class _GivenFlow(Flow):
    def __init__(self, relations: Iterable[Relation]) -> None:
        super().__init__(())
        for relation in relations:
            self.relations.setdefault(relation.result, []).append(relation)
            for operand in relation.operands:
                self._users[operand].append(relation.result)


def relations_in(table: Document) -> list[Relation]:
    return [relation for own in flow_of(table).relations.values() for relation in own]


def _grid(old: Sequence[Sequence[str]], rows: Sequence[Row]) -> list[list[str]]:
    width = max(len(row.cells) for row in rows)
    height = max(len(old), *(row.index + 1 for row in rows))
    grid = [[*line, *[""] * (width - len(line))] for line in (*old, *[()] * (height - len(old)))]
    for row in rows:
        for cell in (*row.cells, *row.headers[-1][-1:]):
            grid[cell.row][cell.column] = grid[cell.row][cell.column] or cell.text
    return grid
