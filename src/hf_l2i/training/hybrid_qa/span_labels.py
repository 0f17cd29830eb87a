"""Finds programs for span, multi-span and count questions, whose derivations are lists or prose."""

import re
from collections.abc import Iterator

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact, question_facts
from hf_l2i.hybrid_qa.document.quantities import find_quantities, is_year, parse_cell
from hf_l2i.hybrid_qa.document.words import coverage, stems, years
from hf_l2i.hybrid_qa.language.expressions import Node, Op, Span, call, constant
from hf_l2i.hybrid_qa.parsers.sketches import GROUPS, Sketch, SketchOp, members, operands
from hf_l2i.records import Record

from .arithmetic_labels import in_order, relevance
from .examples import Skipped, reproduces

# These words only narrow the search for a label. Prediction never uses them.
_UP = re.compile(
    r"\b(?:larg|high|great|bigg|long)(?:er|est)\b|\b(?:more|most|max\w*|exceed\w*|above|over|positive)\b", re.I
)
_DOWN = re.compile(
    r"\b(?:small|low|few|short)(?:er|est)\b|\b(?:less\w*|least|min|minimum|below|under|negative)\b", re.I
)
_CHOICE = re.compile(r"\b(?:which|who|when|what (?:year|quarter|period)s?|how many)\b|est\b|\bmost\b", re.IGNORECASE)
_BY_PERIOD = re.compile(r"\b(?:which|what|many)(?: \w+){0,3} (?:year|quarter|period)s?\b", re.IGNORECASE)
_LISTING = re.compile(r"\b(?:are there|provide|recorded for)\b", re.IGNORECASE)
_ANCHORS_TRIED = 8


def span_sketch(record: Record, document: Document) -> Sketch:
    """A comparison that gives the answer if the question asks for one, else a quotation. Raises `Skipped`."""
    compares = _CHOICE.search(record["question"]) and (
        _UP.search(record["question"]) or _DOWN.search(record["question"])
    )
    for sketch in _comparisons(record, document) if compares else ():
        if reproduces(sketch, document, record):
            return sketch
    counting = record["answer_type"] == "count"
    items = [item.strip() for item in (record["derivation"].split("##") if counting else record["answer"])]
    if compares and (counting or all(map(is_year, items))) and not _LISTING.search(record["question"]):
        # Quoting the answer would teach the model to guess it.
        raise Skipped("no comparison of the table's cells gives the answer")
    found: list[Fact | Span] = []
    for item in items:
        found.append(_locate(item, record, document, found))
    facts = [node for node in found if isinstance(node, Fact)]
    if len(found) == 1 and not counting:
        node: Node = found[0]
    else:
        spans = sorted((node for node in found if isinstance(node, Span)), key=_position)
        node = call(Op.SPANS, *facts, *spans)
    written = (quantity.scale for item in items if (quantity := parse_cell(item)))
    scale = next(filter(None, written), record["scale"] or (facts[0].scale if facts and not facts[0].row else ""))
    sketch = Sketch(call(Op.COUNT, node)) if counting else Sketch(node, scale if facts else record["scale"])
    if not reproduces(sketch, document, record):
        raise Skipped("the quoted text does not give the answer")
    return sketch


def _comparisons(record: Record, document: Document) -> Iterator[Sketch]:
    question = record["question"]
    directions = [up for up, cue in ((True, _UP), (False, _DOWN)) if cue.search(question)]
    thresholds: list[Node] = [fact for fact in question_facts(question) if not is_year(fact.text)]
    if re.search(r"positive|negative", question):
        thresholds.append(constant(0))
    for candidates in _candidate_sets(record, document):
        negative = any(fact.value < 0 for part in candidates for fact in operands(part, document))
        for magnitudes in (False, True) if negative else (False,):
            for up in directions:
                for threshold in thresholds:
                    node = call(Op.ABOVE if up else Op.BELOW, threshold, *candidates)
                    yield Sketch(call(Op.COUNT, node) if record["answer_type"] == "count" else node, "", magnitudes)
                if record["answer_type"] == "span" and not thresholds:
                    yield Sketch(call(Op.LARGEST if up else Op.SMALLEST, *candidates), "", magnitudes)
                    yield Sketch(call(Op.MAX if up else Op.MIN, *candidates), record["scale"], magnitudes)


def _candidate_sets(record: Record, document: Document) -> Iterator[tuple[Node, ...]]:
    """The cells that a question may be comparing, likeliest first."""
    question = record["question"]
    typed = {abs(mention.quantity.value) for mention in find_quantities(record["derivation"])}
    wanted = " ".join([*record["answer"], record["derivation"]])

    def fit(fact: Fact) -> float:
        return (
            relevance(fact, document, question)
            + 2 * (abs(fact.value) in typed)
            + coverage(fact.row_label, stems(wanted))
        )

    asked = set(years(question))
    by_year = _BY_PERIOD.search(question)
    tried = set()
    anchors = sorted(document.cells, key=fit, reverse=True)[:_ANCHORS_TRIED]
    for name in GROUPS if by_year else (*GROUPS[1:], GROUPS[0]):
        for anchor in anchors if name != SketchOp.ROW else [a for a in anchors if a.row_index == anchors[0].row_index]:
            group = in_order([fact for fact in members(call(name, anchor), document) if isinstance(fact, Fact)])
            dated = [fact for fact in group if fact.period in asked]
            listed = [fact for fact in group if abs(fact.value) in typed]
            if len(group) < 2 or tuple(group) in tried:
                continue
            tried.add(tuple(group))
            if len(asked) > 1 and 1 < len(dated) < len(group) and not re.search(r"\d\s*(?:-|to)\s*\d", question):
                yield tuple(dated)
            if members(call(name, group[0]), document) == group:
                yield (call(name, group[0]),)
            if 1 < len(listed) < len(group):
                yield tuple(listed)


def _locate(item: str, record: Record, document: Document, taken: list[Fact | Span]) -> Fact | Span:
    """The place in the document that an answer was most likely copied from."""
    question, in_text = record["question"], record["answer_from"] == "text"
    quantity = None if is_year(item) else parse_cell(item)
    facts = [f for f in document.facts if quantity and abs(f.value) == abs(quantity.value) and f not in taken]
    if facts and record["answer_type"] != "count":
        return max(facts, key=lambda fact: relevance(fact, document, question) + 3 * (in_text == (fact.row is None)))
    words = item.split()
    pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, words)) + r"(?![^\W\d])", re.IGNORECASE)
    cells = {cell for row in document.table.rows for cell in row.cells_with_headings}
    numeric = {fact.id for fact in document.cells}
    sources = {cell.id: cell.text for cell in (*cells, *document.table.notes)}
    sources |= {f"p{index}": paragraph for index, paragraph in enumerate(document.paragraphs)}
    places = []
    for source, text in sources.items():
        for match in pattern.finditer(text) if words and source not in numeric else ():
            nearby = stems(text[max(0, match.start() - 150) : match.end() + 80])
            fit = coverage(question, nearby) if source[0] == "p" else len(match[0]) / len(text)
            fit += 2 * (in_text == (source[0] == "p")) + 0.5 * any(getattr(t, "source", "") == source for t in taken)
            span = Span(source, match.start(), match.end(), match[0])
            places.append((-fit, _position(span), span))
    if not places:
        raise Skipped("the answer is not in the document")
    return min(places, key=lambda place: place[:2])[2]


def _position(span: Span) -> tuple[int, ...]:
    return (span.source[0] == "p", *map(int, re.findall(r"\d+", span.source)), span.start)
