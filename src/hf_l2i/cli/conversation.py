"""`ask` with no question, on a terminal: one loaded file, and any number of questions and programs."""

import logging
import re
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from hf_l2i.chat_parser.defaults import ChatError
from hf_l2i.hybrid_qa.answering.calculating import calculate
from hf_l2i.hybrid_qa.answering.display import printable
from hf_l2i.hybrid_qa.document.sources import Source
from hf_l2i.scenarios.program_texts import program_of, split_at_if

from .rendering import render_result

HELP = """\
Type a question, or a program such as [Total, 2024] if [Rent, 2024] += 5%.
Follow a question up with a line such as "and in 2023?".
  keep            keep the last answer's assumption for the lines that follow
  assume CHANGES  keep these changes, as in: assume [Rent, 2024] += 5%
  list            show the kept assumptions
  drop [NUMBER]   drop one of them, or all
  help, quit"""
# A cell in brackets, or a workbook's address. Such a line's mistakes are reported, and never guessed at.
_PROGRAM = re.compile(r"\[|[\w']![$A-Za-z]{1,5}\d")
_FOLLOWS_UP = re.compile(r"(?:and|but|or|(?:what|how) about|(?:the )?same|make (?:it|that)|try)\b", re.IGNORECASE)
# A question and its follow-ups. Training has no longer threads.
_MOST_LINES = 3
_DROP = re.compile(r"drop(?: (\d{1,6}|all))?")

# From a question and its follow-ups to the answer to the last of them.
Ask = Callable[[list[str]], dict[str, Any]]

logger = logging.getLogger(__name__)


def converse(source: Source, options: dict[str, Any], ask: Ask) -> None:
    """`options` are those of `calculate`. `ask` has the model answer a question."""
    with suppress(ImportError):
        import_module("readline")  # It gives `input` a history and line editing, where it exists.
    conversation = Conversation(source, options, ask)
    print(HELP)
    while True:
        try:
            if (line := input("> ").strip()).lower() in ("quit", "exit"):
                return
            if line:
                print(conversation.reply(line), flush=True)
        except EOFError:
            print()
            return
        except KeyboardInterrupt:
            print()
        except (ValueError, ChatError) as error:
            logger.error("%s", printable(str(error)))


class Conversation:
    def __init__(self, source: Source, options: dict[str, Any], ask: Ask) -> None:
        self._source, self._ask = source, ask
        self._options = {name: value for name, value in options.items() if name != "changes"}
        self._kept: list[str] = []
        self._last = ""
        self._thread: list[str] = []
        self._program: str | None = None
        if "changes" in options:
            self._keep(split_at_if(calculate(source, "0", **options)["program"])[1])

    def reply(self, line: str) -> str:
        """Raises `ValueError`, and then keeps what it had."""
        command = " ".join(line.lower().split())
        if command in ("help", "?"):
            return HELP
        if command == "list":
            return self._listed()
        if command == "keep":
            if not self._last:
                raise ValueError("The last answer has no assumption of its own to keep.")
            return self._keep(self._last)
        if dropped := _DROP.fullmatch(command):
            return self._drop(dropped[1])
        if command.startswith("assume ") and _PROGRAM.search(line):
            return self._keep(line.split(maxsplit=1)[1])
        result = self._answer(line)
        warnings = (f"Warning:  {printable(warning)}" for warning in result["warnings"])
        return "\n".join([render_result(result), *warnings])

    def _answer(self, line: str) -> dict[str, Any]:
        self._last = ""
        if _PROGRAM.search(line):
            self._thread = []
            result = calculate(self._source, line, **self._options)
        else:
            result = self._answer_words(line)
        if not result["program"]:
            return result
        asked, own = split_at_if(result["program"])
        if self._kept:
            # The calculator's warnings are made anew, and those about the reading of the line still hold.
            alone = calculate(self._source, result["program"], **self._options)["warnings"]
            doubts = [warning for warning in result["warnings"] if warning not in alone]
            read_by = result.get("read_by")
            result = calculate(self._source, program_of(asked, *self._kept, own), **self._options)
            result["read_by"] = read_by
            result["warnings"] += doubts
        self._last = own
        return result

    def _answer_words(self, line: str) -> dict[str, Any]:
        earlier = self._thread if _FOLLOWS_UP.match(line) else []
        if len(earlier) == _MOST_LINES:
            raise ValueError("The model loses track after two follow-ups; ask the whole question.")
        result = self._ask([*earlier, line])
        if earlier and result["program"] and result["program"] == self._program:
            raise ValueError("The model found nothing new in that follow-up; ask the whole question.")
        self._thread, self._program = [*earlier, line], result["program"]
        return result

    def _keep(self, changes: str) -> str:
        try:
            calculate(self._source, program_of("0", *self._kept, changes), **self._options)
        except ValueError as error:
            # The user never saw the program that the position is counted in.
            raise ValueError(re.sub(r"^At character \d+ of the program,", "At", str(error))) from None
        self._kept.append(changes)
        self._last = ""
        return self._listed()

    def _drop(self, which: str | None) -> str:
        if which in (None, "all"):
            self._kept.clear()
        elif 1 <= int(which) <= len(self._kept):
            del self._kept[int(which) - 1]
        else:
            raise ValueError(f"There is no assumption {which}; type list to see them.")
        return self._listed()

    def _listed(self) -> str:
        lines = [f"Kept {number}:   {printable(changes)}" for number, changes in enumerate(self._kept, 1)]
        return "\n".join(lines) or "No assumption is kept."
