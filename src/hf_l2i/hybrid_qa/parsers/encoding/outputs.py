"""Puts what a network chose for an encoded question into the form that every parser gives."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from ...document.excerpts import Excerpt
from ...document.facts import Fact
from ...language.expressions import Node, Span, map_leaves
from ...language.programs import ProgramError
from ..parses import Candidate, Parse
from ..relevance import long_table_warning, long_text_warning
from ..sketches import ScoredSketch
from ..translating import translate
from .tokens import Encoding


def parse_of(
    encoding: Encoding, sketches: Sequence[ScoredSketch], tagged: Iterable[int], implicit: bool = False
) -> Parse:
    """`tagged` has the positions of the assumption's tokens."""
    assumption = tuple((encoding.tokens[i].start, encoding.tokens[i].end) for i in sorted(tagged))
    asked, document = encoding.question, encoding.document
    for start, end in assumption:
        asked = asked[:start] + " " * (end - start) + asked[end:]
    candidates = []
    for scored in sketches:
        with suppress(ProgramError):
            candidate = translate(scored.sketch, document, asked, scored.probability)
            candidates.append(_in_report(candidate, document) if isinstance(document, Excerpt) else candidate)
    absent = tuple((own.sketch.absent.text, own.probability) for own in sketches if own.sketch.absent)
    return Parse(tuple(candidates), assumption, absent, implicit, _left_unread(encoding))


def _in_report(candidate: Candidate, excerpt: Excerpt) -> Candidate:
    """Over the report's own cells, in place of the excerpt's copies."""

    def original(leaf: Node) -> Node:
        if isinstance(leaf, Span):
            return replace(leaf, source=excerpt.original_cells.get(leaf.source, leaf.source))
        return excerpt.original_facts.get(leaf, leaf) if isinstance(leaf, Fact) else leaf

    return replace(candidate, program=candidate.program.mapped(lambda node: map_leaves(node, original)))


def _left_unread(encoding: Encoding) -> tuple[str, ...]:
    view, document, warnings = encoding.view, encoding.document, []
    if (seen := len(view.rows)) < (rows := len(document.table.rows)):
        warnings.append(long_table_warning(seen, rows))
    if view.text_is_long:
        seen, sentences = len(view.sentences), len(document.sentences)
        warnings.append(long_text_warning(seen, sentences))
    return tuple(warnings)
