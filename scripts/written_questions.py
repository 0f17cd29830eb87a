"""Checks files of written questions, and shows real documents to write more about."""

import argparse
import re
from collections import Counter
from decimal import Decimal
from pathlib import Path

from hf_l2i import calculate
from hf_l2i.hybrid_qa.calculator.label_names import qualified_label
from hf_l2i.hybrid_qa.calculator.table_names import names_of
from hf_l2i.hybrid_qa.document.facts import question_facts
from hf_l2i.hybrid_qa.language.expressions import Number
from hf_l2i.hybrid_qa.language.parsing import parse_program
from hf_l2i.training.hybrid_qa.written.documents import Library
from hf_l2i.training.hybrid_qa.written.notation import ABSENT, WrittenReport, read_reports

IMPLIED = {Decimal(n) for n in (0, 1, 2, 3, 4, 5, 6, 10, 12, 20, 25, 50, 52, 100, 365, 1000)}


def fault_of(question, source):
    is_absent = any(mention.name == ABSENT for mention in question.mentions)
    if re.search(r"[{}]", question.text):
        return "a brace is not part of a mark"
    if is_absent != (question.program == ABSENT):
        return "the program ? goes with a mark {words|?}"
    if is_absent:
        return None
    try:
        result = calculate(source, question.program)
    except ValueError as error:
        return str(error)
    if result["answer"] is None:
        return " ".join(result["warnings"])
    asked = f"{question.previous.text if question.previous else ''} | {question.text}"
    given = {abs(fact.value) for fact in question_facts(asked)} | IMPLIED
    for node in parse_program(question.program).nodes():
        if isinstance(node, Number) and abs(node.value) not in given:
            return f"{node.value} is neither read from the question nor an implied number"
    if "The assumption does not affect the answer." in result["warnings"]:
        return "note: the change does not reach the answer; keep it only if it truly has no bearing"
    return None


def check(library, paths):
    counts = Counter()
    for path in paths:
        for report in read_reports(path):
            source = library.source(report)
            for question in report.questions:
                fault = fault_of(question, source)
                counts["faulty" if fault and not fault.startswith("note") else "sound"] += 1
                if fault:
                    print(f"{path.name}:{question.line}: {fault[:220]}")
    print(dict(counts))


def show(library, origin, names, tables):
    """A data set's documents go by a range of their places, such as 0:20."""
    if origin in ("tat_qa", "finqa"):
        start, stop = map(int, names[0].split(":"))
        names = list(getattr(library, origin))[start:stop]
    seen = set()
    for name in names:
        try:
            document = library.source(WrittenReport(origin, name)).document
        except ValueError:
            continue
        if len(document.cells) < 6 or (key := tuple(cell.value for cell in document.cells)) in seen:
            continue
        seen.add(key)
        print(f"# {origin}: {name}")
        for part in document.parts:
            if len(document.parts) > 1:
                print(f"T{part.number}: {names_of(part, document)[0]}")
            if len(document.parts) == 1 or part.number in (tables or document.statements):
                show_table(part)
        for sentence in [own for own in getattr(document, "sentences", ()) if own.facts][:2]:
            print("P:", sentence.text[:250])


def show_table(part):
    headers = None
    for row in part.table.rows:
        if cells := part.cells_in_row(row.index):
            if row.headers is not headers:
                columns = {cell.column: cell.column_label for cell in part.cells if cell.row.headers is row.headers}
                print("|".join(["", f"({cells[0].scale})", *(columns[column] for column in sorted(columns))]))
            headers = row.headers
            print("|".join(["", qualified_label(row), *(row.cells[column].text for column in sorted(columns))]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["check", "tat_qa", "finqa", "filing", "workbook"])
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("names", nargs="+", help="files to check, or documents to show")
    parser.add_argument("--tables", type=int, nargs="*", help="those to show; by default, the primary statements")
    options = parser.parse_args()
    if options.command == "check":
        check(Library(options.data_dir), map(Path, options.names))
    else:
        show(Library(options.data_dir), options.command, options.names, options.tables)
