"""Prepares text for the readers that go through it line by line."""

import re

_MOST_LINES = 500_000


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def with_few_blank_lines(text: str) -> str:
    """Runs of blank lines are cut short, so that they cost nothing."""
    text = with_line_feeds(text)
    if text.count("\n") > _MOST_LINES:
        text = re.sub(r"\n[ \t\n]{1000,}\n", "\n\n\n", text)
    if text.count("\n") > _MOST_LINES:
        raise ValueError(f"The text is past the limit of {_MOST_LINES:,} lines.")
    return text
