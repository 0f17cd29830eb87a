"""A whole file as the detector reads it: an HTML page's prose, or any other text as it is."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from hf_l2i.readers.decoding import name_of, read_text
from hf_l2i.readers.page_prose import Paragraph, read_prose

_BETWEEN_PARAGRAPHS = "\n\n"


@dataclass(frozen=True)
class Source:
    """Only a page has `paragraphs`, of which its `text` is made."""

    text: str
    paragraphs: tuple[Paragraph, ...] = ()

    def detect(self, detector: Any, **options: Any) -> Iterator[dict[str, Any]]:
        ends = list(accumulate(len(paragraph.text) + len(_BETWEEN_PARAGRAPHS) for paragraph in self.paragraphs))
        for result in detector.stream(self.text, **options):
            if self.paragraphs:
                paragraph = self.paragraphs[bisect_right(ends, result["start"])]
                result |= {"heading": paragraph.heading, "item": paragraph.item}
            yield result


def is_page(path: Path) -> bool:
    return path.suffix.lower() in (".htm", ".html", ".xhtml")


def read_page(path: Path) -> Source:
    text = read_text(path)
    paragraphs = tuple(read_prose(text))
    if text.strip() and not paragraphs:
        raise ValueError(f"{name_of(path)} has no prose outside its tables and headings.")
    return Source(_BETWEEN_PARAGRAPHS.join(paragraph.text for paragraph in paragraphs), paragraphs)
