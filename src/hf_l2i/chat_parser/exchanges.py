"""One question's messages to a chat model, and what becomes of the replies. Nothing here touches the network."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from hf_l2i.hybrid_qa.answering.calculating import calculate
from hf_l2i.hybrid_qa.answering.glossary_files import read_glossary
from hf_l2i.hybrid_qa.answering.results import Result, no_answer
from hf_l2i.hybrid_qa.calculator.label_names import column_label
from hf_l2i.hybrid_qa.calculator.resolving import glossary_of
from hf_l2i.hybrid_qa.calculator.stated_changes import read_changes
from hf_l2i.hybrid_qa.document.inputs import check_question
from hf_l2i.hybrid_qa.document.question_numbers import read_question
from hf_l2i.hybrid_qa.document.reports import AnyDocument
from hf_l2i.hybrid_qa.document.sources import Source
from hf_l2i.hybrid_qa.language.expressions import Quotation, Reference, walk
from hf_l2i.hybrid_qa.language.parsing import explain, parse_program
from hf_l2i.hybrid_qa.language.programs import ProgramError

from .defaults import SIZE
from .masking import Mask
from .prompts import system_message, user_message

Message = dict[str, str]

_THOUGHTS = re.compile(r"\A.*</think>", re.DOTALL)
_FENCED = re.compile(r"```(?:[\w-]*[ \t]*\r?\n)?(.*?)```", re.DOTALL)
_DECLINED = re.compile(r"\W*none\b", re.IGNORECASE)
_PLACE = re.compile(r"At character \d+ of the program, `(.{1,33}?)`: ")
_LONGEST_REPLY = 10_000


class Exchange:
    """`options` are the `changes`, `recompute` and `glossary` of `calculate`.

    Attributes:
        question: With its numbers in the usual notation.
        result: None while a reply is awaited.
    """

    def __init__(self, source: Source, question: str, options: Mapping[str, Any], size: int = SIZE) -> None:
        self.source, self.as_asked, self.options, self._size = source, check_question(question), options, size
        self.question, self._warnings = read_question(self.as_asked, source)
        # The user's mistakes are found now, so that they are never sent as the chat model's.
        if not isinstance(recompute := options.get("recompute", True), bool):
            raise TypeError(f"recompute must be True or False, not {recompute!r}.")
        if options.get("changes") is not None:
            read_changes(options["changes"], source)
        given = options.get("glossary")
        self._glossary = glossary_of(source.document) if given is None else read_glossary(given)
        self._mask = Mask(self.question)
        self._messages: list[Message] = []
        self.result: dict[str, Any] | None = None

    def messages(self) -> list[Message]:
        """The next request."""
        if not self._messages:
            outline = user_message(self.source.document, self.question, self._glossary, self._mask, self._size)
            self._messages = [{"role": "system", "content": system_message()}, {"role": "user", "content": outline}]
        return list(self._messages)

    def take(self, reply: str, is_cut_off: bool = False) -> None:
        """Sets `result`, or else adds the reply and its error to the messages, which it does only once."""
        is_second = len(self.messages()) > 2
        written = _program_in(reply)
        program = written
        try:
            # The start of a program may well run, and answer another question.
            if is_cut_off or len(written) > _LONGEST_REPLY:
                raise ValueError("The reply was cut off at its length limit.")
            if not written:
                raise ValueError("The reply was empty.")
            if _DECLINED.match(written):
                self.decline("The chat model found that the document lacks what the question asks for.")
            else:
                program = self._mask.restore(written)
                self._run(program)
        except ValueError as error:
            if is_second:
                self.decline(f"The chat model gave no program that runs, in two tries. {error}")
                return
            advice = f"{self._masked(str(error), program == written)}\nReply with only the corrected program, or NONE."
            said = written[:_LONGEST_REPLY] or "(nothing)"
            self._messages += [{"role": "assistant", "content": said}, {"role": "user", "content": advice}]

    def decline(self, reason: str, **more: str) -> None:
        fields = no_answer([*self.source.warnings, *self._warnings, reason]) | {"read_by": "chat"} | more
        self.result = Result(fields, self.as_asked, self.source.document)

    def _run(self, program: str) -> None:
        try:
            answer = parse_program(program).answer
        except ProgramError as error:
            raise ValueError(explain(error, program)) from None
        if not any(isinstance(node, Reference | Quotation) for node in walk(answer)):
            raise ValueError("The answer names nothing in the document.")
        result = calculate(self.source, program, **self.options)
        assert isinstance(result, Result)
        score = 0.0 if result["answer"] is None else None
        fields = result | {"score": score, "warnings": [*self._warnings, *result["warnings"]], "read_by": "chat"}
        self.result = Result(fields, self.as_asked, result.document)

    def _masked(self, error: str, is_as_written: bool) -> str:
        """The error's excerpt of the program is safe only if no hidden number was put back into that."""
        for warning in self.source.warnings:
            error = error.replace(f" {warning}", "")
        place = _PLACE.match(error)
        rest = self._mask.error(error[place.end() :] if place else error, _labels(self.source.document))
        return f"At `{place[1]}`: {rest}" if place and is_as_written else rest


def _program_in(reply: str) -> str:
    """Without a reasoning model's thoughts, and without a code fence and the talk around it."""
    reply = _THOUGHTS.sub("", reply).encode(errors="replace").decode()
    blocks = {block.strip() for block in _FENCED.findall(reply)}
    return blocks.pop() if len(blocks) == 1 else reply.strip().strip("`").strip()


def _labels(document: AnyDocument) -> Iterator[str]:
    for part in document.parts:
        yield part.title
        for block in {id(row.headers): row.headers for row in part.table.rows}.values():
            yield from (text for path in block for text in (column_label(path), *(cell.text for cell in path)))
        yield from (cell.text.rstrip(": ") for row in part.table.rows for cell in (row.cells[0], *row.sections))
