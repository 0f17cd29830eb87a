"""Lays out one sheet: the answers, the assumptions and the figures down it, and the cases across."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from graphlib import CycleError, TopologicalSorter

from hf_l2i.hybrid_qa.calculator.executor import Outcome
from hf_l2i.hybrid_qa.calculator.naming import reference_to
from hf_l2i.hybrid_qa.calculator.sheet_cells import TextCell
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.language.expressions import Node

from ..running import Runner
from ..tables import NO_ANSWER, places_of
from .assumptions import stated_numbers, unit_name
from .cells import Cell, Sheet, Style, address, number_format, stored
from .columns import BASE, REPORTED, Column
from .formulas import NotLive, cells_in, reading
from .runs import Run, copies_among, facts_needed, operands_of

MAX_CELLS = 250_000
FIRST_ANSWER = 2
NOT_LIVE = "Some cells have no formula that can follow an edit. They show #N/A once an input is edited."
_LEGEND = "Edit the yellow cells, which are the inputs. A blue cell is one that its case changes."
_LONGEST_FORMULA = 8000
_MOST_PLACES = 6


class Layout:
    """`base` has the outputs' own changes, if any. They get a column between the unchanged figures and the cases."""

    def __init__(self, title: str, names: Sequence[str], base: Run, cases: Sequence[Run], runner: Runner) -> None:
        self.sheet = Sheet(title)
        self._names, self._runner, document = names, runner, runner.source.document
        unchanged = [replace(program, changes=(), recompute=True) for program in base.programs]
        self._runs = [Run.of(base.name, unchanged, runner), *cases]
        # Holds alone leave the base as it is, whatever the inputs are.
        moves = any(change.moves for change in base.changes.values())
        if moves or base.switches or stated_numbers(base.programs[0], document):
            self._runs.insert(1, replace(base, name=f"{base.name}, as assumed"))
        self.first_case = BASE + len(self._runs) - len(cases)
        self._case_columns = range(self.first_case, self.first_case + len(cases))
        facts = facts_needed(self._runs, document)
        if (size := (len(facts) + len(names)) * 2 * len(self._runs)) > MAX_CELLS:
            raise ValueError(f"The sheet would have {size:,} cells, past the limit of {MAX_CELLS:,}; give fewer cases.")
        self._stated = [stated_numbers(run.leading[0], document) if run.leading else {} for run in self._runs]
        keys = dict.fromkeys(key for own in self._stated for key in own)
        top = FIRST_ANSWER + len(names) + 2
        self._number_rows = {key: top + index for index, key in enumerate(keys)}
        top += len(keys) + 2 if keys else 0
        self._rows = {fact: top + index for index, fact in enumerate(facts)}
        self._copies = copies_among(facts, document)
        self._frozen: list[tuple[int, int]] = []
        self._fill()

    def _fill(self) -> None:
        self._labels()
        for index, run in enumerate(self._runs, BASE):
            self.sheet.cells[1, index] = Cell(run.name, style="heading")
            if run.leading or index == BASE:
                self._column(Column(index, run, self._runner, self._rows, self._copies, self._numbers(index)))
            else:
                self.sheet.cells |= {(row, index): Cell(NO_ANSWER) for row in self._answer_rows}
        for index, row in enumerate(self._answer_rows):
            outcomes = [run.outcomes[index] for run in self._runs if run.outcomes]
            scale = next((outcome.scale for outcome in outcomes if outcome), "")
            self._finish_row(row, scale, places_of(outcome.answer for outcome in outcomes if outcome))
        for fact, row in self._rows.items():
            places = max(_places(fact.value), places_of(run.value(fact) for run in self._runs))
            self._finish_row(row, fact.scale, places)
        self._guard()
        self.sheet.notes += [_LEGEND, NOT_LIVE] if self._frozen else [_LEGEND]

    @property
    def _answer_rows(self) -> range:
        return range(FIRST_ANSWER, FIRST_ANSWER + len(self._names))

    def _labels(self) -> None:
        cells, document = self.sheet.cells, self._runner.source.document
        for column, heading in enumerate(("Answers", "Unit", "As reported"), 1):
            cells[1, column] = Cell(heading, style="heading")
        for column, run in zip(self._case_columns, self._runs[self.first_case - BASE :], strict=True):
            heading = f"{run.name} vs base" if len(self._case_columns) > 1 else "Difference"
            cells[1, column + len(self._case_columns)] = Cell(heading, style="heading")
        cells |= {
            (row, 1): Cell(name, style="answer") for row, name in zip(self._answer_rows, self._names, strict=True)
        }
        for heading, rows in (("Assumptions", self._number_rows.values()), ("Figures", self._rows.values())):
            if rows:
                cells[min(rows) - 1, 1] = Cell(heading, style="heading")
        for (label, unit, _), row in self._number_rows.items():
            cells[row, 1], cells[row, 2] = Cell(label), Cell(unit, style="faint")
        for fact, row in self._rows.items():
            name = reference_to(fact, document).text
            cells[row, 1] = Cell(f"{fact.place} ({fact.id})" if name == fact.id != fact.place else name)
            cells[row, REPORTED] = Cell(
                fact.text if isinstance(fact, TextCell) else stored(fact.value, fact.scale), style="faint"
            )

    def _numbers(self, column: int) -> dict[int, Node]:
        """Write a case's stated numbers. One that all cases share is an input only in the base."""
        base, numbers = self.first_case - 1, {}
        for key, number in self._stated[column - BASE].items():
            row, shown = self._number_rows[key], number_format(max(1, _places(number.value)), number.scale)
            value = stored(number.value, number.scale)
            if column > base and key in self._stated[base - BASE]:
                self.sheet.cells[row, column] = Cell(value, address(row, base), number_format=shown)
            else:
                self.sheet.cells[row, column] = Cell(value, None, "input", shown)
            numbers[id(number.value)] = reading(row, column, number.scale)
        return numbers

    def _column(self, column: Column) -> None:
        run = column.run
        for fact, row in self._rows.items():
            if isinstance(fact, TextCell):
                self.sheet.cells[row, column.index] = _switch(fact, run, row, column.index)
                continue
            is_assumed = fact in run.assumed
            value = stored(run.value(fact), fact.scale)
            self._put(row, column.index, value, partial(self._line, column, fact), "assumed" if is_assumed else "plain")
        self._break_loops(column.index)
        for row, program, outcome in zip(self._answer_rows, run.programs, run.outcomes, strict=True):
            if outcome is None:
                self.sheet.cells[row, column.index] = Cell(NO_ANSWER)
            else:
                self._put(row, column.index, _value(outcome), partial(column.answer, program, outcome), "answer")

    def _line(self, column: Column, fact: Fact) -> str | None:
        if formula := column.line(fact):
            return formula
        changes = (run.changes[fact] for run in self._runs if fact in run.changes)
        workings = [change.working for change in changes if change.cause == "recomputed"]
        if workings and not operands_of(workings):
            raise NotLive  # It follows other cells, so it is no input, but its formula is not known.
        return None

    def _put(self, row: int, column: int, value: Decimal | str, write: Callable[[], str | None], style: Style) -> None:
        try:
            formula = write()
            if formula and len(formula) > _LONGEST_FORMULA:
                raise NotLive
            self.sheet.cells[row, column] = Cell(value, formula, style if formula else "input")
        except NotLive:
            self.sheet.cells[row, column] = Cell(value, None, style)
            self._frozen.append((row, column))
        except ZeroDivisionError:
            self.sheet.cells[row, column] = Cell(NO_ANSWER)

    def _break_loops(self, column: int) -> None:
        """A change may read a total that it goes on to move, which a spreadsheet would call a circular reference."""
        places = {address(row, column): (row, column) for row in self._rows.values()}
        reads = {name: cells_in(self.sheet.cells[place].formula or "") for name, place in places.items()}
        while True:
            try:
                return TopologicalSorter(reads).prepare()
            except CycleError as error:
                for name in set(error.args[1]):
                    del reads[name]
                    self.sheet.cells[places[name]] = replace(self.sheet.cells[places[name]], formula=None)
                    self._frozen.append(places[name])

    def _finish_row(self, row: int, scale: str, places: int) -> None:
        """Its unit, its differences and its number format."""
        cells, base = self.sheet.cells, self.first_case - 1
        cells[row, 2] = Cell(unit_name(scale), style="faint")
        for column in range(REPORTED, self._case_columns.stop):
            if (row, column) in cells:
                cells[row, column] = replace(cells[row, column], number_format=number_format(places, scale))
        for column in self._case_columns:
            new, old = cells.get((row, column), Cell(None)), cells[row, base]
            if isinstance(new.value, Decimal) and isinstance(old.value, Decimal):
                cells[row, column + len(self._case_columns)] = Cell(
                    new.value - old.value,
                    f"{address(row, column)}-{address(row, base)}",
                    "answer" if row in self._answer_rows else "plain",
                    number_format(places, scale, signed=True),
                )

    def _guard(self) -> None:
        """Make the cells without a live formula fail once an input is edited, so that none is silently out of date.

        Hidden columns say whether each input was edited, what it was, and each such cell's value.
        """
        if not self._frozen:
            return
        cells = self.sheet.cells
        edited, written, kept = (max(column for _, column in cells) + offset for offset in (2, 3, 4))
        self.sheet.hidden_columns = edited, written, kept
        inputs = [(place, cell) for place, cell in cells.items() if cell.style == "input"]
        for row, (place, cell) in enumerate(inputs, 1):
            cells[row, edited] = Cell(Decimal(0), f"IF({address(*place)}={address(row, written)},0,1)")
            cells[row, written] = Cell(cell.value)
        edits = f"SUM({address(1, edited)}:{address(len(inputs), edited)})"
        for row, place in enumerate(self._frozen if inputs else (), 1):
            cells[row, kept] = Cell(cells[place].value)
            cells[place] = replace(cells[place], formula=f"IF({edits}=0,{address(row, kept)},NA())")


def _switch(cell: TextCell, run: Run, row: int, column: int) -> Cell:
    if column == BASE or cell in run.switches:
        return Cell(run.switches.get(cell, cell.text), style="input")
    return Cell(cell.text, address(row, BASE))


def _value(outcome: Outcome) -> Decimal | str:
    if isinstance(outcome.answer, tuple):
        return "; ".join(outcome.answer) or "none of them"
    return stored(outcome.answer if outcome.unrounded is None else outcome.unrounded, outcome.scale)


def _places(value: Decimal) -> int:
    places = max(0, -int(value.as_tuple().exponent))
    return places if places <= _MOST_PLACES else 2
