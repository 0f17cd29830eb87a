"""Bytes to text. It is here so that the data set scripts, which import nothing from hf_l2i, can share it."""

import codecs
import math
import re

from charset_normalizer import from_bytes

# The library's names and the codecs that drop a byte-order mark. The first that fits is taken, since the library's own
# ranking would read a lone "£" in UTF-8 as "Â£".
_CODECS = {"utf_16": "utf-16", "utf_8": "utf-8-sig", "cp1252": "cp1252"}
# How accents, signs, punctuation and byte-order marks look when they are misread as Windows-1252.
_MOJIBAKE = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}|\xef\xbb\xbf|^\xff\xfe|^\xfe\xff")


class Decoder:
    """Decodes UTF-8, Windows-1252, or UTF-16 with a byte-order mark, whichever `sample` is in."""

    def __init__(self, sample: bytes, name: str) -> None:
        self._name = name
        # No threshold, as a table of signs and digits would count as too messy to be text.
        matches = from_bytes(sample, cp_isolation=list(_CODECS), threshold=math.inf, preemptive_behaviour=False)
        fitting = {match.encoding for match in matches}
        self._codec = next((codec for encoding, codec in _CODECS.items() if encoding in fitting), "ascii")
        self._decoder = codecs.getincrementaldecoder(self._codec)()

    def decode(self, content: bytes, final: bool) -> str:
        try:
            text = self._decoder.decode(content, final)
        except UnicodeDecodeError:
            text = None
        is_binary = b"\0" in content if text is None else "\0" in text
        if is_binary:
            raise ValueError(f"{self._name} is not a text file, as it has NUL bytes; save it as UTF-8 text.")
        if text is None or (self._codec == "cp1252" and _MOJIBAKE.search(content)):
            raise ValueError(f"{self._name} is in an unknown encoding, mixes two, or is cut short; save it as UTF-8.")
        return text


def decode(content: bytes, name: str) -> str:
    return Decoder(content, name).decode(content, final=True)
