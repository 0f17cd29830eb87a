"""Recomputes a workbook through its own formulas. Its typed-in figures follow the discovered relations."""

import re
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal

from ..document.addresses import Address, Area
from ..document.facts import Fact
from ..document.listing import listed
from ..document.quantities import plain
from ..language.expressions import constant
from ..language.programs import NoSolution
from .dependencies import Vertex
from .routes import Route, routes_of, vertex_of
from .sheet_cells import display_factor, facts_at, saved_cell
from .sheet_workings import recomputed_cell
from .spreadsheet import CannotTell, CellError, Spreadsheet, Value
from .world import AppliedChange, World

FollowRelations = Callable[[World, Mapping[Fact, Collection[Fact]]], None]

_DATE_OR_TRUTH = re.compile(r"\d{4}-\d\d-\d\d.*|true|false")


def follow_formulas(
    world: World, spreadsheet: Spreadsheet, wanted: Collection[Fact], follow_relations: FollowRelations
) -> None:
    """Put the cells between the changes and the `wanted` facts into the world. Raises `CannotTell`."""
    wanted = sorted(wanted, key=lambda fact: fact.id)
    run = _Run(world, spreadsheet, wanted)
    run.check_route()
    moved = by_formulas_alone = run.recompute({})
    typed: dict[Fact, AppliedChange] = {}
    # A typed total may feed a formula that feeds another typed total, so the two take turns.
    for _ in range(len(run.route.typed) + 1):
        before, typed = typed, run.typed_changes(moved, follow_relations)
        if _values(typed) == _values(before):
            break
        moved = run.recompute(typed)
    else:
        raise CannotTell(f"the workbook's formulas and its typed-in figures ({_names(typed)}) depend on each other")
    run.check_indirect(typed, moved)
    run.record(typed, moved)
    # A typed figure that cancels the change leaves no trace among the recomputed cells.
    differs = any(moved.get(cell) != by_formulas_alone.get(cell) for cell in (f.address for f in wanted) if cell)
    if followers := [fact for fact in typed if fact.row and (differs or fact in world.recomputed)]:
        world.warn(
            f"The workbook has a typed-in number, not a formula, for {_names(followers)}. It was recomputed from the "
            f"figures that it agrees with, which a spreadsheet program would not do{run.otherwise(by_formulas_alone)}."
        )
    _warn_of_unknown_texts(world, spreadsheet)


class _Run:
    def __init__(self, world: World, spreadsheet: Spreadsheet, wanted: list[Fact]) -> None:
        self._world, self._spreadsheet, self._wanted = world, spreadsheet, wanted
        self._document, self._routes = world.document, routes_of(world.document)
        changed = frozenset(map(vertex_of, [*world.assumed, *world.assumed_texts]))
        self.route: Route = self._routes.route(changed, tuple(map(vertex_of, wanted)))

    def check_route(self) -> None:
        formulas = self._routes.formulas
        if cell := next((cell for cell in self.route.formulas if formulas[cell].doubt), None):
            raise CannotTell(f"the answer needs {cell} to be recalculated, but that cell {formulas[cell].doubt}")
        if kept := self.route.kept:
            others = f", as did {len(kept) - 1} more that cannot be recalculated" if kept[1:] else ""
            self._world.warn(f"{kept[0]} {formulas[kept[0]].doubt}, so it kept its saved value{others}.")
        if lost := [fact for fact in (*self._world.assumed, *self._wanted) if fact.row and not fact.address]:
            self._world.warn(f"The workbook's formulas were not used for {_names(lost)}: its own cell is not known.")

    def recompute(self, typed: Mapping[Fact, AppliedChange], spoiled: Collection[Address] = ()) -> dict[Address, Value]:
        if not self.route.formulas:
            return {}
        changes: dict[Address, Value] = {f.address: text for f, text in self._world.assumed_texts.items() if f.address}
        for fact, change in (*typed.items(), *self._world.assumed.items()):
            if not fact.address or not (fact.address in self.route.inputs or fact in self._world.assumed):
                continue
            if not isinstance(saved_cell(fact.address, self._document).value, str):
                changes[fact.address] = change.new / display_factor(fact, self._document)
            elif fact.address in self.route.inputs:
                raise CannotTell(f"{fact.address} is a number stored as text, which some formulas skip")
        return dict(self._spreadsheet.recompute(changes, self.route.formulas, list(spoiled)))

    def typed_changes(
        self, moved: Mapping[Address, Value], follow_relations: FollowRelations
    ) -> dict[Fact, AppliedChange]:
        if not self.route.typed:
            return {}
        scratch = World(self._document, dict(self._world.assumed))
        for fact in dict.fromkeys(source for sources in self.route.typed.values() for source in sources):
            if fact.address in moved:
                new = self._shown(fact, moved)
                if not isinstance(new, Decimal):
                    raise CannotTell(f'{fact.address} becomes "{new}", and a typed-in figure follows from it')
                scratch.assumed[fact] = AppliedChange(fact, new, constant(new), "recomputed")
        follow_relations(scratch, self.route.typed)
        for problem in scratch.undefined.values():
            raise ZeroDivisionError(problem)
        return {fact: change for fact, change in scratch.recomputed.items() if change.moves}

    def check_indirect(self, typed: Mapping[Fact, AppliedChange], moved: Mapping[Address, Value]) -> None:
        """OFFSET does not say what it reads. So the cells that cannot be trusted are spoiled, to see if it shows."""
        untrusted = self.route.suspects
        if untrusted and self.recompute(typed, untrusted) != moved:
            while len(untrusted) > 1:
                half = untrusted[: len(untrusted) // 2]
                untrusted = half if self.recompute(typed, half) != moved else untrusted[len(half) :]
            doubt = self._routes.formulas[untrusted[0]].doubt
            raise CannotTell(f"the answer needs {untrusted[0]} to be recalculated, but that cell {doubt}")

    def record(self, typed: Mapping[Fact, AppliedChange], moved: Mapping[Address, Value]) -> None:
        by_vertex = {vertex_of(fact): change for fact, change in typed.items()}
        steps = self._steps({*moved, *by_vertex})
        for vertex in steps:
            if change := by_vertex.get(vertex):
                self._world.recomputed[change.fact] = change
            elif isinstance(vertex, Address):
                for fact in facts_at(vertex, self._document):
                    self._record_formula(fact, moved, steps)

    def otherwise(self, moved: Mapping[Address, Value]) -> str:
        """The end of a sentence, with what the one wanted cell comes to by the formulas alone."""
        fact = self._wanted[0]
        value = self._shown(fact, moved) if fact.address in moved else fact.value
        if len(self._wanted) > 1 or not isinstance(value, Decimal):
            return ""
        return f"; there, {fact.name} would be {plain(Decimal(f'{value:.8g}'))}"

    def _steps(self, moved: Collection[Vertex]) -> list[Vertex]:
        """The moved cells from which an unbroken line of moved cells leads to a wanted one."""
        between, needed = self.route.between, set()
        waiting = list(map(vertex_of, self._wanted))
        while waiting:
            vertex = waiting.pop()
            if vertex not in needed and vertex in between and (vertex in moved or isinstance(vertex, Area)):
                needed.add(vertex)
                waiting += between[vertex]
        return [vertex for vertex in between if vertex in needed and vertex in moved]

    def _record_formula(self, fact: Fact, moved: Mapping[Address, Value], steps: list[Vertex]) -> None:
        new = self._shown(fact, moved)
        if isinstance(new, Decimal):
            self._world.recomputed[fact] = recomputed_cell(self._world, self._spreadsheet, fact, new)
        elif isinstance(new, CellError) and fact in self._wanted:
            first = next(cell for cell in steps if isinstance(cell, Address) and moved.get(cell) == new)
            where = f"{first} {self._routes.formulas[first].text}"
            if new == "#DIV/0!":
                raise ZeroDivisionError(where)
            # A goal seek goes on to its next trial after this error.
            raise NoSolution(f"with this change the workbook gives {new}, first in {where}")
        else:
            self._world.recomputed_texts[fact] = new

    def _shown(self, fact: Fact, moved: Mapping[Address, Value]) -> Decimal | str:
        assert fact.address
        value = moved[fact.address]
        if isinstance(value, str):
            return value
        return Decimal(plain((value or 0) * display_factor(fact, self._document)))


def _warn_of_unknown_texts(world: World, spreadsheet: Spreadsheet) -> None:
    """IF takes its last branch for any text that it does not know, so a slip would give a plausible number."""
    for cell, text in world.assumed_texts.items():
        wanted = text.casefold()
        if _DATE_OR_TRUTH.fullmatch(wanted) or (cell.address and spreadsheet.choices(cell.address)):
            continue
        in_formulas = (f'"{wanted}"' in formula.text.casefold() for formula in spreadsheet.formulas().values())
        saved = (own.value for title in spreadsheet.titles for own in spreadsheet.saved(title).values())
        if not any(in_formulas) and not any(str(value).casefold() == wanted for value in saved):
            world.warn(f'No cell or formula mentions "{text}", so {cell.place} now holds a text that none tests for.')


def _values(changes: Mapping[Fact, AppliedChange]) -> dict[Fact, Decimal]:
    return {fact: change.new for fact, change in changes.items()}


def _names(facts: Collection[Fact]) -> str:
    return listed([fact.name for fact in facts])
