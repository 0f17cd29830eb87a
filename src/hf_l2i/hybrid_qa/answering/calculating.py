"""Runs a program that a user typed. No model is involved, and torch is never imported."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..calculator.binding import bind
from ..calculator.executor import execute
from ..calculator.extending import extended
from ..calculator.naming import program_text
from ..calculator.stated_changes import read_changes
from ..document.sources import read_source
from ..language.expressions import ADDITIONS
from ..language.parsing import explain, parse_program
from ..language.programs import NoSolution, ProgramError
from .glossary_files import GlossaryLike, read_glossary
from .ranking import why_no_answer, with_changes
from .results import Result, answered, no_answer


def calculate(
    document: Any,
    program: str,
    *,
    text: str | Sequence[str] | None = None,
    changes: Sequence[Mapping[str, Any]] | None = None,
    recompute: bool = True,
    decimal: str | None = None,
    glossary: GlossaryLike | None = None,
) -> dict[str, Any]:
    """The result of a program such as "[Total, 2024] if [Wages, 2024] += 5%", in the pipeline's form.

    Args:
        document: Whatever the pipeline takes as `table`.
        text, changes, recompute, decimal, glossary: As for the pipeline.

    Raises:
        ValueError: The program has a mistake, or names a cell that is missing or ambiguous.
    """
    if not isinstance(program, str):
        raise TypeError(f"The program must be a string, not {type(program).__name__}.")
    if not isinstance(recompute, bool):
        raise TypeError(f"recompute must be True or False, not {recompute!r}.")
    source = read_source(document, text, decimal)
    terms = None if glossary is None else read_glossary(glossary)
    stated = None if changes is None else read_changes(changes, source)
    try:
        typed, warnings = bind(parse_program(program), source.document, terms)
        if typed.changes and stated is not None:
            warnings.append("The changes that were given beside the program took the place of its own.")
        if stated is not None:
            stated = (*(change for change in typed.changes if change.op in ADDITIONS), *stated)
        bound, warnings = with_changes(typed, stated, recompute), [*source.warnings, *warnings]
        fields = answered(bound, execute(bound, source.document), source.document, 1.0, warnings)
    except (ZeroDivisionError, NoSolution) as error:
        fields = no_answer([*warnings, why_no_answer(error)]) | {"program": program_text(bound, source.document)}
    except ProgramError as error:
        # A cell that was left out in reading is often why a name finds no number.
        raise ValueError(" ".join([explain(error, program), *source.warnings])) from None
    return Result(fields, program, extended(source.document, bound.changes))
