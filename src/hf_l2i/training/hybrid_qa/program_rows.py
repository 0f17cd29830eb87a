"""Training rows that give a program in place of an answer, such as those that a chat model's answers are saved as."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from hf_l2i.hybrid_qa.calculator.binding import bind
from hf_l2i.hybrid_qa.calculator.executor import execute
from hf_l2i.hybrid_qa.document.excerpts import Excerpt
from hf_l2i.hybrid_qa.document.facts import Fact
from hf_l2i.hybrid_qa.document.inputs import check_paragraphs, check_question
from hf_l2i.hybrid_qa.document.question_numbers import read_question
from hf_l2i.hybrid_qa.document.reports import AnyDocument, Report
from hf_l2i.hybrid_qa.document.sources import Source, read_source
from hf_l2i.hybrid_qa.language.expressions import Node, Op, Span, is_call, map_leaves
from hf_l2i.hybrid_qa.language.parsing import explain, parse_program
from hf_l2i.hybrid_qa.language.programs import Program, ProgramError
from hf_l2i.hybrid_qa.parsers.table_choice import excerpt_for
from hf_l2i.readers.documents import read_document
from hf_l2i.records import Record
from hf_l2i.submissions.tat_qa import submitted

from ..labelled_rows import check_fields
from .examples import Example, Skipped
from .sketching import program_example


def program_record(row: Mapping[str, Any], read_file: Callable[..., Source] = read_document) -> dict[str, Any]:
    """The row's `document`, its `program` bound to that and `unbound`, and the answer that this gives."""
    check_fields(row, ("table", "file", "text", "question", "program", "sheet", "which_table", "decimal"))
    source, text = _source(row, read_file), row["program"]
    if not isinstance(text, str):
        raise TypeError("The program must be a string.")
    try:
        unbound = parse_program(text)
        program = bind(unbound, source.document)[0]
        outcome = execute(program, source.document)
    except ProgramError as error:
        raise ValueError(explain(error, text)) from None
    except ZeroDivisionError:
        raise ValueError("The program divides by zero.") from None
    answer, scale = submitted(outcome)
    is_lookup = isinstance(outcome.answer, tuple) or (isinstance(program.answer, Fact) and not program.changes)
    kind = "count" if is_call(program.answer, Op.COUNT) else "arithmetic"
    kind = ("multi-span" if len(answer) > 1 else "span") if is_lookup else kind
    if kind == "arithmetic":
        answer, scale = [f"{outcome.unrounded:.10f}"], outcome.scale
    question = read_question(check_question(row["question"]), source)[0]
    fields = {"document": source.document, "question": question, "program": program, "unbound": unbound}
    return fields | {"answer": answer, "scale": scale, "answer_type": kind, "hypothetical": bool(program.changes)}


def example_of(record: Record, document: AnyDocument) -> Example:
    """Of a report, the model learns from the tables that it would choose itself. Raises `Skipped`."""
    program, question = record["program"], record["question"]
    if isinstance(document, Report):
        document = excerpt_for(document, question)
        program = _in_excerpt(program, document)
    known = set(document.facts)
    if any(isinstance(node, Fact) and node not in known for node in program.nodes()):
        raise Skipped("its program uses a cell that the model would not read")
    return program_example(program, document, question)


def _source(row: Mapping[str, Any], read_file: Callable[..., Source]) -> Source:
    if "file" not in row:
        return read_source(row["table"], row.get("text"), row.get("decimal"))
    if "table" in row:
        raise ValueError("Give either a table or a file.")
    options = {"sheet": row.get("sheet"), "table": row.get("which_table"), "decimal": row.get("decimal")}
    text = tuple(check_paragraphs(row["text"])) if row.get("text") else None
    try:
        return read_file(Path(row["file"]).absolute(), text=text, **options)
    except OSError as error:
        raise ValueError(str(error)) from None


def _in_excerpt(program: Program, excerpt: Excerpt) -> Program:
    facts = {original: copy for copy, original in excerpt.original_facts.items()}
    cells = {original: copy for copy, original in excerpt.original_cells.items()}

    def copied(leaf: Node) -> Node:
        if isinstance(leaf, Span):
            return replace(leaf, source=cells.get(leaf.source, leaf.source))
        return facts.get(leaf, leaf) if isinstance(leaf, Fact) else leaf

    return program.mapped(lambda node: map_leaves(node, copied))
