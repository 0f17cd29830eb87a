"""The outline grammar's fixed actions, and what follows each. Saved models depend on the order of `SYMBOLS`."""

from decimal import Decimal
from enum import IntEnum, StrEnum, auto

from ...document.quantities import SCALES
from ...language.expressions import COMPARISONS, Number, Op, constant
from ...language.programs import Unit
from .items import Kind


class Act(StrEnum):
    """The actions that are no operator of the language."""

    START = auto()
    END = auto()
    # The parts of a program. The changes come first, so that the network can be told what follows from them.
    CHANGE = auto()
    HOLD_REST = auto()
    ASK = auto()
    # The question's words for something that the document lacks, which end the program.
    ABSENT = auto()
    # A cell or a group is a line and then a column. REFERENCE is never chosen: pointing at a line implies it.
    REFERENCE = auto()
    ROWS = auto()
    NEW_LINE = auto()
    COLUMNS = auto()
    OPEN_END = auto()
    EVERY_COLUMN = auto()
    NO_COLUMN = auto()
    NEXT_PERIOD = auto()
    # X - reported(X), reported(X) - X and growth(X, reported(X)).
    EFFECT = auto()
    FALL = auto()
    EFFECT_GROWTH = auto()
    # Other readings of a number of the question.
    NEGATIVE = auto()
    AS_PERCENT = auto()
    AS_POINTS = auto()
    AS_PLAIN = auto()
    AS_MONEY = auto()
    IS_NOT = auto()
    # Texts as answers.
    QUOTE = auto()
    LABEL = auto()
    YEAR = auto()
    # Drops the signs of the answer's cells, as when costs in parentheses are compared.
    MAGNITUDES = auto()
    OWN_UNIT = auto()


class Slot(IntEnum):
    """What the grammar expects next."""

    PART = 0
    ANSWER = auto()
    EXPRESSION = auto()
    CONDITION = auto()
    TARGET = auto()
    DERIVATION = auto()
    ROW = auto()
    COLUMN = auto()
    RANGE_END = auto()
    PERIOD = auto()
    NUMBER = auto()
    VALUE = auto()
    LISTED = auto()
    LABELLED = auto()
    WORD = auto()
    TEXT = auto()
    LAST_TOKEN = auto()
    UNIT = auto()


Symbol = str | Number | Unit

CONSTANTS = (
    *map(constant, (0, 1, 2, 3, 4, 5, 6, 10, 12, 52, 100, 365, 1000)),
    *(Number(Decimal(value), "percent") for value in (1, 5, 10, 20, 25, 50, 100)),
)
UNITS = tuple(Unit(scale, converts) for converts in (True, False) for scale in SCALES)
# For a question that says a measure in words which the glossary lacks.
MEASURES = (
    *("gross profit", "total revenue", "total costs", "total liabilities", "depreciation and amortization"),
    *("total debt", "gross margin", "operating margin", "net margin", "EBITDA margin", "pre-tax margin"),
    *("contribution margin", "free cash flow margin", "tax rate", "cost-to-income ratio", "opex ratio"),
    *("R&D intensity", "payout ratio", "EBITDA", "free cash flow", "unit margin", "interest cover", "ROE", "ROA"),
    *("ROCE", "asset turnover", "inventory turnover", "net debt to EBITDA", "current ratio", "quick ratio"),
    *("cash ratio", "working capital", "net debt", "net assets", "debt to equity", "liabilities to equity"),
    *("debt ratio", "equity ratio", "DSO", "DIO", "DPO", "cash conversion cycle"),
)
READINGS = (Act.NEGATIVE, Act.AS_PERCENT, Act.AS_POINTS, Act.AS_PLAIN, Act.AS_MONEY)
# They come last, as the deriving head scores them.
DERIVING_OPERATORS = (Op.SWAP, Op.ADD, Op.MINUS, Op.MULTIPLY, Op.DIVISION, Op.HOLD, Op.EXCLUDE)

_BINARY = (Op.DIFFERENCE, Op.TIMES, Op.RATIO, Op.CHANGE_RATIO, Op.POWER, Op.TOP, Op.BOTTOM)
_UNARY = (Op.NEGATE, Op.ABS, Op.REPORTED, Op.COUNT, Act.EFFECT, Act.FALL, Act.EFFECT_GROWTH)
_SEVERAL = (Op.SUM, Op.TOTAL, Op.AVERAGE, Op.MAX, Op.MIN, Op.CELLS, Op.CAGR, Op.LARGEST, Op.SMALLEST)
_THRESHOLDS = (Op.ABOVE, Op.BELOW)
_E = Slot.EXPRESSION

# Each symbol's fixed slots, and then the slot that repeats until END, if any.
SIGNATURES: dict[Symbol, tuple[tuple[Slot, ...], Slot | None]] = {
    **dict.fromkeys((*_BINARY, *COMPARISONS), ((_E, _E), None)),
    **dict.fromkeys(_UNARY, ((_E,), None)),
    **dict.fromkeys(_SEVERAL, ((_E,), _E)),
    **dict.fromkeys(_THRESHOLDS, ((_E, _E), _E)),
    **dict.fromkeys((Op.AND, Op.OR), ((Slot.CONDITION, Slot.CONDITION), Slot.CONDITION)),
    Op.WHERE: ((_E, Slot.CONDITION), None),
    Op.SOLVE: ((Slot.TARGET, _E, _E), None),
    Op.SPANS: ((Slot.LISTED,), Slot.LISTED),
    Op.PROJECT: ((Slot.PERIOD,), None),
    Op.INSERT: ((Slot.WORD, Slot.LAST_TOKEN, Slot.ROW), None),
    Act.CHANGE: ((Slot.TARGET, Slot.DERIVATION), None),
    Act.ASK: ((Slot.ANSWER, Slot.UNIT), None),
    Act.MAGNITUDES: ((Slot.UNIT,), None),
    Act.ABSENT: ((Slot.WORD, Slot.LAST_TOKEN), None),
    Act.QUOTE: ((Slot.TEXT, Slot.LAST_TOKEN), None),
    **dict.fromkeys((Act.LABEL, Act.YEAR), ((Slot.LABELLED,), None)),
    Act.REFERENCE: ((Slot.ROW, Slot.COLUMN), None),
    Act.ROWS: ((Slot.ROW, Slot.ROW, Slot.COLUMN), None),
    Act.COLUMNS: ((Slot.RANGE_END, Slot.RANGE_END), None),
    **dict.fromkeys(READINGS, ((Slot.NUMBER,), None)),
    Act.IS_NOT: ((Slot.VALUE,), None),
    **dict.fromkeys(DERIVING_OPERATORS[:5], ((_E,), None)),
}

_OPERATORS = [symbol for symbol in SIGNATURES if isinstance(symbol, Op) and symbol not in DERIVING_OPERATORS]
SYMBOLS: tuple[Symbol, ...] = (*Act, *CONSTANTS, *UNITS, *MEASURES, *_OPERATORS, *DERIVING_OPERATORS)
SYMBOL_INDEX = {symbol: index for index, symbol in enumerate(SYMBOLS)}

_LINES = (Kind.ROW, Kind.SECTION, Kind.MEASURE, Kind.PERIOD)
_CELLS = (*MEASURES, Act.ROWS, Act.NEW_LINE, Act.ABSENT)
_TEXTS = (Act.QUOTE, Act.LABEL, Act.YEAR)
_CONDITIONS = (*COMPARISONS, Op.AND, Op.OR)
_FORMULAS = (*_BINARY, *_UNARY, *_SEVERAL, *_THRESHOLDS, Op.WHERE, *_CELLS)
_NUMBERS: tuple[Symbol, ...] = (*CONSTANTS, *READINGS)

# What may fill each slot: symbols, and kinds of item.
FILLERS: dict[Slot, tuple[tuple[Symbol, ...], tuple[Kind, ...]]] = {
    Slot.PART: ((Act.CHANGE, Op.PROJECT, Op.INSERT, Act.HOLD_REST, Act.ASK, Act.ABSENT), ()),
    Slot.ANSWER: ((*_FORMULAS, *_CONDITIONS, *_TEXTS, Op.SOLVE, Op.SPANS), (*_LINES, Kind.TEXT_NUMBER)),
    Slot.EXPRESSION: ((*_FORMULAS, *_CONDITIONS, *_NUMBERS, Op.SPANS), (*_LINES, Kind.TEXT_NUMBER, Kind.NUMBER)),
    Slot.CONDITION: ((*_CONDITIONS, Act.IS_NOT), (Kind.VALUE,)),
    Slot.TARGET: (_FORMULAS, (*_LINES, Kind.TEXT_NUMBER)),
    Slot.DERIVATION: (DERIVING_OPERATORS, ()),
    Slot.ROW: ((), (Kind.ROW,)),
    Slot.COLUMN: ((Act.EVERY_COLUMN, Act.COLUMNS, Act.NO_COLUMN, Act.NEXT_PERIOD), (Kind.COLUMN, Kind.PERIOD)),
    Slot.RANGE_END: ((Act.OPEN_END,), (Kind.COLUMN, Kind.PERIOD)),
    Slot.PERIOD: ((Act.NEXT_PERIOD,), (Kind.PERIOD,)),
    Slot.NUMBER: (_NUMBERS, (Kind.NUMBER,)),
    Slot.VALUE: ((), (Kind.VALUE,)),
    Slot.LISTED: (_TEXTS, (Kind.ROW, Kind.TEXT_NUMBER)),
    Slot.LABELLED: ((), (Kind.ROW, Kind.COLUMN, Kind.SECTION, Kind.VALUE)),
    Slot.WORD: ((), ()),
    Slot.TEXT: ((), ()),
    Slot.LAST_TOKEN: ((), ()),
    Slot.UNIT: ((Act.OWN_UNIT, Act.MAGNITUDES, *UNITS), ()),
}
