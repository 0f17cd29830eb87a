"""Finds the text that states a table's unit, such as "(in millions)", outside the table."""

import re
from collections.abc import Iterable
from functools import lru_cache

from hf_l2i.hybrid_qa.document.cells import EMPTY, Grid, filled_texts, has_amounts, text_cell
from hf_l2i.hybrid_qa.document.grids import header_length
from hf_l2i.hybrid_qa.document.quantities import CURRENCY_CODES, stated_scale

from .lines import INTRODUCES, LONGEST_LINE, Kind, Line, kind_of

# "Millions of customers" and "one billion" state no unit.
_NO_UNIT = re.compile(
    r"(?<!\bin )\b(?:thousand|million|billion)s of (?!(?:[\w.]+ ){0,2}(?:dollars|euros?|pounds|yen|francs|rupees|shares"
    r"|units|kron[eo]r|yuan|won|pesos|reais|(?-i:[A-Z]{3}))\b|\W|US)"
    r"|\b(?:an?|one|two|three|four|five|six|seven|eight|nine|ten|several|hundred|per|multi)"
    r"[ -](?:thousand|[mb]illion)\b",
    re.IGNORECASE,
)
_HINT = re.compile(
    r"illion(?<!\d [mb]illion)|ousand|000(?<!\d,000)|lakh|lacs?\b|crore|crs?\b|usd|eur|gbp|rmb|mio|mrd|tsd"
    r"|\([kmb]n?\)|[$€£₹](?:(?<=[kmt].)|(?!\s?[\d(]))"
    rf"|\b[kmtb]?(?:{CURRENCY_CODES.lower()}|kr)[km]?\b|['’](?:m|bn)\b|in [$€£]1,000"
)
_BRACKETS = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_IN_UNIT = re.compile(r"\bin (?:\S+ ){0,2}(?:thousands|millions|billions|lakhs|crores)\b", re.IGNORECASE)
_SENTENCE_START = re.compile(r"(?<=[a-z\d)][.!?]) (?=[A-Z])")
_GENERAL = re.compile(r"\b(?:otherwise|tabular|throughout|in (?:the |all )?tables)\b", re.IGNORECASE)
_NOTES = re.compile(r"notes to .{0,60}(?:statements|accounts)\b", re.IGNORECASE)
_FORM_ITEM = re.compile(r"item \d{1,2}[a-c]?\b|signatures?$|exhibit \d", re.IGNORECASE)
_HEADINGS_PASSED, _LINES_UNDER_NOTES = 3, 3


def unit_in(text: str) -> str:
    """The part of a line that states a unit: its brackets if they hold all of that, or else a short sentence."""
    text = text[-4 * LONGEST_LINE :]
    if not _states_unit(text):
        return ""
    brackets = [aside for aside in _BRACKETS.findall(text) if _states_unit(aside)]
    if len(text) <= LONGEST_LINE and (len(brackets) != 1 or _states_unit(text.replace(brackets[0], ""))):
        return text
    sentences = [sentence for sentence in _SENTENCE_START.split(text) if _IN_UNIT.search(sentence)]
    if brackets:
        return str(brackets[-1])
    return sentences[-1] if sentences and len(sentences[-1]) <= 2 * LONGEST_LINE else ""


def unit_above(above: list[tuple[Line, Kind]]) -> str:
    """The unit among a table's headings or in its introduction, even on the page before. The nearest line is first."""
    units: list[str] = []
    headings, has_prose, is_same_page = 0, False, True
    for line, kind in above:
        if kind is Kind.PAGE_END:
            is_same_page = False
            if headings or has_prose or units:
                break
        elif kind in (Kind.DETAIL, Kind.HEADING, Kind.PROSE):
            if kind is Kind.PROSE and (has_prose or headings or units) and not INTRODUCES.search(line.text):
                break
            # A note at the foot of the page before is no part of this table's headings.
            if (is_same_page or not _GENERAL.search(line.text) or kind is Kind.PROSE) and (unit := unit_in(line.text)):
                units.append(unit)
            has_prose = has_prose or kind is Kind.PROSE
            headings += kind is Kind.HEADING
            if (kind is not Kind.DETAIL and units) or headings > _HEADINGS_PASSED or (has_prose and headings):
                break
    return " ".join(dict.fromkeys(reversed(units)))


def unit_under_title(above: list[tuple[Line, Kind]]) -> str:
    """Two lines may share the work, as "(Dollars in millions)" and "(Shares in thousands)"."""
    units = []
    for line, kind in above:
        if kind is not Kind.DETAIL:
            break
        units.append(unit_in(line.text))
    return " ".join(filter(None, reversed(units)))


def general_unit(above: Iterable[Line]) -> str | None:
    """The nearest unit that is stated for all the tables under it, as at the head of the notes to the accounts.

    It is "" at the start of a form's item, where any such statement lapses, and None if the lines do not say.
    """
    unit, distance = "", 0
    for index, line in enumerate(above):
        text = line.text
        if _NOTES.match(text) and unit and distance < _LINES_UNDER_NOTES:
            return unit
        if len(text) <= LONGEST_LINE and _FORM_ITEM.match(text) and kind_of(line) is Kind.HEADING:
            return ""
        distance += 1
        if not ("illions" in text or "ousands" in text or "ONS" in text or "NDS" in text or "000" in text):
            continue
        for sentence in _SENTENCE_START.split(text):
            is_general = index and _GENERAL.search(sentence) and not re.search(r"follow|below|above|:$", sentence)
            if is_general and _IN_UNIT.search(sentence) and (stated := unit_in(sentence)):
                return stated
        if kind_of(line) is Kind.DETAIL or _NOTES.match(text):
            unit, distance = unit_in(text), 0
            if unit and _NOTES.match(text):
                return unit
    return None


def own_units(rows: Grid) -> list[str]:
    """The cells of a table that state a unit: those of its header, and its labels."""
    start = header_length(rows)
    texts = [text for row in rows[:start] for text in filled_texts(row)]
    texts += [text for row in rows[start:] for text in filled_texts(row[:3]) if "(" in text or not has_amounts(row)]
    return [text for text in dict.fromkeys(texts) if _states_unit(text)]


def scales(texts: Iterable[str]) -> set[str]:
    return {stated_scale(part) for text in texts for part in re.split(r"[,;()]| and | except ", text)} - {""}


def with_unit(rows: Grid, unit: str) -> Grid:
    """No row moves: the unit takes an empty first row, or else stands below the table."""
    line = [text_cell(unit)] + [EMPTY] * (max(map(len, rows)) - 1)
    return [*rows, line] if filled_texts(rows[0]) else [line, *rows[1:]]


def may_state_unit(text: str) -> bool:
    """A quick look, which spares most of a filing's text the slow search for a unit."""
    return _HINT.search(text.lower()) is not None


@lru_cache(maxsize=4096)
def _states_unit(text: str) -> bool:
    if not (may_state_unit(text) and stated_scale(text)):
        return False
    rest, count = _NO_UNIT.subn("", text)
    return not count or bool(stated_scale(rest))
