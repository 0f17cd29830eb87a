"""A copy of a document with the lines and the period that a program adds. The document itself never changes."""

import copy
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from ..document.documents import Document
from ..document.reports import AnyDocument, Report, per_document
from ..language.expressions import ADDITIONS, Op, Reference
from ..language.programs import Change, ProgramError
from .new_lines import with_line
from .projecting import with_period
from .spreadsheet import with_formulas

_ORIGINAL = f"{__name__}.original"
_COPIES_KEPT, _MOST_ADDITIONS = 16, 50


def extended(document: AnyDocument, changes: Sequence[Change]) -> AnyDocument:
    """`document` may already be such a copy. Raises `ProgramError`."""
    additions = [change for change in changes if change.op in ADDITIONS]
    if not additions:
        return document
    if len(additions) > _MOST_ADDITIONS:
        raise ProgramError(f"a program may add at most {_MOST_ADDITIONS} lines", additions[-1].offset)
    if periods := [change for change in additions if change.op == Op.PROJECT][1:]:
        raise ProgramError("only one period can be projected; for later ones, compound with ^", periods[0].offset)
    # The period comes first, so that a new line has a cell in it.
    ordered = tuple(sorted(additions, key=lambda change: change.op != Op.PROJECT))
    return _copier(document.derived.get(_ORIGINAL, document))(ordered)


def addition_warnings(changes: Sequence[Change], document: AnyDocument) -> list[str]:
    additions = [change for change in changes if change.op in ADDITIONS]
    periods = [own.target.text for own in additions if own.op == Op.PROJECT and isinstance(own.target, Reference)]
    warnings = [f'"{name}" starts as a copy of the period before it; what is not changed stays so.' for name in periods]
    if additions and with_formulas(document):
        warnings.append("With a new line or period, totals follow by the tables' numbers, not the workbook's formulas.")
    return warnings


@per_document
def _copier(original: AnyDocument) -> Callable[[tuple[Change, ...]], AnyDocument]:
    @lru_cache(maxsize=_COPIES_KEPT)
    def copy_with(additions: tuple[Change, ...]) -> AnyDocument:
        document = original
        for change in additions:
            try:
                document = _with_parts(document, _new_parts(document, change))
            except ProgramError as error:
                raise ProgramError(str(error), change.offset) from None
        document.derived[_ORIGINAL] = original
        return document

    return copy_with


def _new_parts(document: AnyDocument, change: Change) -> list[Document]:
    assert isinstance(change.target, Reference)
    if isinstance(change.premise, Reference):
        return [with_line(document, change.target.text.strip(), change.premise.text)]
    return with_period(document, change.target.text.strip())


def _with_parts(document: AnyDocument, parts: Iterable[Document]) -> AnyDocument:
    if not isinstance(document, Report):
        return next(iter(parts))
    report = copy.copy(document)
    report.statements = document.statements
    report.by_number = document.by_number | {part.number: part for part in parts}
    report.parts = tuple(report.by_number.values())
    report.cells = tuple(cell for part in report.parts for cell in part.cells)
    report.derived = {}
    return report
