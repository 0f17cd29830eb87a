"""Labels for TAGOP's heads and the paper's L2I module, from a program that they can express."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import torch

from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.quantities import SCALES
from hf_l2i.hybrid_qa.language.expressions import Call, Node, Op, Span, substitute
from hf_l2i.hybrid_qa.parsers.encoding.tokens import Encoding
from hf_l2i.hybrid_qa.parsers.neural.grammar import Unreachable
from hf_l2i.hybrid_qa.parsers.sketches import DERIVING_OPERATORS, Intervention, Sketch, members, operands
from hf_l2i.hybrid_qa.parsers.tagop.tagop_decoding import ARITHMETIC, ORDERED, answer_of
from hf_l2i.hybrid_qa.parsers.tagop.tagop_heads import Operator
from hf_l2i.hybrid_qa.parsers.translating import run_sketch
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor
from hf_l2i.portable.conventions import IGNORED

from .assumption_labels import assumption_labels
from .examples import Example

_ARITHMETIC: dict[StrEnum, Operator] = {op: operator for operator, op in ARITHMETIC.items()}
_COMPARISONS = (Op.LARGEST, Op.SMALLEST, Op.ABOVE, Op.BELOW)


@dataclass(frozen=True)
class TagTargets:
    """
    Attributes:
        choices: The operator, the order, the scale and the deriving operator, each IGNORED where there is none.
        evidence, intervention: The positions of the tagged tokens.
        factual: The same input without the assumption, for the contrastive objective.
    """

    encoding: Encoding
    choices: tuple[int, int, int, int]
    evidence: list[int]
    intervention: list[int]
    assumption: tuple[tuple[int, int], ...]
    factual: Encoding | None

    @property
    def actions(self) -> tuple[int, ...]:
        return tuple(choice for choice in self.choices if choice != IGNORED)


def tag(example: Example, encoding: Encoding, processor: L2IProcessor, config: L2IConfig) -> TagTargets:
    """Raises `Unreachable`."""
    sketch, document = example.sketch, example.document
    operator, items = _evidence(sketch, document)
    intervention, deriving = [], IGNORED
    if sketch.changes and config.max_changes:
        target, op, premise = _only_change(sketch.changes)
        intervention, deriving = [*_places(target, encoding), *_places(premise, encoding)], DERIVING_OPERATORS.index(op)
    elif sketch.changes and not _compares(sketch.answer):
        # With no deriving head, a change shows only as the question's number tagged in place of its target.
        target, op, premise = _only_change(sketch.changes)
        if op != Op.SWAP or target not in items:
            raise Unreachable("needs a deriving head")
        items = [substitute(item, {target: premise}) for item in items]
        operator = Operator.SPAN_IN_TEXT if operator == Operator.CELL_IN_TABLE else operator
    if not _compares(sketch.answer):
        tagged = Sketch(answer_of(operator, items), sketch.scale, changes=sketch.changes * config.max_changes)
        if len({run_sketch(own, document, recompute=False).answer for own in (tagged, sketch)}) > 1:
            raise Unreachable("needs a sign that tags cannot give")
    places = [_places(item, encoding, config.whole_cells) for item in items]
    order = int(places[0] > places[1]) if operator in ORDERED else IGNORED
    factual = processor.encode(document, example.factual, encoding.view) if config.contrastive_weight else None
    if factual and len(factual.tokens) > processor.max_length:
        raise Unreachable("needs more than the encoder's length")
    choices = operator, order, SCALES.index(sketch.scale), deriving
    return TagTargets(encoding, choices, [i for own in places for i in own], intervention, example.assumption, factual)


def collate(examples: Sequence[TagTargets], processor: L2IProcessor, multiple: int = 1) -> dict[str, torch.Tensor]:
    """The inputs of `L2IForHybridQA.forward` for the TAGOP reasoner."""
    encodings = [example.encoding for example in examples]
    batch = processor.pad_roles(encodings, multiple)
    tags = torch.where(batch["attention_mask"].bool(), 0, IGNORED)[..., None].repeat(1, 1, 2)
    for index, example in enumerate(examples):
        tags[index, example.evidence, 0] = tags[index, example.intervention, 1] = 1
    if factual := [example.factual for example in examples if example.factual]:
        batch["factual_inputs"] = torch.stack(list(processor.pad_roles(factual, multiple).values()), dim=1)
    return batch | {
        "tags": tags,
        "labels": torch.tensor([example.choices for example in examples]),
        "assumption_labels": assumption_labels(examples, tags.shape[1]),
    }


def _evidence(sketch: Sketch, document: Document) -> tuple[Operator, list[Node]]:
    answer = sketch.answer
    if sketch.absent:
        raise Unreachable("has no answer")
    if isinstance(answer, Call) and answer.op == Op.COUNT:
        return Operator.COUNT, _evidence(replace(sketch, answer=answer.arguments[0]), document)[1]
    if isinstance(answer, Call) and answer.op in _ARITHMETIC:
        facts = [member for part in answer.arguments for member in members(part, document)]
        if not all(isinstance(fact, Fact) for fact in facts) or len(set(facts)) < max(2, len(facts)):
            raise Unreachable("needs more than one operator")
        return _ARITHMETIC[answer.op], facts
    items: list[Node] = [answer]
    if isinstance(answer, Call) and answer.op == Op.SPANS:
        items = list(answer.arguments)
    elif _compares(answer):
        # TAGOP cannot compare, so it learns to tag the labels that the comparison gives.
        labels = run_sketch(sketch, document, recompute=False).answer
        assert isinstance(labels, tuple)
        items = [_label_cell(label, operands(answer, document)) for label in labels]
    if not items or not all(isinstance(item, Fact | Span) for item in items):
        raise Unreachable("has no operator among TAGOP's")
    if len(items) > 1:
        return Operator.SPANS, items
    in_table = isinstance(item := items[0], Fact | Span) and item.source.startswith(("table", "r"))
    return Operator.CELL_IN_TABLE if in_table else Operator.SPAN_IN_TEXT, items


def _compares(answer: Node) -> bool:
    if not isinstance(answer, Call):
        return False
    return _compares(answer.arguments[0]) if answer.op == Op.COUNT else answer.op in _COMPARISONS


def _label_cell(label: str, compared: Iterable[Fact]) -> Span:
    cells = [cell for fact in compared if fact.row for cell in (*fact.header_path, fact.row.cells[0])]
    cell = min((cell for cell in cells if label in cell.text), key=lambda cell: len(cell.text), default=None)
    if cell is None:
        raise Unreachable("gives a label that no cell holds")
    start = cell.text.rindex(label)
    return Span(cell.id, start, start + len(label), label)


def _only_change(changes: tuple[Intervention, ...]) -> tuple[Fact, StrEnum, Fact]:
    match changes:
        case [Intervention(Fact() as target, [Call(op, [Fact(source="question") as premise, *_])])]:
            return target, op, premise
    raise Unreachable("is not one change by a number of the question")


def _places(node: Node, encoding: Encoding, whole_cells: bool = True) -> list[int]:
    if isinstance(node, Fact):
        positions = encoding.fact_positions(node)
    elif isinstance(node, Span) and (node.source.startswith("p") or not whole_cells):
        positions = encoding.positions(node.source, node.start, node.end)
    else:
        positions = encoding.positions(node.source) if isinstance(node, Span) else []
    if not positions:
        raise Unreachable("points outside what the encoder sees")
    return positions
