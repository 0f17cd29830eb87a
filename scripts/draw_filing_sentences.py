"""Draws the filings' sentences to be labelled: python scripts/draw_filing_sentences.py FILINGS_DIR > sentences.jsonl

Each row locates a sentence in its filing's HTML, as hf_l2i.training.counterfactual.filings reads it, and has its text.
"""

import gzip
import html
import json
import random
import re
import sys
from bisect import bisect
from collections import defaultdict
from itertools import chain, zip_longest
from pathlib import Path

from hf_l2i.portable.sentences import split_sentences
from hf_l2i.readers.page_prose import read_prose
from hf_l2i.training.counterfactual.filings import checksum, text_at, wording_of

# A sentence belongs to the first kind that it matches. Each kind gives at most this many.
KINDS = {
    "would have": (r"\b(?:would|should|might|could)(?: \w+ly| not| also)* have (?:\w+ed|been|had|\w+[nt] )\b", 120),
    "had, as a condition": (r"(?:^|, )had (?:the|we|it|our|these)\b|\bif\b[^,.]* had\b|\bas (?:if|though)\b", 40),
    "hypothetical": (r"\bhypothetical", 60),
    "pro forma": (r"\bpro[ -]forma\b", 25),
    "absent": (r"\babsent\b|\bbut for\b|\bin the absence of\b|\bwithout (?:th[ie]s|these|which)\b", 30),
    "excluding": (r"\bexcluding\b", 70),
    "would, of a size": (r"^(?=.*\bwould\b).*(?:\d ?%|percent|basis[ -]point)", 70),
    "supposing": (r"\bassuming\b|\bconstant[ -]currency\b|\bif\b[^,.]* were\b(?! to)", 45),
    "would": (r"\bwould\b", 170),
    "had": (r"\bhad\b", 70),
    "risk factor": (r"^(?=.*\b(?:could|may|might)\b).*\b(?:if|should|unless|were to)\b", 140),
}
LENGTHS = range(40, 651)
TOKEN = re.compile(r"<[^>]*>|&#?\w+;|.", re.DOTALL)


def main(folder):
    pages, pools, seen = {}, defaultdict(lambda: defaultdict(list)), set()
    for path in sorted(folder.glob("*.html.gz")):
        name = path.name.removesuffix(".html.gz")
        pages[name] = gzip.decompress(path.read_bytes()).decode()
        for paragraph in read_prose(pages[name]):
            for sentence in chain.from_iterable(split_sentences([paragraph.text])):
                # A later filing repeats a sentence with other numbers, and companies share their boilerplate.
                wording = wording_of(sentence.text)
                kind = next((k for k, (p, _) in KINDS.items() if re.search(p, sentence.text, re.IGNORECASE)), None)
                is_whole = len(sentence.text) in LENGTHS and sentence.text[0].isupper() and sentence.text[-1] in '.”"'
                is_in_place = kind != "risk factor" or "risk factors" in paragraph.item.lower()
                if kind and is_whole and is_in_place and wording not in seen:
                    seen.add(wording)
                    pools[kind][name.partition("-")[0]].append((name, sentence.text))
    drawn, generator = defaultdict(list), random.Random(0)
    for kind, (_, most) in KINDS.items():
        # The companies take turns, so that the wordiest does not fill a kind.
        turns = zip_longest(*(generator.sample(pool, len(pool)) for pool in pools[kind].values()))
        for name, text in list(filter(None, chain.from_iterable(turns)))[:most]:
            drawn[name].append((kind, text))
    for name, sentences in sorted(drawn.items()):
        visible, places = visible_characters(pages[name])
        for kind, text in sentences:
            ranges = locate("".join(text.split()), visible, places)
            if ranges and text_at(pages[name], ranges) == text:
                row = {"filing": name, "ranges": ranges, "checksum": checksum(text), "kind": kind, "sentence": text}
                print(json.dumps(row))
            else:
                print(f"Not found as one or two runs of {name}: {text}", file=sys.stderr)


def visible_characters(page):
    """The page's text without spaces, and where in the HTML each character starts and ends."""
    characters, places = [], []
    for token in TOKEN.finditer(page):
        if not token[0].startswith("<") and (character := html.unescape(token[0]).strip()):
            characters.append(character[0])
            places.append(token.span())
    return "".join(characters), places


def locate(wanted, visible, places):
    """One range of the HTML, or two for a sentence that a page break cuts."""
    cut = bisect(range(1, len(wanted) + 1), False, key=lambda size: wanted[:size] not in visible)
    ranges, position = [], 0
    for part in filter(None, (wanted[:cut], wanted[cut:])):
        if (start := visible.find(part, position)) < 0:
            return None
        position = start + len(part)
        ranges.append([places[start][0], places[position - 1][1]])
    return ranges


if __name__ == "__main__":
    main(Path(sys.argv[1]))
