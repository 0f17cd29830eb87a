"""Whether a line break ends a sentence, or only wraps it."""

import re

# How much of a line is looked at. A longer one is usually a whole paragraph.
WIDEST = 120
_USUAL_WIDTHS = range(45, WIDEST + 1)
_NARROWEST = 20

_BLOCK_START = re.compile(
    r"""[-*•#>]+[ ] | \| | \(?\d{1,2}[.)][ ]   # A list, a heading, a quotation or a table
    | \[\d{1,2}:\d\d | \d{1,2}:\d\d\S*[ ]+[A-Z][\w ]*:   # A time in a transcript
    | [A-Z][\w.'-]*(?:[ ][A-Z\d][\w.'-]*){0,2}:[ ]   # A speaker
    """,
    re.VERBOSE,
)
_QUOTATION_MARK = re.compile(r"(?:> ?)*")
_STOP = re.compile(r"""\w[.!?]["'”’)]*(?:\s|$)""")
_NUMBER_IN_TEXT = re.compile(r"[$€£]?\d[\d,.]*%? [a-z]")
_UNFINISHED = re.compile(
    r"""(?:[-–—,;(&] | \b(?:
        an?|the|and|or|but|nor|if|unless|because|although|while|whether|than|as|of|to|at|by|for|from|in|into|with
        |without|between|against|about|my|our|your|his|their|its|had|has|have|were|was|is|are|would|could|should|wish
        |what|which|who|when|where
    ))$""",
    re.VERBOSE | re.IGNORECASE,
)


class LineBreak:
    """The lines on each side of a break, without the `>` marks of a quotation that both belong to."""

    def __init__(self, before: str, after: str) -> None:
        lines = re.split(r"[\r\n]", before)[-1].strip(), re.split(r"[\r\n]", after)[0].rstrip()
        marks = [_QUOTATION_MARK.match(line) for line in lines]
        quoted = all(mark and mark[0] for mark in marks)
        self.line, self.next_line = (line.lstrip("> ") if quoted else line for line in lines)

    def parts_blocks(self) -> bool:
        """Whether the layout alone shows that something new begins."""
        if not self.next_line or self.line.startswith(("# ", "##", "|")):
            return True
        closes_bracket = re.match(r"\d+\)", self.next_line) and self.line.rfind("(") > self.line.rfind(")")
        return bool(_BLOCK_START.match(self.next_line)) and not closes_bracket

    def is_full(self) -> bool:
        """Whether the next word might not have fitted. Text from a PDF wraps at no fixed number of characters."""
        needed = len(self.line) + 1 + len(self.next_line.partition(" ")[0])
        return len(self.line) >= _NARROWEST and needed >= 0.75 * len(self.next_line)

    def wraps(self, sentence: str, opener_follows: bool) -> bool:
        """For a line without a last stop. `sentence` is the start of the sentence, up to the break at most."""
        if opener_follows:
            return self.line.endswith(",") and self.is_full()
        if _UNFINISHED.search(self.line):
            return True
        if sentence[:1].isupper() and self._goes_on():
            return True
        if not self.is_full():
            return False
        if self.next_line[:1].islower() and not sentence[:1].islower():
            return True
        alike = abs(len(self.line) - len(self.next_line)) <= 8
        punctuated = bool(_STOP.search(self.line) or _STOP.search(self.next_line))
        if len(self.line) in _USUAL_WIDTHS:
            return punctuated or alike
        already_wrapped = "\n" in sentence or "\r" in sentence
        return len(self.line) <= WIDEST and already_wrapped and (punctuated or alike)

    def _goes_on(self) -> bool:
        """Whether the next line carries on a sentence that began with a capital, though the widths do not show it."""
        if " " not in self.line and " " not in self.next_line:  # Some PDFs give a word to a line.
            return not self.next_line[:1].isupper()
        if len(self.line) < _USUAL_WIDTHS.start:
            return False
        if self.next_line[:1].islower():
            return True
        if len(self.line) <= WIDEST:
            return False
        # Small print wraps at a greater width, at times before a number or within a name.
        in_name = self.line.rpartition(" ")[2].istitle() and len(self.next_line) > WIDEST
        return in_name or bool(_NUMBER_IN_TEXT.match(self.next_line))
