"""Ties the references of a typed program to a document's facts. `naming` goes the other way."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ..document.facts import Fact
from ..document.reports import AnyDocument, Report
from ..language.expressions import ADDITIONS, COMPARISONS, Call, Node, Number, Op, Quotation, Reference, call, facts_in
from ..language.glossary import Glossary
from ..language.printing import print_expression
from ..language.programs import Change, Program, ProgramError
from ..relations.flow import flow_of
from .change_steps import is_spread
from .extending import addition_warnings, extended
from .groups import is_group
from .label_names import NoSuchName
from .labels import EVERY
from .quotations import locate
from .references import Found, candidates, look_up, year_warnings
from .resolving import Resolver, glossary_of
from .sheet_cells import address_warnings, bind_switch
from .table_names import names_of
from .text_columns import check_text, text_cell

_WHOLE_ROW = re.compile(r",\s*\*\s*$")
_OF_GROUPS = (Op.SUM, Op.AVERAGE, Op.MIN, Op.MAX, Op.COUNT, Op.LARGEST, Op.SMALLEST)


def bind(program: Program, document: AnyDocument, glossary: Glossary | None = None) -> tuple[Program, list[str]]:
    """The program over facts, and warnings. Raises `ProgramError` for a name that is unknown or ambiguous.

    Measures and periods that the document lacks become their formulas, so the result runs without the glossary.
    """
    binder = _Binder(extended(document, program.changes), glossary or glossary_of(document))
    answer = binder.answer(program.answer)
    bound = replace(program, answer=answer, changes=tuple(map(binder.change, program.changes)))
    warnings = [*binder.warnings, *addition_warnings(program.changes, document), *address_warnings(program, bound)]
    return bound, list(dict.fromkeys(warnings))


@dataclass
class _Binder:
    document: AnyDocument
    glossary: Glossary
    warnings: list[str] = field(default_factory=list)

    def answer(self, node: Node) -> Node:
        """A cell of a text column can be the answer, or be listed, but nothing is worked out from it."""
        if isinstance(node, Call) and node.op == Op.SPANS:
            return replace(node, arguments=tuple(map(self.answer, node.arguments)))
        try:
            return self.expression(node)
        except NoSuchName:
            if isinstance(node, Reference) and (span := text_cell(node, self.document)):
                return span
            raise

    def change(self, change: Change) -> Change:
        if change.op in ADDITIONS:
            return change
        if switch := bind_switch(change, self.document):
            return switch
        row = self._excluded_row(change.target) if change.op == Op.EXCLUDE else None
        target = row or self.expression(change.target, is_target=True)
        return replace(change, target=target, premise=change.premise and self.expression(change.premise))

    def expression(self, node: Node, is_target: bool = False, filtered: list[Fact] | None = None) -> Node:
        """`filtered` are the cells that a `where` chooses from, if this is in its condition."""
        try:
            match node:
                case Quotation():
                    return locate(node, self.document)
                case Reference():
                    return (filtered and self._beside(node, filtered)) or self._reference(node, is_target)
                case Call(Op.WHERE, [group, condition]):
                    group = self._group(group)
                    if not is_group(group) or not any(cell.row for cell in facts_in(group)):
                        raise ProgramError('"where" chooses from a group, such as [*, Amount]')
                    return replace(node, arguments=(group, self.expression(condition, filtered=facts_in(group))))
                case Call(op) if filtered and op in COMPARISONS and (test := self._text_test(node, filtered)):
                    return test
                case Call(op, [Reference() as only]) if op in _OF_GROUPS and not filtered:
                    return replace(node, arguments=(self._group(only),))
                case Call(op, arguments):
                    targets = len(arguments) if is_target and op == Op.CELLS else 1 if op == Op.SOLVE else 0
                    parts = [self.expression(part, place < targets, filtered) for place, part in enumerate(arguments)]
                    return _simplified(replace(node, arguments=tuple(parts)))
        except ProgramError as error:
            if error.offset is None and isinstance(node, Call | Reference):
                error.offset = node.offset
            raise
        return node

    def _excluded_row(self, target: Node) -> Node | None:
        """A line that is excluded with no period goes from every column, also one such as "Total cost"."""
        if isinstance(target, Reference):
            target = replace(target, text=_WHOLE_ROW.sub("", target.text))
        row = self._line(target, across=True)
        if not (isinstance(row, Call) and all(isinstance(cell, Fact) for cell in row.arguments)):
            return row
        named = facts_in(row)
        part, cells = self.document.part_of(named[0]), []
        for index in dict.fromkeys(cell.row_index or 0 for cell in named):
            # A total that has a formula follows by itself.
            cells += [
                cell
                for cell in part.cells_in_row(index)
                if cell in named or not (cell.scale == "percent" or cell in flow_of(part).relations)
            ]
        return replace(row, arguments=tuple(cells))

    def _group(self, node: Node) -> Node:
        """Where a group is expected, a lone name is its whole row or column, and a quarter is its months."""
        bound = self._line(node, across=True) or self._line(node, across=False) or self.expression(node)
        is_period = isinstance(node, Reference) and isinstance(bound, Call) and is_spread(bound)
        return bound.arguments[0] if is_period and isinstance(bound, Call) else bound

    def _reference(self, reference: Reference, is_target: bool) -> Node:
        found = self._look_up(reference.text)
        cells = found.facts if isinstance(found, Found) else [found] if isinstance(found, Fact) else []
        self.warnings += year_warnings(reference.text, cells, self.document)
        if not isinstance(found, Found):
            return replace(found, offset=reference.offset) if isinstance(found, Call) else found
        facts = found.facts
        if found.passed_over:
            change = candidates(list(found.passed_over), self.document)
            self.warnings.append(f"[{reference.text}] was read as the figure itself, not as its change: {change}.")
        if len(facts) > 1 and not found.is_group:
            options = candidates(facts, self.document)
            if len({(fact.value, fact.scale) for fact in facts}) > 1:
                raise ProgramError(f"this matches {len(facts)} different numbers: {options}")
            taken = "all were changed" if is_target else "the first was read"
            self.warnings.append(f"[{reference.text}] matches {len(facts)} equal numbers, and {taken}: {options}.")
        is_several = found.is_group or (is_target and len(facts) > 1)
        return Call(Op.CELLS, tuple(facts), reference.offset) if is_several else facts[0]

    def _look_up(self, text: str) -> Found | Node:
        """The primary statements' own labels, then the glossary on them; then the same for all the tables."""
        statements = self.document.statements if isinstance(self.document, Report) else {}
        found: Found | ProgramError
        try:
            found = look_up(text, self.document)
        except ProgramError as error:
            found = error
        if isinstance(found, Found) and (not statements or found.facts[0].table in (0, *statements)):
            return found
        with suppress(ProgramError):
            resolver = Resolver(self.document, self.glossary)
            if node := resolver.in_statements(text):
                self.warnings += [*resolver.warnings, *self._passed_over(text, found, node)]
                return node
        if isinstance(found, Found):
            return found
        resolver = Resolver(self.document, self.glossary, self.warnings)
        if isinstance(found, NoSuchName) and (node := resolver.anywhere(text)):
            return node
        raise found

    def _passed_over(self, text: str, found: Found | ProgramError, node: Node) -> list[str]:
        if not isinstance(found, Found) or any(cell.value == getattr(node, "value", None) for cell in found.facts):
            return []
        table = names_of(self.document.part_of(found.facts[0]), self.document)[-1]
        return [f"[{text}] was taken from the primary statements; the report's own is [{table}: {text}]."]

    def _line(self, name: Node, across: bool, table: str = "") -> Node | None:
        """The whole row or column with this name, if there is one."""
        if isinstance(name, Reference):
            with suppress(ProgramError):
                text = f"{table}{name.text}, {EVERY}" if across else f"{table}{EVERY}, {name.text}"
                return self._reference(Reference(text, name.offset), is_target=False)
        return None

    def _beside(self, name: Node, filtered: list[Fact]) -> Node | None:
        """In a condition, a lone name is the column beside the cells or, if they are a row's, the row."""
        table = f"Table {filtered[0].table}: " if filtered[0].table else ""
        return self._line(name, False, table) or self._line(name, True, table)

    def _text_test(self, comparison: Call, filtered: list[Fact]) -> Node | None:
        column, text = sorted(comparison.arguments, key=lambda side: not isinstance(side, Reference))
        if not isinstance(column, Reference):
            return None
        is_equality = comparison.op in (Op.EQUAL, Op.UNEQUAL)
        # A column of years or codes holds no amounts.
        if isinstance(text, Number) and is_equality and "," not in column.text and not self._beside(column, filtered):
            text = Quotation(print_expression(text, grouped=False))
        if not isinstance(text, Quotation):
            return None
        if not is_equality:
            raise ProgramError("a text can only be compared with = or !=")
        name = column.text.strip().removeprefix(f"{EVERY},").strip()
        self.warnings += filter(None, [check_text(filtered, name, text.text, self.document.part_of(filtered[0]))])
        return replace(comparison, arguments=(Reference(name), Quotation(text.text)))


def _simplified(node: Call) -> Node:
    """Without the forms whose meaning depends on whether a reference is a group."""
    first = node.arguments[0]
    if node.op == Op.TOTAL:
        parts = (call(Op.CELLS, *node.arguments),) if any(map(is_group, node.arguments)) else node.arguments
        return Call(Op.SUM, parts, node.offset)
    if node.op == Op.CAGR and len(node.arguments) == 1 and isinstance(first, Call) and first.op == Op.CELLS:
        in_time = sorted(first.arguments, key=lambda part: [own.dates.order for own in facts_in(part) if own.dates])
        return replace(node, arguments=(in_time[-1], in_time[0]))
    return node
