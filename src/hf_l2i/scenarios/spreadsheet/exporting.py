"""Writes a comparison, or the results of questions and programs, as a workbook."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from hf_l2i.hybrid_qa.document.sources import Source

from ..plans import BASE
from ..program_texts import split_at_if
from ..running import Case, Runner
from ..tables import Fields, grouped_warnings, readings
from .cells import Cell, Sheet, address
from .layout import FIRST_ANSWER, NOT_LIVE, Layout
from .runs import Run
from .saving import save

MAX_CASES, MAX_SHEETS = 1000, 200

logger = logging.getLogger(__name__)


def check_size(cases: int = 0, sheets: int = 0) -> None:
    if cases > MAX_CASES:
        raise ValueError(f"A workbook takes at most {MAX_CASES:,} cases, not {cases:,}.")
    if sheets > MAX_SHEETS:
        raise ValueError(f"A workbook takes at most {MAX_SHEETS} questions or programs, not {sheets:,}.")


def write_comparison(path: Path, comparison: Fields, base: Case, cases: Sequence[Case], runner: Runner) -> None:
    """Outputs share a sheet, unless they have different changes of their own."""
    check_size(cases=len(cases))
    groups = defaultdict(list)
    for index in range(len(base.programs)):
        programs = (case.programs[index].program for case in (base, *cases) if case.programs)
        groups[tuple((program.changes, program.recompute) for program in programs)].append(index)
    notes = [f"Read as ({name}): {text}" for name, text in readings(comparison)] + grouped_warnings(comparison)
    sheets = []
    for number, indices in enumerate(groups.values(), 1):
        names = [comparison["outputs"][index]["name"] for index in indices]
        programs_of = {c.name: [c.programs[i].program for i in indices if c.programs] for c in (base, *cases)}
        grown = runner.grown(program for own in programs_of.values() for program in own)
        runs = [Run.of(case.name, programs_of[case.name], grown) for case in (base, *cases)]
        layout = _laid_out("Scenarios" if number == 1 else f"Scenarios {number}", names, runs, grown, notes)
        if len(comparison["sweeps"]) == 2:
            sheets.append(Sheet(f"Grid of {layout.sheet.title}", dict(_grids(layout, names, *comparison["sweeps"]))))
        sheets.append(layout.sheet)
    _save(path, sheets)


def write_results(path: Path, results: Sequence[tuple[str, Fields]], source: Source) -> None:
    """A sheet for each question or program, with its result."""
    runner, sheets = Runner(source), []
    for number, (line, result) in enumerate(results, 1):
        title = f"Answer {number}" if len(results) > 1 else "Answer"
        notes = [line, *(f"Warning: {warning}" for warning in result["warnings"])]
        if result["answer"] is None:
            sheets.append(Sheet(title, {(1, 1): Cell("No answer", style="heading")}, notes))
            continue
        program = runner.bind(result["program"], "the program").program
        grown, unchanged = runner.grown([program]), replace(program, changes=(), recompute=True)
        runs = [Run.of(BASE, [unchanged], grown)]
        runs += [Run.of("Scenario", [program], grown)] if program.changes else []
        notes.insert(1, f"Read as: {result['program']}")
        sheets.append(_laid_out(title, [split_at_if(result["program"])[0]], runs, grown, notes).sheet)
    _save(path, sheets)


def _laid_out(title: str, names: Sequence[str], runs: Sequence[Run], runner: Runner, notes: Sequence[str]) -> Layout:
    layout = Layout(title, names, runs[0], runs[1:], runner)
    layout.sheet.notes += notes
    return layout


def _save(path: Path, sheets: Sequence[Sheet]) -> None:
    save(path, sheets)
    if any(NOT_LIVE in sheet.notes for sheet in sheets):
        logger.warning("Warning (%s): %s", path, NOT_LIVE)


def _grids(
    layout: Layout, names: Sequence[str], down: Fields, across: Fields
) -> Iterator[tuple[tuple[int, int], Cell]]:
    """Each output of a two-way sweep as a grid of references to its cases."""
    title, columns = layout.sheet.title, len(across["values"])

    def mirrored(place: tuple[int, int]) -> Cell:
        cell = layout.sheet.cells[place]
        return Cell(cell.value, f"'{title}'!{address(*place)}", number_format=cell.number_format)

    for index, name in enumerate(names):
        top = 1 + index * (len(down["values"]) + 3)
        yield (top, 1), Cell(name, style="heading")
        yield (top + 1, 1), Cell(f"Down: {down['input']}   Across: {across['input']}", style="faint")
        for column, value in enumerate(across["values"]):
            yield (top + 1, 2 + column), Cell(value, style="answer")
        for row, value in enumerate(down["values"]):
            yield (top + 2 + row, 1), Cell(value, style="answer")
            for column in range(columns):
                case = layout.first_case + row * columns + column
                yield (top + 2 + row, 2 + column), mirrored((FIRST_ANSWER + index, case))
