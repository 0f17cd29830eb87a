"""Sketches as sequences of actions, decoded one at a time.

The answer comes first, in prefix order, then its scale, then the changes:

    DIFFERENCE <r3c1> <r3c2> scale:million <r3c1> PERCENT_INC <q:41> END STOP

An action is an index into [symbols | facts | tokens]; two tokens in a row are the ends of a span. A span of the
question, in place of the answer or of a target, names what the document lacks and ends the program.
"""

from collections.abc import Iterator
from enum import IntEnum, StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from ...document.facts import Fact
from ...document.quantities import SCALES
from ...document.words import stems
from ...language.expressions import Call, Node, Number, Op, Span, constant
from ..decoding.columns import Floats, Sizes
from ..encoding.tokens import Encoding
from ..sketches import CONSTANTS, DERIVING_OPERATORS, GROUPS, Intervention, Sketch, SketchOp, operands
from .feature_names import CLUES, MATCH_KINDS, STEP_FEATURES
from .step_features import StepFeatures

Symbol = Number | str
START, END, STOP, MAGNITUDES = "START", "END", "STOP", "MAGNITUDES"
_SCALE_SYMBOLS = tuple(f"scale:{scale}" for scale in SCALES)
_ARITHMETIC = (Op.SUM, Op.AVERAGE, Op.DIFFERENCE, Op.TIMES, Op.RATIO, Op.CHANGE_RATIO, Op.NEGATE, Op.MAX, Op.MIN)
_SELECTIONS = (Op.ABOVE, Op.BELOW, Op.SPANS)
# Saved models depend on this order. The deriving operators come last: the deriving head scores them.
SYMBOLS: tuple[Symbol, ...] = (
    *(START, END, STOP, MAGNITUDES, *_SCALE_SYMBOLS),
    *CONSTANTS,
    *(*_ARITHMETIC, Op.REPORTED, *GROUPS, Op.LARGEST, Op.SMALLEST, *_SELECTIONS, Op.COUNT),
    *DERIVING_OPERATORS,
)
SYMBOL_INDEX = {symbol: index for index, symbol in enumerate(SYMBOLS)}
# Past this many actions a draft may only finish what it has begun, so that every search ends.
MOST_ACTIONS = 48
# Past this many rows a column cannot be listed cell by cell.
_LONG_TABLE = MOST_ACTIONS


class Slot(IntEnum):
    """What the grammar expects next."""

    ANSWER = 0
    NUMBER = auto()
    OPERAND = auto()
    CANDIDATE = auto()
    ANCHOR = auto()
    THRESHOLD = auto()
    COUNTED = auto()
    ITEM = auto()
    SPAN_END = auto()
    SCALE = auto()
    # The slots from here on belong to the L2I module.
    TARGET = auto()
    DERIVATION = auto()
    PREMISE = auto()
    MOVED_SUM = auto()


SIZES = Sizes(len(SYMBOLS), len(DERIVING_OPERATORS), len(Slot), CLUES, MATCH_KINDS, STEP_FEATURES)
_DOCUMENT, _ANYWHERE = ("table", "text"), ("table", "text", "question")

# Each operator's fixed slots, then the slot that repeats until END, if any. None is a change.
_SIGNATURES: dict[StrEnum | None, tuple[tuple[Slot, ...], Slot | None]] = {
    **dict.fromkeys((Op.SUM, Op.AVERAGE), ((Slot.OPERAND,), Slot.OPERAND)),
    **dict.fromkeys((Op.DIFFERENCE, Op.TIMES, Op.RATIO, Op.CHANGE_RATIO), ((Slot.NUMBER, Slot.NUMBER), None)),
    **dict.fromkeys((Op.NEGATE, Op.REPORTED), ((Slot.NUMBER,), None)),
    **dict.fromkeys((Op.MAX, Op.MIN, Op.LARGEST, Op.SMALLEST), ((Slot.CANDIDATE,), Slot.CANDIDATE)),
    **dict.fromkeys(GROUPS, ((Slot.ANCHOR,), None)),
    **dict.fromkeys((Op.ABOVE, Op.BELOW), ((Slot.THRESHOLD, Slot.CANDIDATE), Slot.CANDIDATE)),
    Op.SPANS: ((Slot.ITEM,), Slot.ITEM),
    Op.COUNT: ((Slot.COUNTED,), None),
    **dict.fromkeys(DERIVING_OPERATORS, ((Slot.PREMISE,), None)),
    SketchOp.SWAP_MIN_NUM: ((Slot.PREMISE, Slot.MOVED_SUM), None),
    None: ((Slot.TARGET,), Slot.DERIVATION),
}
# What may fill each slot: symbols, and the sources of facts.
_FILLERS: dict[Slot, tuple[tuple[Symbol, ...], tuple[str, ...]]] = {
    Slot.ANSWER: ((*_ARITHMETIC, *_SELECTIONS, Op.LARGEST, Op.SMALLEST, Op.COUNT), _DOCUMENT),
    Slot.NUMBER: ((*_ARITHMETIC, Op.REPORTED, *CONSTANTS), _ANYWHERE),
    Slot.OPERAND: ((*_ARITHMETIC, *GROUPS, constant(1)), _ANYWHERE),
    Slot.CANDIDATE: (GROUPS, _DOCUMENT),
    Slot.ANCHOR: ((), ("table",)),
    Slot.THRESHOLD: ((constant(0),), ("question",)),
    Slot.COUNTED: (_SELECTIONS, ()),
    Slot.ITEM: ((), _DOCUMENT),
    Slot.SPAN_END: ((), ()),
    Slot.SCALE: (_SCALE_SYMBOLS, ()),
    Slot.TARGET: ((STOP, *GROUPS), _DOCUMENT),
    Slot.DERIVATION: (DERIVING_OPERATORS, ()),
    Slot.PREMISE: ((*_ARITHMETIC, *CONSTANTS), _ANYWHERE),
    Slot.MOVED_SUM: ((), _DOCUMENT),
}


class Unreachable(ValueError):
    """A program that the grammar cannot produce from this encoding."""


class _Frame(NamedTuple):
    op: StrEnum | None
    arguments: tuple[Node, ...] = ()


class Draft(NamedTuple):
    """A program so far. It is a tuple since search makes very many."""

    frames: tuple[_Frame, ...] = ()
    answer: Node | None = None
    magnitudes: bool = False
    scale: str | None = None
    changes: tuple[Intervention, ...] = ()
    span_start: int | None = None
    actions: tuple[int, ...] = (SYMBOL_INDEX[START],)
    # Indices of facts: those pointed at, in order; those that the answer reads; and the changes' targets.
    pointed: tuple[int, ...] = ()
    read: frozenset[int] = frozenset()
    targets: frozenset[int] = frozenset()
    result: Sketch | None = None

    @property
    def slot(self) -> Slot:
        if self.span_start is not None:
            return Slot.SPAN_END
        if self.frames:
            fixed, repeated = _SIGNATURES[self.frames[-1].op]
            count = len(self.frames[-1].arguments)
            return repeated if count >= len(fixed) and repeated is not None else fixed[count]
        return Slot.ANSWER if self.answer is None else Slot.SCALE if self.scale is None else Slot.TARGET

    @property
    def context(self) -> tuple[int, int, int, int]:
        """The slot, its operator's symbol, its place among the arguments, and whether it is part of a change."""
        frame = self.frames[-1] if self.frames else _Frame(None)
        place = len(frame.arguments) if self.frames else len(self.changes)
        return self.slot, SYMBOL_INDEX[frame.op or START], min(place, 3), self.scale is not None


class Grammar:
    """The actions that are open at each step, on one encoded question."""

    symbol_count = len(SYMBOLS)

    def __init__(self, encoding: Encoding, max_changes: int, nested_changes: bool, abstains: bool) -> None:
        self.encoding = encoding
        self.max_changes = max_changes
        self.nested_changes = nested_changes
        self.abstains = abstains
        self.first_token = len(SYMBOLS) + len(encoding.facts)
        self._facts_from = {
            sources: [index for index, fact in enumerate(encoding.facts) if fact.source in sources]
            for sources in {sources for _, sources in _FILLERS.values()}
        }
        # A sum of the few rows that the encoder sees would pass for the total, so rows that go unnamed need a group.
        is_long = len(encoding.document.table.rows) > _LONG_TABLE
        cells = ((index, fact) for index, fact in enumerate(encoding.facts) if is_long and fact.row)
        self._unlisted = {index for index, fact in cells if stems(fact.row_label).isdisjoint(encoding.asked)}

    @cached_property
    def _step_features(self) -> StepFeatures:
        return StepFeatures(self.encoding)

    def start(self) -> Draft:
        return Draft()

    def step_features(self, draft: Draft) -> Floats:
        return self._step_features.for_draft(draft.pointed, draft.read, draft.targets)

    def allowed(self, draft: Draft) -> list[int]:
        slot = draft.slot
        if draft.span_start is not None:
            return [self.first_token + position for position in self.encoding.span_ends(draft.span_start)]
        symbols, sources = _FILLERS[slot]
        frame = draft.frames[-1] if draft.frames else None
        may_end = frame is not None and len(frame.arguments) >= len(_SIGNATURES[frame.op][0])
        overlong = len(draft.actions) > MOST_ACTIONS
        if frame and slot == Slot.DERIVATION and not self.nested_changes:
            return [SYMBOL_INDEX[symbol] for symbol in (symbols if len(frame.arguments) == 1 else (END,))]
        if may_end and overlong:
            return [SYMBOL_INDEX[END]]
        if slot == Slot.TARGET and (overlong or len(draft.changes) >= self.max_changes):
            return [SYMBOL_INDEX[STOP]]
        if slot == Slot.PREMISE and not self.nested_changes:
            symbols, sources = CONSTANTS, ("question",)
        if sources and (overlong or (slot == Slot.TARGET and not self.nested_changes)):
            symbols = tuple(symbol for symbol in symbols if not isinstance(symbol, StrEnum))
        if may_end:
            symbols = (*symbols, END)
        if slot == Slot.SCALE and not draft.magnitudes and any(self.encoding.facts[i].value < 0 for i in draft.read):
            symbols = (*symbols, MAGNITUDES)
        repeated = frame.arguments if frame and slot in (Slot.CANDIDATE, Slot.ITEM) else ()
        taken = {self.encoding.fact_index[node] for node in repeated if isinstance(node, Fact)}
        taken |= draft.targets if slot == Slot.TARGET else self._unlisted if slot == Slot.OPERAND else set()
        actions = [SYMBOL_INDEX[symbol] for symbol in symbols]
        actions += [len(SYMBOLS) + index for index in self._facts_from[sources] if index not in taken]
        if slot in (Slot.ANSWER, Slot.ITEM):
            actions += [self.first_token + position for position in self.encoding.span_starts]
        if slot in (Slot.ANSWER, Slot.TARGET) and self.abstains:
            actions += [self.first_token + position for position in self.encoding.question_starts]
        return actions

    def advance(self, draft: Draft, action: int) -> Draft:
        slot = draft.slot
        draft = draft._replace(actions=(*draft.actions, action))
        if action >= self.first_token:
            position = action - self.first_token
            if draft.span_start is None:
                return draft._replace(span_start=position)
            span = self.encoding.span(draft.span_start, position)
            if span.source == "q":
                sketch = Sketch(draft.answer or span, draft.scale or "", draft.magnitudes, draft.changes, span)
                return draft._replace(result=sketch)
            return self._attach(draft._replace(span_start=None), span)
        if slot == Slot.TARGET and action != SYMBOL_INDEX[STOP]:
            draft = draft._replace(frames=(_Frame(None),))
        if action >= len(SYMBOLS):
            index = action - len(SYMBOLS)
            return self._attach(draft._replace(pointed=(*draft.pointed, index)), self.encoding.facts[index])
        symbol = SYMBOLS[action]
        if isinstance(symbol, StrEnum):
            return draft._replace(frames=(*draft.frames, _Frame(symbol)))
        if isinstance(symbol, Number):
            return self._attach(draft, symbol)
        if symbol == END:
            return self._close(draft)
        if symbol == MAGNITUDES:
            return draft._replace(magnitudes=True)
        if symbol == STOP:
            assert draft.answer is not None and draft.scale is not None
            return draft._replace(result=Sketch(draft.answer, draft.scale, draft.magnitudes, draft.changes))
        return draft._replace(scale=symbol.removeprefix("scale:"))

    def actions(self, sketch: Sketch) -> Iterator[int]:
        """The actions that spell a program."""
        yield from self._spell(sketch.answer)
        if sketch.answer == sketch.absent:
            return
        if sketch.scale not in SCALES:
            raise Unreachable(f"is in {sketch.scale}, a scale that the network cannot choose")
        if sketch.magnitudes:
            yield SYMBOL_INDEX[MAGNITUDES]
        yield SYMBOL_INDEX[f"scale:{sketch.scale}"]
        for change in sketch.changes:
            for node in change.nodes:
                yield from self._spell(node)
            yield SYMBOL_INDEX[END]
        yield from self._spell(sketch.absent) if sketch.absent else [SYMBOL_INDEX[STOP]]

    def _spell(self, node: Node) -> Iterator[int]:
        if isinstance(node, Call):
            yield SYMBOL_INDEX[node.op]
            for argument in node.arguments:
                yield from self._spell(argument)
            if _SIGNATURES[node.op][1] is not None:
                yield SYMBOL_INDEX[END]
        elif isinstance(node, Span) and (positions := self.encoding.positions(node.source, node.start, node.end)):
            yield from (self.first_token + positions[0], self.first_token + positions[-1])
        elif isinstance(node, Fact) and node in self.encoding.fact_index:
            yield len(SYMBOLS) + self.encoding.fact_index[node]
        elif isinstance(node, Number) and node in SYMBOL_INDEX:
            yield SYMBOL_INDEX[node]
        else:
            raise Unreachable("points outside what the encoder sees")

    def _attach(self, draft: Draft, node: Node) -> Draft:
        if draft.scale is None and (isinstance(node, Fact) or (isinstance(node, Call) and node.op in GROUPS)):
            draft = draft._replace(read=draft.read | self._indices(node))
        elif draft.frames == (_Frame(None),):
            draft = draft._replace(targets=draft.targets | self._indices(node))
        if not draft.frames:
            return draft._replace(answer=node)
        *outer, frame = draft.frames
        draft = draft._replace(frames=(*outer, _Frame(frame.op, (*frame.arguments, node))))
        fixed, repeated = _SIGNATURES[frame.op]
        return self._close(draft) if repeated is None and len(frame.arguments) + 1 == len(fixed) else draft

    def _indices(self, node: Node) -> set[int]:
        index = self.encoding.fact_index
        return {index[fact] for fact in operands(node, self.encoding.document) if fact in index}

    def _close(self, draft: Draft) -> Draft:
        frame = draft.frames[-1]
        draft = draft._replace(frames=draft.frames[:-1])
        if frame.op is not None:
            return self._attach(draft, Call(frame.op, frame.arguments))
        target, *steps = frame.arguments
        assert isinstance(target, Fact | Call)
        change = Intervention(target, tuple(step for step in steps if isinstance(step, Call)))
        return draft._replace(changes=(*draft.changes, change))
