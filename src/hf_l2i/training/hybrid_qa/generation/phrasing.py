"""Draws wording from the files in templates/.

A file has sections, each opened by "= name" and holding one template a line. In a template:

    3* ...       weighs three times as much as a plain one
    [a|b|]       is a random choice; choices nest, and may be empty
    @name        is a template of another section
    {x}          is a field that the writer fills
"""

import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

TEMPLATES = Path(__file__).parent / "templates"
_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_SECTION = re.compile(r"@([a-z_]+)")
_LINE = re.compile(r"(?:(?P<weight>\d+)\* )?(?P<text>.*)")


class Unwordable(Exception):
    """This draw cannot be put in words."""


class _Template(NamedTuple):
    text: str
    weight: int


class Phrasing:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng

    def has(self, section: str) -> bool:
        return section in _sections()

    def say(self, section: str, /, **fields: str) -> str:
        """Only templates whose fields are all given are drawn."""
        for _ in range(30):
            try:
                return self._draw(section).format(**fields)
            except KeyError:
                continue
        raise Unwordable(section)

    def _draw(self, section: str) -> str:
        if not (options := _sections().get(section)):
            raise Unwordable(section)
        chosen = self.rng.choices(options, [template.weight for template in options])[0]
        return _SECTION.sub(lambda match: self._draw(match[1]), pick(chosen.text, self.rng))


def pick(template: str, rng: random.Random) -> str:
    """Make a template's choices, the innermost first."""
    count = 1
    while count:
        template, count = _CHOICE.subn(lambda match: rng.choice(match[1].split("|")), template)
    return template


def read_sections(path: Path) -> Iterator[tuple[str, str]]:
    """Each line with its section's name. Lines that start with # are comments."""
    section = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            section = line[2:]
        elif line and not line.startswith("#"):
            yield section, line


@cache
def _sections() -> dict[str, list[_Template]]:
    sections: dict[str, list[_Template]] = {}
    for path in sorted(TEMPLATES.glob("*.txt")):
        for section, line in read_sections(path):
            match = _LINE.fullmatch(line)
            assert match
            sections.setdefault(section, []).append(_Template(match["text"], int(match["weight"] or 1)))
    return sections
