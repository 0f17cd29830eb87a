"""Programs as sequences of actions, in prefix order. An action is an index into [symbols | items | tokens].

    CHANGE <Rent> <2024> ADD <5%> ASK growth <Total> <2024> <Total> <2023> OWN_UNIT

is `growth([Total, 2024], [Total, 2023]) if [Rent, 2024] += 5%`.
"""

import re
from functools import cached_property
from typing import Any, NamedTuple

from ...language.expressions import Op, Span
from ...language.programs import Change, Program, Unit
from ..decoding.columns import Floats, Sizes
from .building import build, leaf, magnitudes, own_unit
from .encoding import FOLLOW_UP, OutlineEncoding
from .feature_names import CLUES, MATCH_KINDS, STEP_FEATURES
from .features import Features
from .items import Item, Kind
from .step_features import StepFeatures
from .symbols import DERIVING_OPERATORS, FILLERS, MEASURES, SIGNATURES, SYMBOL_INDEX, SYMBOLS, Act, Slot, Symbol

OUTLINE_SIZES = Sizes(len(SYMBOLS), len(DERIVING_OPERATORS), len(Slot), CLUES, MATCH_KINDS, STEP_FEATURES)
# Past this many actions a draft may only finish what it has begun, so that every search ends.
MOST_ACTIONS = 64
# Only the text can give a reason; no figure answers "Why did sales grow?".
_ASKS_WHY = re.compile(r"\W*why\b", re.IGNORECASE)
_EXPRESSIONS = (Slot.ANSWER, Slot.EXPRESSION, Slot.CONDITION, Slot.TARGET, Slot.NUMBER, Slot.LISTED)
_STAND_ALONE = (Kind.VALUE, Kind.TEXT_NUMBER, Kind.NUMBER)
_SYMBOL_ACTIONS = {slot: [SYMBOL_INDEX[symbol] for symbol in symbols] for slot, (symbols, _) in FILLERS.items()}


class _Frame(NamedTuple):
    op: Symbol
    arguments: tuple[Any, ...] = ()


class Spelled(NamedTuple):
    """A finished program, with the indices of the items that it points at."""

    program: Program
    pointed: tuple[int, ...]


class Draft(NamedTuple):
    """A program so far. `result` is the finished one, or the question's words for what the document lacks."""

    frames: tuple[_Frame, ...] = ()
    changes: tuple[Change, ...] = ()
    recompute: bool = True
    actions: tuple[int, ...] = (SYMBOL_INDEX[Act.START],)
    # Indices of items: all that were pointed at, those in the changes' targets, and those in the answer.
    pointed: tuple[int, ...] = ()
    targets: tuple[int, ...] = ()
    read: tuple[int, ...] = ()
    result: Spelled | Span | None = None

    @property
    def slot(self) -> Slot:
        if not self.frames:
            return Slot.PART
        fixed, repeated = SIGNATURES[self.frames[-1].op]
        count = len(self.frames[-1].arguments)
        return repeated if count >= len(fixed) and repeated is not None else fixed[count]

    @property
    def context(self) -> tuple[int, int, int, int]:
        """The slot, its operator's symbol, its place among the arguments, and whether it is part of a change."""
        if not self.frames:
            return Slot.PART, 0, min(len(self.changes), 3), True
        # A line's column is told where the line stands.
        op, arguments = self.frames[-2] if self.frames[-1].op == Act.REFERENCE else self.frames[-1]
        return self.slot, SYMBOL_INDEX[op], min(len(arguments), 3), self.frames[0].op != Act.ASK


class OutlineGrammar:
    """The actions that are open at each step, on one encoded question."""

    symbol_count = len(SYMBOLS)

    def __init__(self, encoding: OutlineEncoding, max_changes: int, abstains: bool) -> None:
        self.encoding, self.max_changes, self.abstains = encoding, max_changes, abstains
        self.first_token = len(SYMBOLS) + len(encoding.items)
        self._open: dict[Slot, list[int]] = {}

    @cached_property
    def features(self) -> Features:
        return Features(self.encoding)

    @cached_property
    def _step_features(self) -> StepFeatures:
        return StepFeatures(self.encoding, self.features)

    def start(self) -> Draft:
        return Draft()

    def step_features(self, draft: Draft) -> Floats:
        return self._step_features.for_draft(draft.pointed, draft.targets, draft.read)

    def allowed(self, draft: Draft) -> list[int]:
        """Never empty: a draft that can go nowhere else may take END, which gives it up."""
        slot, overlong = draft.slot, len(draft.actions) > MOST_ACTIONS
        frame = draft.frames[-1] if draft.frames else _Frame(Act.START)
        if slot == Slot.PART and (overlong or len(draft.changes) >= self.max_changes):
            return [SYMBOL_INDEX[symbol] for symbol in ((Act.ASK, Act.ABSENT) if self.abstains else (Act.ASK,))]
        if overlong and slot != Slot.UNIT:
            return [SYMBOL_INDEX[Act.END]]
        if slot == Slot.LAST_TOKEN:
            return [self.first_token + position for position in self._ends(frame.arguments[0])]
        actions = self._fillers(slot)
        if slot == Slot.COLUMN and frame.op == Act.REFERENCE:
            actions = self._columns_of(frame.arguments[0], actions)
        if slot == Slot.UNIT and frame.op == Act.MAGNITUDES:
            actions = [action for action in actions if action != SYMBOL_INDEX[Act.MAGNITUDES]]
        may_end = slot != Slot.PART and len(frame.arguments) >= len(SIGNATURES[frame.op][0])
        return [*actions, SYMBOL_INDEX[Act.END]] if may_end or not actions else actions

    def advance(self, draft: Draft, action: int) -> Draft:
        slot = draft.slot
        draft = draft._replace(actions=(*draft.actions, action))
        if action >= self.first_token:
            return self._attach(draft, action - self.first_token)
        if action >= len(SYMBOLS):
            item = self.encoding.items[action - len(SYMBOLS)]
            draft = _noted(draft, action - len(SYMBOLS))
            if slot not in _EXPRESSIONS:
                return self._attach(draft, item)
            return self._attach(draft, leaf(item)) if item.kind in _STAND_ALONE else _opened(draft, item)
        symbol = SYMBOLS[action]
        if symbol == Act.END:
            is_whole = len(draft.frames[-1].arguments) >= len(SIGNATURES[draft.frames[-1].op][0])
            return self._close(draft) if is_whole else draft._replace(result=Span("q", 0, 0, ""))
        if symbol == Act.HOLD_REST:
            return draft._replace(recompute=False)
        if symbol in MEASURES or symbol == Act.NEW_LINE:
            return _opened(draft, symbol)
        if symbol in SIGNATURES:
            return draft._replace(frames=(*draft.frames, _Frame(symbol)))
        return self._attach(draft, symbol)

    def _fillers(self, slot: Slot) -> list[int]:
        if slot not in self._open:
            encoding = self.encoding
            closed = {SYMBOL_INDEX[Act.ABSENT]} if not self.abstains else set()
            closed |= set() if encoding.sentences else {SYMBOL_INDEX[Act.QUOTE]}
            actions = [action for action in _SYMBOL_ACTIONS[slot] if action not in closed]
            actions += [len(SYMBOLS) + index for kind in FILLERS[slot][1] for index in encoding.by_kind[kind]]
            if slot == Slot.ANSWER and _ASKS_WHY.match(encoding.question.rpartition(FOLLOW_UP)[2]):
                actions = [action for action in actions if action == SYMBOL_INDEX[Act.QUOTE]]
            if slot in (Slot.WORD, Slot.TEXT):
                length = encoding.question_length
                positions = range(1, length - 1) if slot == Slot.WORD else range(length, len(encoding.tokens))
                actions += [self.first_token + own for own in positions if self._is_edge(own, at_end=False)]
            self._open[slot] = actions
        return self._open[slot]

    def _columns_of(self, line: Item | Symbol, actions: list[int]) -> list[int]:
        """A row has only its own columns. Where periods run down the table, a measure's period is a row."""
        items, by_kind = self.encoding.items, self.encoding.by_kind
        if isinstance(line, Item) and line.kind == Kind.ROW:
            own = self.encoding.outline.cells[line]
            lacking = {len(SYMBOLS) + index for index in by_kind[Kind.COLUMN] if items[index] not in own}
            return [action for action in actions if action not in lacking]
        if isinstance(line, Item) and line.kind != Kind.MEASURE:
            return actions
        # A measure's lines are in a filing's statements, whose columns the notes call by other names.
        stated = self.encoding.outline.statement_columns
        if stated.intersection(items):
            lacking = {len(SYMBOLS) + index for index in by_kind[Kind.COLUMN] if items[index] not in stated}
            actions = [action for action in actions if action not in lacking]
        return [*actions, *(len(SYMBOLS) + index for index in by_kind[Kind.ROW])]

    def _ends(self, first: int) -> list[int]:
        encoding, sentence = self.encoding, self.encoding.tokens[first].sentence
        own = range(first, len(encoding.tokens) if sentence else encoding.question_length - 1)
        return [i for i in own if encoding.tokens[i].sentence is sentence and self._is_edge(i, at_end=True)] or [first]

    def _is_edge(self, position: int, at_end: bool) -> bool:
        """Whether a token starts, or ends, a word."""
        token = self.encoding.tokens[position]
        text = token.sentence.text if token.sentence else self.encoding.question
        offset = token.end if at_end else token.start
        return not (0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum())

    def _attach(self, draft: Draft, argument: Any) -> Draft:
        if not draft.frames:
            return draft._replace(changes=(*draft.changes, argument))
        *outer, frame = draft.frames
        draft = draft._replace(frames=(*outer, _Frame(frame.op, (*frame.arguments, argument))))
        fixed, repeated = SIGNATURES[frame.op]
        return self._close(draft) if repeated is None and len(frame.arguments) + 1 == len(fixed) else draft

    def _close(self, draft: Draft) -> Draft:
        (op, arguments), draft = draft.frames[-1], draft._replace(frames=draft.frames[:-1])
        if op in (Act.ABSENT, Act.QUOTE, Op.INSERT):
            arguments = (self.encoding.span(*arguments[:2]), *arguments[2:])
        if op == Act.ABSENT:
            return draft._replace(result=arguments[0])
        if op == Act.MAGNITUDES:
            op, arguments = Act.ASK, (magnitudes(draft.frames[0].arguments[0]), arguments[0])
        if op == Act.ASK:
            unit = own_unit(arguments[0]) or (arguments[1] if isinstance(arguments[1], Unit) else None)
            program = Program(arguments[0], unit, draft.changes, draft.recompute)
            return draft._replace(result=Spelled(program, draft.pointed))
        built = arguments[0] if op == Act.QUOTE else build(op, arguments, self.encoding.outline, draft.changes)
        return self._attach(draft, built)


def _opened(draft: Draft, line: Item | Symbol) -> Draft:
    return draft._replace(frames=(*draft.frames, _Frame(Act.REFERENCE, (line,))))


def _noted(draft: Draft, index: int) -> Draft:
    part = draft.frames[0]
    is_solved = len(draft.frames) > 1 and draft.frames[1] == _Frame(Op.SOLVE)
    if is_solved or part == _Frame(Act.CHANGE):
        draft = draft._replace(targets=(*draft.targets, index))
    elif part.op == Act.ASK:
        draft = draft._replace(read=(*draft.read, index))
    return draft._replace(pointed=(*draft.pointed, index))
