"""Where an English sentence ends."""

import re

from .clause_ends import parts_clauses
from .line_breaks import WIDEST, LineBreak

# A run of stops with what may cling to it (closing marks, emphasis, footnotes), or a line break; and the space after.
CANDIDATE = re.compile(
    r"(?=[.!?…\r\n])"
    r"""(?:(?P<stops>[.!?…]+)(?P<closers>(?:["'”’»)\]*_]|\[\d{1,3}]|<br ?/?>)*))?(?P<gap>\s*)"""
)
# How far a decision looks on each side of its candidate.
BEHIND = AHEAD = WIDEST + 10

_NEXT_WORD = re.compile(r"""["'“‘«(\[*_]*([^\W_]*)(\.?)""")
_NUMBERED = r"(?:item|note|part|section|step|figure|table)\s"
_HEADING_NUMBER = re.compile(rf"(?:{_NUMBERED})?\d{{1,2}}(?:\.?[a-z])?", re.IGNORECASE)
_REFERENCE = re.compile(rf"\b{_NUMBERED}\d{{1,2}}(?:\.?[a-z])?$", re.IGNORECASE)
_IDENTIFIER = re.compile(r"[A-Z]*-?\d")
# What follows the dot of an address, a file's name or a name in code.
_NAME_PART = re.compile(r"(?i:com|org|gov|edu|io|pdf|csv|xlsx?|docx?|txt|html?)\b|NET\b|[A-Z][a-z]+[A-Z]|\w+[.(/@_]\w")
_DOTTED = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]")
_BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r|[\f\u2029]")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LEADING = _words("e.g i.e cf v vs viz")
# These close a name or a list, and so often a sentence too.
_CLOSING = _words("inc corp co cos ltd llc llp plc l.p l.l.c s.a n.a n.v b.v s.p.a etc")
_ABBREVIATIONS = _CLOSING | _words("""
    mr mrs ms messrs dr prof rev hon sen rep gov gen lt col capt sgt mt
    bros pty pte assn dept div intl mfg univ jr sr st ave blvd rd al approx est avg
    incl excl esp misc qtr yr yrs mo mos hr hrs mins lb lbs oz ft sq bn mn mln bln jan feb apr aug sep sept oct nov dec
    calif fla conn mich minn wis ariz colo tenn okla
""")
_BEFORE_NUMBERS = _words("no nos fig figs p pp vol art sec ch para ref reg mar jun jul min max ca rs")
_OPENERS = _words("""
    A After Also Although An And Are As At Because Before But By Can Could Did Do Does Even For From Had Has Have He Her
    Here His How However If In Instead Is It Its Just Let Meanwhile Most My No Not Now On Once Only Otherwise Our
    Overall Please She Should Since So Some Still Thank Thanks That The Their Then There These They This Those Though To
    Unless Was We Were What When Where Which While Who Why Wish With Without Would Yes Yet You Your
    Absent Accordingly Additionally Assuming During Excluding Refer See Such Therefore
""")


def ends_sentence(text: str, start: int, candidate: re.Match[str]) -> bool:
    """Whether the sentence that began at `start` ends at this match of `CANDIDATE`."""
    gap, after = candidate["gap"], text[candidate.end() : candidate.end() + AHEAD]
    if _BLANK_LINE.search(gap) or "<br" in (candidate["closers"] or ""):
        return True
    line_break = None
    if "\n" in gap or "\r" in gap:
        line_break = LineBreak(text[max(candidate.start("gap") - BEHIND, 0) : candidate.start("gap")], after)
        if line_break.parts_blocks():
            return True
    following = _NEXT_WORD.match(line_break.next_line if line_break else after)
    assert following is not None
    word, is_initial = following[1], len(following[1]) == 1 and bool(following[2])
    opens = word in _OPENERS and not is_initial
    opening = text[start : min(start + BEHIND, candidate.start())].lstrip()
    if line_break and not candidate["stops"]:
        return not line_break.wraps(opening, opens)
    if line_break and word[:1].isupper() and not line_break.is_full():
        opens = True

    behind = text[max(candidate.start() - BEHIND, start) : candidate.start()]
    if not gap and not _lacks_its_space(behind, candidate["stops"], after, word, opens):
        return False
    if after[:1] in ",;:." or (not candidate["closers"] and _in_brackets(behind, after)):
        return False
    # The last letter of "R&D" or "10-K" is not an initial.
    last = re.split(r"[^\w.'’&-]|(?<!\d)-", behind.rpartition(" ")[2])[-1]
    if candidate["stops"] != "." and candidate["stops"][-1] in ".…":
        return not (word[:1].islower() or (word == "I" and gap))
    if word[:1].islower() and (candidate["closers"] or _is_inner_stop(opening, last, candidate["stops"])):
        return False
    if candidate["stops"] != ".":
        return True
    if _HEADING_NUMBER.fullmatch(opening):
        return line_break is not None
    if after[:1] in '"“‘' and _REFERENCE.search(behind):  # As in: see Item 7. "Results"
        return False
    if last.lower() in _CLOSING and not opens and after[:1].isupper() and not is_initial:
        return word.lower() not in _ABBREVIATIONS and parts_clauses(behind, after, len(behind) < BEHIND)
    return _ends_at_full_stop(last, after, opens)


def _lacks_its_space(behind: str, stops: str, after: str, word: str, opens: bool) -> bool:
    """Whether a stop with no space after it is as in "Fits well.The colour is off", and no part of a name."""
    if not after[:1].isupper() or not behind[-1:].strip():
        return False
    token = behind.split()[-1]
    if opens or after.startswith(("I ", "I'", "I’")):
        # A lone "A" after a number or an initial is a label, as in "Item 3.A".
        return len(word) > 1 or token[-2:].islower() or (word == "I" and not token[-1].isupper())
    if stops[-1] in ".…" and stops != ".":
        return False
    if len(word) <= 2 and word.isupper() and not token.islower():  # A ticker and its exchange, as in "BHP.AX".
        return False
    return len(word) > 1 and not _NAME_PART.match(after) and not re.search(r"[@\\]|:/|[a-z]\.[a-z]", token)


def _in_brackets(behind: str, after: str) -> bool:
    return behind.rfind("(") > behind.rfind(")") and bool(re.match(r"[^()]*\w[.!?]*\)", after))


def _is_inner_stop(opening: str, last: str, stops: str) -> bool:
    """As in "2 tsp. of" and "Yahoo! had", from a writer who would start a new sentence with a capital."""
    return opening[:1].isupper() and (len(last) <= 4 if stops == "." else last.istitle() and stops == "!")


def _ends_at_full_stop(last: str, after: str, opens: bool) -> bool:
    is_initial, last = len(last) == 1 and last.isupper(), last.lower().lstrip("'’")
    is_suffix = last.rpartition(".")[2] in _CLOSING  # As in "Co.Ltd."
    if last in _LEADING or last in _ABBREVIATIONS or is_suffix or is_initial or _DOTTED.fullmatch(last):
        return opens and last not in _LEADING
    return not (last in _BEFORE_NUMBERS and _IDENTIFIER.match(after))
