"""Where an English sentence ends."""

import re

# A run of stops with its closing marks, or a line break; and the space after either.
CANDIDATE = re.compile(r"""(?:(?P<stops>[.!?…]+)(?P<closers>["'”’»)\]]*)|(?=[\r\n]))(?P<gap>\s*)""")
# How far a decision looks on each side of its candidate.
BEHIND, AHEAD = 130, 24

# Lines of this length may have been wrapped. Shorter and longer ones end where their writer chose.
_WRAPPED = range(45, 121)
_NEXT_WORD = re.compile(r"""["'“‘«(\[]*(\w*)(\.?)""")
_LIST_MARK = re.compile(r"[-*•#>]+ |\(?\d{1,2}[.)] ")
_HEADING_NUMBER = re.compile(r"(?:(?:item|note|part|section|step) )?\d{1,2}[a-z]?", re.IGNORECASE)
_DOTTED = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]")
_BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r|[\f\u2029]")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LEADING = _words("e.g i.e cf v vs viz")
_ABBREVIATIONS = _words("""
    mr mrs ms messrs dr prof rev hon sen rep gov gen lt col capt sgt mt
    inc corp co cos ltd llc plc bros pty pte assn dept div intl mfg univ jr sr st ave blvd rd etc al approx est avg
    incl excl esp misc qtr yr yrs mo mos hr hrs mins lb lbs oz ft sq bn mn mln bln jan feb apr aug sep sept oct nov dec
    calif fla conn mich minn wis ariz colo tenn okla
""")
_BEFORE_NUMBERS = _words("no nos fig figs p pp vol art sec ch para ref reg mar jun jul min max ca rs")
_OPENERS = _words("""
    A After Also Although An And Are As At Because Before But By Can Could Did Do Does Even For From Had Has Have He Her
    Here His How However If In Instead Is It Its Just Let Meanwhile Most My No Not Now On Once Only Otherwise Our
    Overall Please She Should Since So Some Still Thank Thanks That The Their Then There These They This Those Though To
    Unless Was We Were What When Where Which While Who Why Wish With Without Would Yes Yet You Your
""")
_UNFINISHED = _words("""
    a an the and or but nor if unless because although while whether than as of to at by for from in into with without
    between against about my our your his their its had has have were was is are would could should wish
    what which who when where
""")


def ends_sentence(text: str, start: int, candidate: re.Match[str]) -> bool:
    """Whether the sentence that began at `start` ends at this match of `CANDIDATE`."""
    gap, after = candidate["gap"], text[candidate.end() : candidate.end() + AHEAD]
    new_line = "\n" in gap or "\r" in gap
    if _BLANK_LINE.search(gap) or (new_line and _LIST_MARK.match(after)):
        return True
    behind = text[max(candidate.start() - BEHIND, 0) : candidate.start()]
    following = _NEXT_WORD.match(after)
    assert following is not None
    word, is_initial = following[1], len(following[1]) == 1 and bool(following[2])
    opens = word in _OPENERS and not is_initial
    if not candidate["stops"]:
        return _ends_at_line_break(re.split(r"[\r\n]", behind)[-1].rstrip(), word, opens)
    if not gap:  # As in "Fits well.The colour is off."
        return behind[-2:].isalpha() and behind[-2:].islower() and after[:1].isupper() and (opens or word == "I")
    if after[:1] in ",;:.":
        return False
    if candidate["stops"] != ".":
        trails_off = candidate["stops"][-1] in ".…"
        return not (word[:1].islower() and (trails_off or candidate["closers"]))
    if candidate.start() - start < BEHIND and _HEADING_NUMBER.fullmatch(text[start : candidate.start()].strip()):
        return new_line
    return _ends_at_full_stop(re.split(r"[^\w.'’]", behind)[-1], word, opens, bool(candidate["closers"]))


def _ends_at_full_stop(last: str, word: str, opens: bool, closed: bool) -> bool:
    is_initial, last = len(last) == 1 and last.isupper(), last.lower().lstrip("'’")
    if last in _LEADING or last in _ABBREVIATIONS or is_initial or _DOTTED.fullmatch(last):
        return opens and last not in _LEADING
    if last in _BEFORE_NUMBERS and word[:1].isdigit():
        return False
    return not (closed and word[:1].islower())


def _ends_at_line_break(line: str, word: str, opens: bool) -> bool:
    if not line or line[-1] in ",;-–—(&" or line.split()[-1].lower() in _UNFINISHED:
        return False
    if len(line) in _WRAPPED:
        return opens
    return len(line) >= _WRAPPED.stop or not word[:1].islower()
