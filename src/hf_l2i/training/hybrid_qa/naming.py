"""How people refer to a fact, and how they write a number, in generated questions."""

import random
import re
from collections.abc import Sequence
from decimal import Decimal

from hf_l2i.hybrid_qa.documents import Document
from hf_l2i.hybrid_qa.facts import Fact
from hf_l2i.hybrid_qa.quantities import MULTIPLIERS, plain, stated_scale
from hf_l2i.hybrid_qa.words import Word, content_words, stems, years

from .phrasing import STAND_INS, pick

_FOOTNOTE = re.compile(
    r"\s*\((?:\d|[a-z]|note \d+)\)|(?<=[a-z])\d\b|^(?:less|add):\s*|^[-–•]\s*|[*:.\s]+$", re.IGNORECASE
)
_DATE_ONLY = re.compile(r"(?:fiscal |fy ?)?\d{4}(?:\s*[-–]\s*\d{4})?|thereafter", re.IGNORECASE)
_SCALE_WORDS = {
    "thousand": "[ thousand| thousand| thousand| thousands|(in thousands)|k]",
    "million": "[ million| million| million| million| millions|(in millions)|m| €m]",
    "billion": "[ billion|bn]",
}


def tidy(label: str) -> str:
    return _FOOTNOTE.sub("", label).strip()


def line_name(fact: Fact, document: Document, rng: random.Random, question: str = "") -> str:
    """A name for a cell's row, with its section where the label alone would not do."""
    label, section = (
        tidy(fact.row_label) or "total",
        tidy(fact.row.sections[-1].text) if fact.section and fact.row else "",
    )
    repeated = sum(stems(row.label) == stems(fact.row_label) for row in document.table.rows) > 1
    if (quoted := _as_asked(label, question)) and rng.random() < 0.6:
        label = quoted
    elif len(label.split()) > 4 and rng.random() < 0.4:
        label = " ".join(label.split(",")[0].split(" (")[0].split()[: rng.randint(4, 7)])
    if section and (repeated or label.lower() == "total" or rng.random() < 0.05):
        label = pick("[{l} {s}|{s} {l}|{l} under {s}|{l} for {s}]", rng).format(l=label, s=section[:60])
    return label.lower() if rng.random() < 0.5 else label


def column_name(fact: Fact, rivals: Sequence[Fact], rng: random.Random) -> str:
    """A name that tells a cell's column from those of its rivals."""
    others = [rival for rival in rivals if rival.column != fact.column or not fact.row]
    dated_header = not fact.row or bool(years(fact.column_label))
    year = pick(f"[{'{y}|' * 14}fiscal {{y}}|fiscal year {{y}}|FY{{y}}|FY{{s}}|FY{{s}}|year {{y}}]", rng)
    year = year.format(y=fact.period, s=str(fact.period)[2:]) if fact.period and dated_header else ""
    headers = [tidy(cell.text) for cell in fact.header_path if years(cell.text) or not stated_scale(cell.text)]
    if year and all(other.period != fact.period for other in others):
        dated = next((header for header in reversed(headers) if years(header)), "")
        return dated if 4 < len(dated) < 20 and rng.random() < 0.25 else year
    distinct = [h for h in headers if any(h not in other.column_label for other in others)] or headers[-1:]
    return " ".join(distinct[-2:])[:70].strip()


def reference(fact: Fact, read: Sequence[Fact], document: Document, question: str, rng: random.Random) -> str | None:
    """Name a fact, leaving out at random what the question's operands (`read`) already settle."""
    if not fact.row:
        if sum(other.period == fact.period for other in read) > 1 or (len(read) > 1 and not fact.period):
            return None
        return _joined(pick(STAND_INS, rng), column_name(fact, read, rng) if len(read) > 1 else "", rng)
    one_row = fact in read and all(other.row_index == fact.row_index for other in read)
    one_column = bool(read) and all(other.column == fact.column for other in read)
    row_cells = document.cells_in_row(fact.row_index or 0)
    rivals = [other for other in read if other.row_index == fact.row_index] if one_row else row_cells
    line, column = line_name(fact, document, rng, question), column_name(fact, rivals, rng)
    if not column and not one_column and len(row_cells) > 1:
        return None
    if _DATE_ONLY.fullmatch(tidy(fact.row_label)):  # Years run down the side.
        what, when, what_is_settled, when_is_settled = column, line, one_column, one_row
    else:
        what, when, what_is_settled, when_is_settled = line, column, one_row, one_column
    if not what or (what_is_settled and rng.random() < 0.45):
        words = [what[word.start : word.end] for word in content_words(what)]
        what = f"the {rng.choice(words).lower()}" if words and rng.random() < 0.2 else pick(STAND_INS, rng)
    else:
        what = pick("[|||the |the |the amount of |the value of ]" if rng.random() < 0.6 else "[|the ]", rng) + what
    return _joined(what, "" if when_is_settled and rng.random() < 0.5 else when, rng)


def written(value: Decimal, scale: str, rng: random.Random) -> str:
    """A number as someone might type it, now and then in another unit than its own."""
    suffix = ""
    if scale == "percent":
        suffix = pick("[%|%|%|%|%| percent|]", rng)
    elif scale and rng.random() < 0.75:
        unit = scale
        if rng.random() < 0.15:
            unit = rng.choice(
                [u for u, size in MULTIPLIERS.items() if abs(value) * MULTIPLIERS[scale] >= size] or [unit]
            )
        value, suffix = value * MULTIPLIERS[scale] / MULTIPLIERS[unit], pick(_SCALE_WORDS.get(unit, ""), rng)
    digits = f"{Decimal(plain(abs(value))):,f}" if rng.random() < 0.85 else plain(abs(value))
    currency = "$" if scale != "percent" and rng.random() < (0.55 if scale else 0.3) else ""
    if value < 0:
        return pick("[-{c}{d}|-{c}{d}|{c}({d})]", rng).format(c=currency, d=digits) + suffix
    return currency + digits + suffix


def near(value: Decimal, spread: float, rng: random.Random) -> Decimal:
    """A roundish number of about the same size and sign, with no more decimals."""
    drawn = (value or Decimal(rng.randint(1, 200))) * Decimal(f"{rng.lognormvariate(0, spread):.4f}")
    step = max(int(value.as_tuple().exponent), drawn.adjusted() + 1 - rng.choice((1, 2, 2, 2, 3, 4, 6)))
    return drawn.quantize(Decimal(1).scaleb(step)) + 0 or Decimal(1)


def _joined(what: str, when: str, rng: random.Random) -> str:
    if not when:
        return what
    if what != "it" and " of " not in what and rng.random() < 0.18:
        return f"the {when} {what[4:]}" if what.startswith("the ") else f"{when} {what}"
    preposition = "[in|in|in|in|in|for|for|at|as of]" if years(when) else "[in|in|for|for|from|under|of]"
    return f"{what} {pick(preposition, rng)} {when}"


def _as_asked(label: str, question: str) -> str:
    """The stretch of the question that names a label, if one does."""
    wanted = stems(label)
    best = (0, 0, 0)
    run: list[Word] = []
    for word in content_words(question):
        run = [*run, word] if word.stem in wanted else []
        best = max(best, (len(run), run[0].start, word.end)) if run else best
    return question[best[1] : best[2]] if 2 * best[0] >= len(wanted) else ""
