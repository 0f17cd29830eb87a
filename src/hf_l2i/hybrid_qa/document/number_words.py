"""Numbers written in words, such as "twenty-five", "two hundred and ten thousand" or "half a million"."""

import re
from decimal import Decimal

_SMALL = re.findall(
    r"\w+",
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen""",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {word: value for value, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_SCALES = {"thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7, "billion": 10**9}
_FRACTIONS = {"half": Decimal("0.5"), "quarter": Decimal("0.25"), "quarters": Decimal("0.25")}

_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_DIGIT = rf"(?:{'|'.join(_SMALL[:10])})\b"
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})\b(?:[- ](?!zero){_DIGIT})?|(?:{'|'.join(_SMALL)})\b)"
# In "between one hundred and two hundred", the "and" parts two numbers.
_GROUP = (
    rf"(?:(?:{_BELOW_100}|a|\d\d?)[- ]hundred\b(?:(?: and)?[- ](?!{_BELOW_100}[- ]hundred){_BELOW_100})?|{_BELOW_100})"
)


def _with_smaller(scale: str, smaller: str) -> str:
    """Matches up to the last scale word of "two million five hundred thousand", or to the end if none comes last."""
    return rf" {scale}(?: {smaller}| and {_BELOW_100}(?![- ](?:hundred|{_DIGIT}|{_SCALE})))"


_UNITS = rf"{_GROUP}(?![- ](?:hundred|{_DIGIT}|{_SCALE}))"
_THOUSANDS = rf"(?:{_GROUP}(?:{_with_smaller('thousand', _UNITS)}|(?= thousand\b))|{_UNITS})"
_MILLIONS = rf"(?:{_GROUP}(?:{_with_smaller('million', _THOUSANDS)}|(?= million\b))|{_THOUSANDS})"
_LARGER = (
    *(_with_smaller("billion", _MILLIONS), _with_smaller("million", _THOUSANDS)),
    _with_smaller("thousand", _UNITS),
)

# A scale word that comes last is left for the caller, which reads it as it does after digits.
IN_WORDS = (
    rf"(?a:(?:half|(?:a |one[- ])?quarter|three[- ]quarters)(?: of)?[- ]a(?=[- ]{_SCALE})"
    rf"|(?:{_GROUP}|a(?= {_SCALE}))"
    rf"(?: point(?: {_DIGIT})+|[- ]and[- ](?:a|one)[- ](?:half|quarter)\b|{'|'.join(_LARGER)})?)"
)


def value_of_words(text: str, last_scale: str = "") -> Decimal:
    """The value of a match of `IN_WORDS`, in the unit of the scale word that follows it."""
    words = re.findall(r"\w+", text.lower())
    if "point" in words:
        point = words.index("point")
        decimals = "".join(str(_VALUES[word]) for word in words[point + 1 :])
        return value_of_words(" ".join(words[:point])) + Decimal(f"0.{decimals}")
    if fraction := next((_FRACTIONS[word] for word in words if word in _FRACTIONS), None):
        if "and" in words:
            return value_of_words(" ".join(words[:-3])) + fraction
        return fraction * _VALUES.get(words[0], 1)
    larger, group = 0, 0
    for word in words:
        if word in _SCALES:
            larger, group = larger + group * _SCALES[word], 0
        elif word == "hundred":
            group *= 100
        elif word != "and":
            group += int(word) if word.isdigit() else _VALUES.get(word, 1)
    return Decimal(larger) / _SCALES.get(last_scale, 1) + group
