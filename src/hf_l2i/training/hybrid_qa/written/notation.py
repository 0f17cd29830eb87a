"""Reads the files of written questions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parent / "questions"
ABSENT = "?"
_MARK = re.compile(r"\{([^{}|]+)(?:\|([^{}]+))?}")


@dataclass(frozen=True)
class Mention:
    """A range of a question, and the row or measure that it names. That is `ABSENT` if the document has none."""

    start: int
    end: int
    name: str


@dataclass(frozen=True)
class WrittenQuestion:
    """`program` is `ABSENT` if the document cannot answer. A follow-up has the question before it as `previous`."""

    text: str
    mentions: tuple[Mention, ...]
    program: str
    line: int
    previous: "WrittenQuestion | None" = None


@dataclass
class WrittenReport:
    """One of the project's own, with its titled tables, or one that is only named: `origin` is then where it is."""

    origin: str
    name: str
    tables: list[tuple[str, list[list[str]]]] = field(default_factory=list)
    paragraphs: list[str] = field(default_factory=list)
    questions: list[WrittenQuestion] = field(default_factory=list)


def read_reports(path: Path) -> Iterator[WrittenReport]:
    report = None
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("#"):
            if report:
                yield report
            origin, _, name = line[1:].partition(":")
            report = WrittenReport(origin.strip(), name.strip())
        elif line.strip():
            if report is None:
                raise ValueError(f"{path.name}, line {number}: a report starts with a line such as `# own: bakery`.")
            _add_line(report, line, number, path.name)
    if report:
        yield report


def read_marks(marked: str) -> tuple[str, tuple[Mention, ...]]:
    text, mentions, position = "", [], 0
    for match in _MARK.finditer(marked):
        text += marked[position : match.start()]
        mentions.append(Mention(len(text), len(text) + len(match[1]), (match[2] or match[1]).strip()))
        text, position = text + match[1], match.end()
    return text + marked[position:], tuple(mentions)


def _add_line(report: WrittenReport, line: str, number: int, file: str) -> None:
    kind, rest = line[:2], line[2:].strip()
    if line.startswith("|"):
        report.tables = report.tables or [("", [])]
        report.tables[-1][1].append([cell.strip() for cell in line[1:].split("|")])
    elif kind == "T:":
        report.tables.append((rest, []))
    elif kind == "P:":
        report.paragraphs.append(rest)
    elif "=>" in rest and (kind == "Q:" or (kind == "F:" and report.questions)):
        marked, _, program = rest.partition("=>")
        previous = report.questions[-1] if kind == "F:" else None
        report.questions.append(WrittenQuestion(*read_marks(marked.strip()), program.strip(), number, previous))
    else:
        raise ValueError(f"{file}, line {number}: this is no row, title, paragraph or question with its program.")
