"""Numbers for generated questions, as people type them."""

import random
from decimal import Decimal

from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.quantities import MULTIPLIERS, plain

from .phrasing import pick

_SCALE_WORDS = {
    True: {
        "thousand": "[ thousand| thousand| thousand| thousands|(in thousands)|k]",
        "million": "[ million| million| million| million| millions|(in millions)|m| €m]",
        "billion": "[ billion| billion|bn]",
    },
    False: {
        "thousand": "[k|k|k|k|k|K| thousand| thousand| grand]",
        "million": "[m|m|m|m|M| million| million|mm|mn| mil]",
        "billion": "[bn|bn|B|b| billion]",
    },
}
_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def written(value: Decimal, like: Fact, rng: random.Random, formal: bool, money: bool = True) -> str:
    """A value in the unit of `like`, now and then written in another. A `formal` one is as in TAT-HQA."""
    scale, suffix = like.scale, ""
    if scale == "percent":
        suffix = pick("[%|%|%|%|%|%| percent|]", rng)
    elif not scale and not money and value in range(2, len(_WORDS)) and rng.random() < 0.35:
        return _WORDS[int(value)]
    elif rng.random() < ((0.75 if formal else 0.6) if scale else 0 if formal else 0.4):
        whole = value * MULTIPLIERS[scale]
        units = [unit for unit, size in MULTIPLIERS.items() if 4 * abs(whole) >= size] or [scale]
        unit = scale if formal and rng.random() < 0.85 else rng.choice([*units[-2:], units[-1], scale])
        value, suffix = whole / MULTIPLIERS[unit], pick(_SCALE_WORDS[formal].get(unit, ""), rng)
        suffix = "k" if suffix == " grand" and abs(value) >= 1000 else suffix
    digits = f"{Decimal(plain(abs(value))):,f}" if rng.random() < 0.8 else plain(abs(value))
    sign = (
        pick("[$|$|$|$|$|£|€]", rng) if scale != "percent" and money and rng.random() < (0.5 if scale else 0.35) else ""
    )
    if value < 0:
        return pick("[-{c}{d}|-{c}{d}|{c}({d})]", rng).format(c=sign, d=digits) + suffix
    return sign + digits + suffix


def near(value: Decimal, spread: float, rng: random.Random, places: int | None = None) -> Decimal:
    """A roundish number of about the same size and sign, with no more decimals than `places` or the value has."""
    drawn = (value or Decimal(rng.randint(1, 200))) * Decimal(f"{rng.lognormvariate(0, spread):.4f}")
    finest = int(value.as_tuple().exponent) if places is None else -places
    step = max(finest, drawn.adjusted() + 1 - rng.choice((1, 2, 2, 2, 3, 4, 6)))
    return drawn.quantize(Decimal(1).scaleb(step)) + 0 or Decimal(1)


def percentage(rng: random.Random) -> str:
    number = pick("[5|5|10|10|10|15|20|20|25|30|50|2|3|4|6|7|8|9|12|18|35|40|60|75|2.5|7.5|1.5|12.5]", rng)
    return number + pick("[%|%|%|%|%|%|%|%| percent| percent| per cent| pct]", rng)


def points(rng: random.Random) -> str:
    """An amount to add to a rate. A bare percentage is one only if it is under 1%."""
    if rng.random() < 0.3:
        return pick("[10|20|25|40|50|60|100|125|200|250|300][bps| bps|bp| basis points]", rng)
    if rng.random() < 0.25:
        return pick("[0.1|0.2|0.25|0.3|0.4|0.5|0.50|0.75|0.10|0.80]%", rng)
    return pick(
        "[1|2|3|4|5|10|0.5|1.5|2.5|two|three][ percentage points| percentage points| points| points| pp| pts]", rng
    )
