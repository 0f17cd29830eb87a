"""The marks that give a number's scale in a cell or a number format, such as "k", "Mio." or "T€"."""

import re

_CURRENCY = r"[$€£]|eur|usd|gbp|chf|sek|nok|dkk|pln|kr"
_USUAL = r"k|m|mm|mn|mil|mln|b|bn|(?:thousand|million|billion|lakh|lac|crore)s?"
_OTHERS = {
    "k": rf"tsd|tys|ths|tis|тыс|千円?|[tk](?={_CURRENCY})",
    "m": rf"mio|mill|млн|百万円?|m(?={_CURRENCY})",
    "bn": rf"mrd|mld|mds?|млрд|bln|b(?={_CURRENCY})",
}
SCALE_MARK = rf"(?i:(?:{_USUAL})\b|(?:{'|'.join(_OTHERS.values())})(?:\.|{_CURRENCY})?(?![^\W\d]))"


def usual_suffix(mark: str) -> tuple[str, str]:
    """A match of `SCALE_MARK` as an English report has it, and any currency sign in it: "T€" gives "k" and "€"."""
    if not re.fullmatch(_USUAL, mark, re.IGNORECASE):
        for suffix, others in _OTHERS.items():
            if re.match(others, mark, re.IGNORECASE):
                return suffix, "€" if mark.lower().endswith("eur") else "".join(re.findall("[$€£]", mark))
    return mark, ""
