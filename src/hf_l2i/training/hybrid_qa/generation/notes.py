"""Sentences for a made-up report, whose numbers questions can combine with the table's."""

import random
from dataclasses import replace
from decimal import Decimal

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.quantities import plain

from .amounts import near
from .charts import Chart, Note
from .lexicon import pools
from .phrasing import Phrasing

_POOLS = {
    "count": ("count",),
    "part": ("stream", "takings", "region", "product", "outlay"),
    "extra": ("extra", "extra", "outlay", "outflow", "current_asset", "expense"),
    "rate": ("rate",),
}
_SLOTS = ("\ue000", "\ue001")


def with_notes(chart: Chart, grid: list[list[str]], rng: random.Random) -> Chart:
    phrasing, drafts = Phrasing(rng), []
    paragraphs: list[str] = []
    taken: set[object] = {chart.concept(fact) for fact in chart.nameable}
    amounts = [fact for fact in chart.nameable if fact.scale != "percent" and fact.value > 0]
    for kind in rng.choices(list(_POOLS), (3, 2, 3, 3), k=rng.randint(1, 3)) if amounts else ():
        concept = rng.choice(pools()[rng.choice(_POOLS[kind])])
        cell = rng.choice([fact for fact in amounts if chart.is_default(fact) or rng.random() < 0.2] or amounts)
        # Two lines may each have a rate of one name.
        if (key := chart.places[cell].line if kind == "rate" else concept) in taken:
            continue
        taken.add(key)
        others = [fact for fact in chart.series(cell) if fact != cell and fact.value > 0]
        cells = [cell, *others[-1:] * (chart.places[cell].unit not in ("", "total") and rng.random() < 0.4)]
        periods = [
            "the year" if chart.places[c].unit == "total" else chart.places[c].period or "the year" for c in cells
        ]
        label = rng.choice(concept.labels).lower()
        fields = dict(zip("ab", periods, strict=False)) | dict(zip("vw", _SLOTS, strict=True))
        text = phrasing.say(f"note.{kind}.{len(cells)}", n=label, l=chart.places[cell].line.lower(), **fields)
        text = text[0].upper() + text[1:]
        for slot, own in sorted(zip(_SLOTS, cells, strict=False), key=lambda pair: text.index(pair[0])):
            drafts.append((len(paragraphs), text.index(slot), kind, label, concept, own.id))
            text = text.replace(slot, _figure(kind, own, rng))
        paragraphs.append(text + (" " + phrasing.say("note.filler")) * (rng.random() < 0.3))
    document = Document(grid, paragraphs)
    facts = {fact.id: fact for fact in document.facts}
    notes = [
        Note(fact, kind, label, concept, facts[cell])
        for paragraph, start, kind, label, concept, cell in drafts
        if (fact := facts.get(f"p{paragraph}:{start}"))
    ]
    return replace(chart, document=document, notes=tuple(notes))


def _figure(kind: str, cell: Fact, rng: random.Random) -> str:
    if kind == "count":
        return f"{int(10 ** rng.uniform(0.7, 3.2)):,}"
    if kind == "rate":
        return f"{rng.randint(4, 60) / 2:g}%"
    value, scale = near(cell.value * Decimal(rng.choice(("0.1", "0.2", "0.4"))), 0.3, rng, places=1), cell.scale
    if scale == "thousand" and value >= 500 and rng.random() < 0.7:
        value, scale = round(value / 1000, 1), "million"
    return f"${Decimal(plain(value)):,f} {scale}".strip()
