"""Recomputes the cells that follow from the assumed ones, by a workbook's formulas or the document's relations."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal

from ..document.documents import Document
from ..document.facts import Fact
from ..document.reports import AnyDocument, Report
from ..language.expressions import Node, Op, call, substitute
from ..relations.flow import flow_of
from ..relations.relation import Relation, plus
from ..relations.repeats import repeats_of, sources_of
from .arithmetic import evaluate
from .following import follow_formulas
from .routes import routes_of, vertex_of
from .spreadsheet import with_formulas
from .world import AppliedChange, World, checked_value

# A total with more parts is written as its reported value plus what moved.
_MOST_PARTS_WRITTEN = 12
# Tables that feed each other are recomputed at most this often.
_MOST_PASSES = 10


def moved_by(read: set[Fact], document: AnyDocument, changed: Collection[Fact], own: set[Fact]) -> set[Fact]:
    """Those of the `changed` facts that the `read` ones depend on. `own` are the targets of the change that reads."""
    if not with_formulas(document):
        return sources_of(read, document, fixed=changed).intersection(changed)
    routes, fixed = routes_of(document), set(map(vertex_of, changed))
    graph = routes.upstream(map(vertex_of, read), fixed)
    sources = {source for sources in graph.sources.values() for source in sources}
    reads_any = bool(routes.indirect(graph, fixed))
    return {fact for fact in changed if vertex_of(fact) in sources or (reads_any and fact not in own)}


def recompute(world: World, wanted: Collection[Fact]) -> None:
    """An assumed or held value wins over a recomputed one. In a workbook, only what is `wanted` is worked out."""
    if not (world.assumed or world.assumed_texts):
        return
    world.recomputed.clear()
    world.recomputed_texts.clear()
    world.undefined.clear()
    if spreadsheet := with_formulas(world.document):
        follow_formulas(world, spreadsheet, wanted, _follow_relations)
    else:
        _follow_relations(world, None)


def _follow_relations(world: World, followers: Mapping[Fact, Collection[Fact]] | None) -> None:
    """Given `followers`, only those facts move, and each only after the facts that are listed for it.

    Each table is recomputed and hands its moved figures on to their repeats. Details go up to the primary
    statements, the statements follow each other, and the other tables follow them.
    """
    document = world.document
    statements = list(document.statements) if isinstance(document, Report) else []
    passing = _Passing(world, statements, followers)
    for fact in world.assumed:
        passing.hand_on(fact, settles=True)
    # A table comes round again if a later one moves its figures.
    passes: Counter[Document] = Counter()
    while passing.details:
        part = passing.details.pop(0)
        passes[part] += part in passing.stale
        for fact in passing.recompute(part) if passes[part] <= _MOST_PASSES else ():
            passing.hand_on(fact, settles=False)
    for part in (part for number in statements for part in document.parts if part.number == number):
        for fact in passing.recompute(part):
            passing.hand_on(fact, settles=True)
    for part in list(passing.stale):
        passing.recompute(part)


class _Passing:
    """
    Attributes:
        details: The tables outside the statements with a change that no statement shows.
        stale: For each table, the cells that have moved since it was last recomputed.
    """

    def __init__(self, world: World, statements: list[int], followers: Mapping[Fact, Collection[Fact]] | None) -> None:
        self._world, self._statements, self._followers = world, statements, followers
        self._settled = set(world.assumed)
        # The cells that their own table last set, and the value that each cell last gave its repeats.
        self._worked_out: set[Fact] = set()
        self._handed: dict[Fact, Decimal] = {}
        self.details: list[Document] = []
        self.stale: dict[Document, list[Fact]] = {}
        for fact in world.assumed:
            self._mark(fact)

    def hand_on(self, fact: Fact, settles: bool) -> None:
        """Unless it `settles` the figure, a table that has its own formula for a repeat may still work it out anew."""
        world = self._world
        repeats = list(filter(self._applies, repeats_of(world.document).of(fact)))
        receivers = [repeat for repeat in repeats if repeat.result not in self._settled]
        for repeat in receivers if world.value(fact) != self._handed.get(fact, fact.value) else ():
            self._set(repeat.result, _written(world, repeat))
            self._worked_out.discard(repeat.result)
            self._mark(repeat.result)
        self._handed[fact] = world.value(fact)
        places = [fact, *(repeat.result for repeat in repeats)]
        if settles:
            self._settled.update(places)
        if not any(place.table in self._statements for place in places):
            parts = dict.fromkeys(world.document.part_of(place) for place in places if place.row)
            self.details += [part for part in parts if part not in self.details]

    def recompute(self, part: Document) -> list[Fact]:
        """The cells that the table's own relations move."""
        if part not in self.stale:
            return []
        moved, flow = [], flow_of(part)
        for fact in flow.in_order(self.stale.pop(part)):
            if fact in self._settled or not any(map(self._applies, flow.relations.get(fact, ()))):
                continue
            self._world.undefined.pop(fact, None)
            try:
                if (working := _working(self._world, fact)) is not None:
                    self._set(fact, working)
                    self._worked_out.add(fact)
                    moved.append(fact)
                elif fact in self._worked_out:
                    # A later change has cancelled the one that moved it.
                    self._worked_out.remove(fact)
                    del self._world.recomputed[fact]
                    moved.append(fact)
            except ZeroDivisionError as error:
                self._world.undefined[fact] = str(error)
        return moved

    def _applies(self, relation: Relation) -> bool:
        followers = self._followers
        return followers is None or set(relation.operands).issubset(followers.get(relation.result, ()))

    def _mark(self, fact: Fact) -> None:
        if fact.row:
            self.stale.setdefault(self._world.document.part_of(fact), []).append(fact)

    def _set(self, fact: Fact, working: Node) -> None:
        change = AppliedChange(fact, checked_value(working), working, "recomputed")
        # Put last, so that each change comes after those that it was worked out from.
        self._world.recomputed.pop(fact, None)
        self._world.recomputed[fact] = change


def _working(world: World, fact: Fact) -> Node | None:
    """None if the cell stays as reported."""
    relations = flow_of(world.document.part_of(fact)).relations[fact]
    moved = [r for r in relations if any(world.value(o) != o.value or o in world.undefined for o in r.operands)]
    sums, scaled = [r for r in relations if r.form == "sum"], [r for r in moved if r.form != "sum"]
    # A total of products is their sum, whatever the totals of their factors come to.
    if scaled and (scaled[0].form != "product" or not any(_shift(relation, world.value) for relation in sums)):
        return _written(world, scaled[0])
    if not any(relation.form == "sum" for relation in moved):
        return None
    first, *others = sums
    working = _written(world, first)
    # Where a total row meets a total column, the row adds only what the column has not already counted.
    extra = sum(_shift(other, lambda part: _without_column_shift(world, part)) for other in others)
    shift = _shift(first, world.value) + extra
    if not shift:
        return None
    if not extra:
        return working
    return _written(world, others[0]) if shift == _shift(others[0], world.value) else plus(working, Decimal(extra))


def _shift(relation: Relation, value_of: Callable[[Fact], Decimal]) -> Decimal:
    """How far a sum moves from its reported value."""
    return evaluate(relation.formula, value_of) - evaluate(relation.formula)


def _without_column_shift(world: World, fact: Fact) -> Decimal:
    relations = flow_of(world.document.part_of(fact)).relations.get(fact, ())
    down = next((relation for relation in relations if relation.form == "sum" and not relation.across), None)
    return world.value(fact) - (_shift(down, world.value) if down else 0)


def _written(world: World, relation: Relation) -> Node:
    if len(relation.operands) <= _MOST_PARTS_WRITTEN or not relation.only_adds or _mixes_units(relation):
        return substitute(relation.formula, {part: world.operand(part, brief=True) for part in relation.operands})
    moved = (part for part in relation.operands if world.change_to(part) or part in world.undefined)
    shifts = [call(Op.DIFFERENCE, world.operand(part, brief=True), world.reported(part)) for part in moved]
    return call(Op.SUM, world.reported(relation.result), *shifts)


def _mixes_units(relation: Relation) -> bool:
    return any(part.scale != relation.result.scale for part in relation.operands)
