"""Model-labelled financial sentences. Of those in filings, the package holds the places and labels, not the text."""

import gzip
import hashlib
import html
import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

from hf_l2i.portable.sentences import split_sentences
from hf_l2i.readers.page_prose import read_prose

from .examples import Example

LABELS = Path(__file__).parent / "filing_labels.jsonl"
EARNINGS_CALLS = Path(__file__).parent / "earnings_calls.txt"
DISCLOSURES = Path(__file__).parent / "disclosures.txt"
# Every other company by ticker. No sentence of theirs is for training.
VALIDATION_COMPANIES = ("adbe", "ba", "googl", "jnj", "meta", "tsla")
# In characters.
_LENGTHS = range(30, 400)


def read_filing_sentences(folder: Path) -> dict[str, list[Example]]:
    """The `train` and `validation` sentences, from a folder that has each filing as NAME.html or NAME.html.gz."""
    read_page = cache(lambda name: _read_page(folder, name))
    splits: dict[str, list[Example]] = {"train": [], "validation": []}
    for row in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        if row["counterfactual"] is None:  # Two labellings disagree.
            continue
        sentence = text_at(read_page(row["filing"]), row["ranges"])
        if checksum(sentence) != row["checksum"]:
            raise ValueError(f"{row['filing']} in {folder} differs from the filing that was labelled.")
        antecedent, consequent = (tuple(row[name]) if row.get(name) else None for name in ("antecedent", "consequent"))
        split = "validation" if row["filing"].partition("-")[0] in VALIDATION_COMPANIES else "train"
        splits[split].append(Example(sentence, row["counterfactual"], antecedent, consequent))
    return splits


def unlabelled_sentences(folder: Path, labelled: Iterable[Example]) -> list[str]:
    """Those of the training companies' filings. Boilerplate is there once, and not at all if a labelled one has it."""
    seen = {wording_of(example.sentence) for example in labelled}
    sentences = []
    for name in sorted({path.name.partition(".")[0] for path in folder.glob("*.html*")}):
        paragraphs = [] if name.partition("-")[0] in VALIDATION_COMPANIES else read_prose(_read_page(folder, name))
        for sentence in chain.from_iterable(chain(*split_sentences([own.text])) for own in paragraphs):
            if len(sentence.text) in _LENGTHS and (wording := wording_of(sentence.text)) not in seen:
                seen.add(wording)
                sentences.append(sentence.text)
    return sentences


def wording_of(sentence: str) -> str:
    """The same for a sentence that is repeated with other numbers."""
    return re.sub(r"[^a-z]", "", sentence.lower())


def text_at(page: str, ranges: Sequence[Sequence[int]]) -> str:
    """The text in these ranges of the HTML. It uses no reader of pages, so that a change to one moves no label."""
    parts = (re.sub(r"<[^>]*>", "", page[start:end]) for start, end in ranges)
    return " ".join(html.unescape(" ".join(parts)).split())


def checksum(sentence: str) -> str:
    return hashlib.sha256(sentence.encode()).hexdigest()[:10]


def _read_page(folder: Path, name: str) -> str:
    if (plain := folder / f"{name}.html").is_file():
        return plain.read_bytes().decode()
    if (packed := folder / f"{name}.html.gz").is_file():
        return gzip.decompress(packed.read_bytes()).decode()
    raise FileNotFoundError(f"{folder} has neither {plain.name} nor {packed.name}.")
