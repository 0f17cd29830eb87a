"""Takes the figures out of a document's words. A number is hidden unless a rule here finds it a date or a name."""

import re
from collections.abc import Callable, Iterable, Iterator
from string import ascii_lowercase

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.number_words import IN_WORDS
from hf_l2i.hybrid_qa.document.periods import find_periods
from hf_l2i.hybrid_qa.document.prose import Sentence
from hf_l2i.hybrid_qa.document.quantities import CURRENCY_CODES, MONTH, is_year
from hf_l2i.hybrid_qa.document.words import content_words, stems
from hf_l2i.hybrid_qa.language.programs import ProgramError

_OMITTED = "…"
_STAND_IN = r"\{[a-z]{1,4}\}"
# A document's own "{a}" is hidden too, so that it cannot be taken for a stand-in.
_NUMBER = re.compile(rf"\d+(?:[.,'’]\d+)*|[¼-¾⅐-⅞]|\b{IN_WORDS}\b|(?-i:{_STAND_IN})", re.IGNORECASE)
_TEXT_ID = re.compile(r"\[(p\d+:\d+)(?: [$%])?\]")
_QUOTED = re.compile(r'("[^"]*"|\[[^\]]*\])')

_BEFORE_AMOUNT = re.compile(rf"(?:[$€£¥₹¤=@.]|\b(?:USD|EUR|GBP|RMB|CAD|Rs|RM|{CURRENCY_CODES}))[ (-]{{0,2}}$|\bR$")
_AFTER_AMOUNT = re.compile(
    r"\)?[ -]?(?:[%$€£¢]|(?:per ?cent\w*|pct|bps?|basis|thousand|[mb]illion|trillion|lakh|crore|mn|mm|bn|[kmbx]|cents?"
    r"|pence|dollars?|euros?|pounds?|shares|units)\b)",
    re.IGNORECASE,
)
_ABBREVIATION = re.compile(rf"\b(?:{MONTH}|no)\. ?$|\w\. $", re.IGNORECASE)
_DATE = re.compile(r"\d\d?\.\d\d?\.\d{2,4}|\d{4}\.\d\d?\.\d\d?|\d\d?,\d{4}")
_BEFORE_YEAR = re.compile(
    rf"(?:^|[,(/–-]|\b(?:in|of|for|during|fiscal|fy|year|quarter|q[1-4]|from|to|and|or|since|through|until|the|our|its"
    rf"|before|after|due|with|versus|vs|between|early|late|{MONTH})\.?) ?$",
    re.IGNORECASE,
)
_NAMING_WORD = re.compile(
    r"\b(?:note|item|level|tier|stage|phase|class|series|type|grade|step|part|section|schedule|table|sheet|form|no\."
    r"|year|quarter|month|week|wk|day|period|scenario|case|option|plan|project|product|store|shop|branch|site|plant"
    r"|line|region|zone|team|tranche|round) ?$",
    re.IGNORECASE,
)
# As in "Q1", "F-15" and "INV-1042".
_CODE_LETTERS = re.compile(r"(?<![^\W_])[A-Z]{1,5}-?$")
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b|[QH](?:\b|\d)")
_DURATION = re.compile(r"\+?(?: ?(?:-|–|to) ?\w{1,6})?[ -](?:day|week|month|quarter|year)s?\b", re.IGNORECASE)
_SPAN_ENDED = re.compile(r"[ -](?:weeks?|months?)(?: periods?)? end(?:ed|ing)\b", re.IGNORECASE)
_CONTEXT = 20


class Mask:
    """Hides the numbers of one request behind stand-ins such as {a}, and puts them back into the reply."""

    def __init__(self, question: str) -> None:
        # By a text and a place in it. One for each value would show which hidden numbers are equal.
        self._stand_ins: dict[tuple[str, int], str] = {}
        self._hidden: dict[str, str] = {}
        self._text_numbers: dict[str, Fact] = {}
        # Each number of the question, with the words beside it.
        self._asked: dict[str, set[str]] = {}
        words = [word.stem for word in content_words(question)]
        for place, word in enumerate(words):
            if word[0].isdigit():
                near = [other for other in words[max(0, place - 1) : place + 3] if other.isalpha()]
                self._asked.setdefault(_trimmed(word), set()).update(set(near) - {"percent", "million", "billion"})

    def label(self, text: str) -> str:
        """A row's label, a header or a title. It keeps a span such as "1-30 days", and a name that the question has."""
        return self._hide(text, lambda number: _names_line(number) or self._is_asked_for(number))

    def cell(self, text: str) -> str:
        """The words in a table's body, where "3-5 years" is a figure."""
        return self._hide(text, lambda number: _is_date(number) or _is_name(number) or self._is_asked_for(number))

    def sentence(self, sentence: Sentence) -> str:
        """With each of its facts as an id that a program can use."""
        text = sentence.text
        for fact in reversed(sentence.facts):
            start, end = fact.start - sentence.start, fact.end - sentence.start
            if not _SPAN_ENDED.match(text, end):
                self._text_numbers[fact.id] = fact
                kind = " %" if fact.scale == "percent" else " $" if fact.currency else ""
                text = f"{text[:start]}[{fact.id}{kind}]{text[end:]}"
        ids = [match.span() for match in _TEXT_ID.finditer(text) if match[1] in self._text_numbers]
        return self._hide(text, lambda number: _is_within(number, ids) or _dates_sentence(number))

    def error(self, message: str, labels: Iterable[str]) -> str:
        """A calculator's message may quote any value, so numbers stay only in the document's `labels`, as masked."""
        known = sorted({label for label in labels if label in message and _NUMBER.search(label)}, key=len, reverse=True)
        names = [r"\bTable \d+\b", r"(?<=\[)(?:(?:t\d+)?r\d+c\d+|p\d+:\d+)(?=\])"]
        outside = re.compile(rf"(?P<name>{names[0]})|(?i:{_NUMBER.pattern})")
        either = "|".join(map(re.escape, known)) or "(?!)"
        inside = re.compile(
            rf"(?P<name>{'|'.join(names)})|(?<![\w.$])(?P<label>{either})(?!\w|[.,]\d)|(?i:{_NUMBER.pattern})"
        )

        def replaced(match: re.Match[str]) -> str:
            if match.lastgroup == "label":
                return self.label(match[0])
            return match[0] if match.lastgroup == "name" or match[0] == "one" else _OMITTED

        pieces = _QUOTED.split(message)
        return "".join((inside if place % 2 else outside).sub(replaced, piece) for place, piece in enumerate(pieces))

    def restore(self, reply: str) -> str:
        """The program in the document's own words. Raises `ProgramError` for a stand-in that was never sent."""

        def number(match: re.Match[str]) -> str:
            if match[0] not in self._hidden:
                raise ProgramError(f"{match[0]} is not in the document.")
            return self._hidden[match[0]]

        def as_written(match: re.Match[str]) -> str:
            return self._text_numbers[match[1]].text if match[1] in self._text_numbers else match[0]

        # A quotation must have the text's own words, and a reference only the id.
        program = re.sub(r'"[^"]*"', lambda quotation: _TEXT_ID.sub(as_written, quotation[0]), reply)
        return re.sub(_STAND_IN, number, _TEXT_ID.sub(r"[\1]", program))

    def _hide(self, text: str, stays: Callable[[re.Match[str]], bool]) -> str:
        def replaced(number: re.Match[str]) -> str:
            if stays(number):
                return number[0]
            stand_in = self._stand_ins.setdefault((number.string, number.start()), f"{{{_letters(len(self._hidden))}}}")
            self._hidden[stand_in] = number[0]
            return stand_in

        return _NUMBER.sub(replaced, " ".join(text.split()))

    def _is_asked_for(self, number: re.Match[str]) -> bool:
        """Whether the question itself names the label by this number, as in "the 737" or "the 4.5% notes"."""
        if (near := self._asked.get(_trimmed(number[0].replace(",", "")))) is None:
            return False
        leads = number.start() == 0 and number[0].isdigit() and not _is_amount(number)
        return leads or not near.isdisjoint(stems(number.string))


def without_figures(label: str) -> str:
    """For a label that becomes part of a question."""
    return _NUMBER.sub(lambda number: number[0] if _names_line(number) else _OMITTED, label)


def _names_line(number: re.Match[str]) -> bool:
    is_span = not _is_amount(number) and _is_small(number[0]) and _DURATION.match(number.string, number.end())
    return bool(is_span) or _is_date(number) or _is_name(number)


def _dates_sentence(number: re.Match[str]) -> bool:
    """In prose, "2010 employees" is more like a year than it would be in a header."""
    if is_year(number[0]):
        return _is_date(number) and _BEFORE_YEAR.search(_before(number)) is not None
    return _is_date(number) or _SPAN_ENDED.match(number.string, number.end()) is not None or _is_code(number)


def _is_date(number: re.Match[str]) -> bool:
    written = number[0]
    is_short = written.isalpha() or (written.isdigit() and len(written) <= 2)
    # "2024 units" heads a column, and `find_periods` takes it for an amount.
    if is_year(written) and number.start() == 0 and written != "2000" and not _is_amount(number):
        return True
    if _is_amount(number) or not (is_short or is_year(written) or _DATE.fullmatch(written)):
        return False
    return _is_within(number, _periods(number.string))


def _periods(text: str) -> Iterator[tuple[int, int]]:
    return ((mention.start, mention.end) for mention in find_periods(text))


def _is_name(number: re.Match[str]) -> bool:
    """As in "Level 3", the footnote of "Revenue (1)", "one-time costs" and the unit "£000"."""
    written, before, after = number[0], _before(number), number.string[number.end() :]
    if written == "000":
        return True
    if _is_amount(number):
        return False
    is_footnote = len(written) == 1 and before.endswith("(") and after.startswith(")") and len(before) > 1
    is_numbered = _is_small(written) and _NAMING_WORD.search(before) is not None
    return written.lower() == "one" or is_footnote or is_numbered or _is_code(number)


def _is_code(number: re.Match[str]) -> bool:
    written = number[0]
    if not written.isdigit() or _is_amount(number):
        return False
    is_ordinal = len(written) <= 2 and _ORDINAL.match(number.string, number.end()) is not None
    return is_ordinal or (len(written) <= 6 and _CODE_LETTERS.search(_before(number)) is not None)


def _is_amount(number: re.Match[str]) -> bool:
    before = _before(number)
    if _BEFORE_AMOUNT.search(before) and not _ABBREVIATION.search(before):
        return True
    after = _AFTER_AMOUNT.match(number.string, number.end())
    # A year may head a column of money or percentages, as in "2024 £m" and "2024 %".
    return after is not None and not (is_year(number[0]) and re.match(r" (?:[%$€£]|shares|units)", after[0], re.I))


def _is_small(written: str) -> bool:
    return written.isalpha() or (written.isdigit() and len(written) <= 3)


def _is_within(number: re.Match[str], spans: Iterable[tuple[int, int]]) -> bool:
    return any(start <= number.start() and number.end() <= end for start, end in spans)


def _before(number: re.Match[str]) -> str:
    return number.string[max(0, number.start() - _CONTEXT) : number.start()]


def _trimmed(digits: str) -> str:
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def _letters(index: int) -> str:
    """a to z, then aa."""
    rest, last = divmod(index, len(ascii_lowercase))
    return (_letters(rest - 1) if rest else "") + ascii_lowercase[last]
