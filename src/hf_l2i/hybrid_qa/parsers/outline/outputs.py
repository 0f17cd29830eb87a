"""Puts the decoder's finished drafts into the form that every parser gives."""

from collections.abc import Sequence

from ...calculator.binding import bind
from ...language.expressions import Call, Number, Op, Span
from ...language.programs import Program, ProgramError
from ..parses import Candidate, Leftovers, Parse
from ..relevance import long_table_warning, long_text_warning
from .accounting import leftovers
from .building import own_unit
from .encoding import OutlineEncoding
from .grammar import OutlineGrammar, Spelled
from .items import Kind

# A program this unlikely is never the answer, so it is not worth accounting for.
_NEGLIGIBLE = 1e-3
# In sentences.
_LONG_TEXT = 100


def is_vacuous(program: Program) -> bool:
    """Whether it sets a cell to itself, or has one thing twice where it needs two, as in X - X."""
    calls = (node for node in program.nodes() if isinstance(node, Call) and node.op not in (Op.TIMES, Op.POWER))
    cells = ([part for part in node.arguments if not isinstance(part, Number)] for node in calls if node.op != Op.SOLVE)
    return any(len(set(own)) < len(own) for own in cells) or any(c.target == c.premise for c in program.changes)


def outline_parse(grammar: OutlineGrammar, results: Sequence[tuple[Spelled | Span, float]], lexicon: str) -> Parse:
    encoding = grammar.encoding
    candidates: list[Candidate] = []
    absent, unbound = [], []
    for result, probability in results:
        if isinstance(result, Span):
            absent += [(result.text, probability)] if result.text else []
            continue
        if (candidates and probability < _NEGLIGIBLE) or is_vacuous(result.program):
            continue
        try:
            program, warnings = bind(result.program, encoding.document, encoding.glossary)
        except ProgramError as error:
            unbound.append((str(error), probability))
            continue
        if program.unit and not program.unit.converts and program.unit.scale and not own_unit(program.answer):
            warnings.append(f'The scale "{program.unit.scale}" is the model\'s reading of the document; check it.')
        names_period = any(encoding.items[index].kind == Kind.PERIOD for index in result.pointed)
        names_period |= any(change.op == Op.PROJECT for change in program.changes)
        left = leftovers(encoding, grammar.features, result.pointed, lexicon)
        if isinstance(program.answer, Span) and program.answer.source.startswith("p"):
            # A quotation points at no row, so the question's words for one are not left over.
            left = Leftovers(unknown=left.unknown)
        candidates.append(Candidate(program, probability, tuple(warnings), leftovers=left, names_period=names_period))
    return Parse(tuple(candidates), absent=tuple(absent), warnings=_unread(encoding), unbound=tuple(unbound))


def _unread(encoding: OutlineEncoding) -> tuple[str, ...]:
    """Of a file with several tables only a part is ever read, so that needs no warning."""
    if len(encoding.document.parts) > 1:
        return ()
    outline, sentences = encoding.outline, len(encoding.document.parts[0].sentences)
    rows, columns = (len(encoding.by_kind[kind]) for kind in (Kind.ROW, Kind.COLUMN))
    warnings = []
    if rows < len(outline.rows):
        warnings.append(long_table_warning(rows, len(outline.rows)))
    elif columns < len(outline.columns):
        warnings.append(
            f"The table is wide: the model read the {columns} of its {len(outline.columns)} columns that best match."
        )
    if sentences > max(_LONG_TEXT, len(encoding.sentences)):
        warnings.append(long_text_warning(len(encoding.sentences), sentences))
    return tuple(warnings)
