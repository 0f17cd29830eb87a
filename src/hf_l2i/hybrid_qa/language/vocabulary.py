"""The language's words and signs, which its parser and its printer share."""

from typing import NamedTuple

from .expressions import Op


class Function(NamedTuple):
    """`most` is None for any number of arguments. `example` is shown to someone who gives the wrong number."""

    op: Op
    fewest: int
    most: int | None
    example: str


FUNCTIONS = {
    "sum": Function(Op.TOTAL, 1, None, "sum([Sales, *])"),
    "average": Function(Op.AVERAGE, 1, None, "average([Sales, *])"),
    "min": Function(Op.MIN, 1, None, "min([Sales, *])"),
    "max": Function(Op.MAX, 1, None, "max([Sales, *])"),
    "abs": Function(Op.ABS, 1, 1, "abs([Sales, 2024] - [Costs, 2024])"),
    "growth": Function(Op.CHANGE_RATIO, 2, 2, "growth([Sales, 2024], [Sales, 2023])"),
    "cagr": Function(Op.CAGR, 1, 3, "cagr([Sales, 2024], [Sales, 2020])"),
    "reported": Function(Op.REPORTED, 1, 1, "reported([Sales, 2024])"),
    "cells": Function(Op.CELLS, 1, None, "cells([Rent, 2024], [Fuel, 2023])"),
    "largest": Function(Op.LARGEST, 1, None, "largest([Sales, *])"),
    "smallest": Function(Op.SMALLEST, 1, None, "smallest([Sales, *])"),
    "top": Function(Op.TOP, 2, None, "top(3, [Sales, *])"),
    "bottom": Function(Op.BOTTOM, 2, None, "bottom(3, [Sales, *])"),
    "above": Function(Op.ABOVE, 2, None, "above(100, [Sales, *])"),
    "below": Function(Op.BELOW, 2, None, "below(100, [Sales, *])"),
    "count": Function(Op.COUNT, 1, 1, "count(above(100, [Sales, *]))"),
    "list": Function(Op.SPANS, 1, None, "list([Sales, 2024], [Sales, 2023])"),
}
FUNCTION_SYNONYMS = {"avg": "average", "mean": "average"}

SUMS = {"+": Op.SUM, "-": Op.DIFFERENCE}
PRODUCTS = {"*": Op.TIMES, "/": Op.RATIO}
POWERS = ("^", "**")
# The last spelling of each is the one that is printed.
COMPARISON_SIGNS = {
    **dict.fromkeys(("==", "="), Op.EQUAL),
    **dict.fromkeys(("<>", "≠", "!="), Op.UNEQUAL),
    **dict.fromkeys(("≥", ">="), Op.AT_LEAST),
    **dict.fromkeys(("≤", "<="), Op.AT_MOST),
    ">": Op.GREATER,
    "<": Op.LESS,
}
KEYWORDS = ("if", "and", "or", "where", "hold", "exclude", "solve", "for")
ASSIGNMENTS = {"=": Op.SWAP, "+=": Op.ADD, "-=": Op.MINUS, "*=": Op.MULTIPLY, "/=": Op.DIVISION}

# The words for each scale, after a number or as the answer's unit.
SCALE_WORDS = {
    **dict.fromkeys(("k", "thousand", "thousands"), "thousand"),
    **dict.fromkeys(("m", "mm", "mn", "million", "millions"), "million"),
    **dict.fromkeys(("b", "bn", "billion", "billions"), "billion"),
    **dict.fromkeys(("%", "percent"), "percent"),
}
POINT_WORDS = ("point", "points", "pt", "pts", "pp")
BASIS_POINT_WORDS = ("bp", "bps")
NO_SCALE_WORDS = ("units", "none")
CURRENCIES = "$€£¥₹¤"
