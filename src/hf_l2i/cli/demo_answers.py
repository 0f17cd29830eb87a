"""What the demo's buttons work out: an answer or a comparison, each with its workbook."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from hf_l2i.hybrid_qa.answering.calculating import calculate
from hf_l2i.hybrid_qa.answering.picture import picture
from hf_l2i.hybrid_qa.document.sources import Source
from hf_l2i.scenarios.comparing import compare_scenarios
from hf_l2i.scenarios.page import fragment
from hf_l2i.scenarios.plans import check_distinct
from hf_l2i.scenarios.spreadsheet.exporting import write_results

from .demo_messages import READ_AS, for_the_page

CASES, SWEEP, RANK = "Cases side by side", "Sweep", "Rank the inputs"
# The colon of "[Income: Tax, 2024]" does not end a name.
_NAMED_CASE = re.compile(r"([^][=:]+):\s*(.*)")


class Shown(NamedTuple):
    """`program` is None where the "Read as" box is to stay as it is."""

    html: str
    write_workbook: Callable[[Path], None] | None
    program: str | None = None


def asked(qa: Any, source: Source, question: str) -> Shown:
    result = qa(table=source, question=question or "")
    return _shown(result, question, source)._replace(program=result["program"] or "")


def calculated(source: Source, program: str) -> Shown:
    if not (program := (program or "").strip()):
        raise ValueError(f'Ask a question first, or type a program such as [Revenue, 2024] under "{READ_AS}".')
    return _shown(calculate(source, program), program, source)


def compared(qa: Any, source: Source, outputs: str, kind: str, cases: str, sweeps: str) -> Shown:
    """Each text has one item on a line."""
    plan: dict[str, Any] = {"rank": True}
    if kind == CASES:
        plan = {"cases": _named(_lines(cases, "case"))}
    elif kind == SWEEP:
        plan = {"sweep": _lines(sweeps, "change to sweep")}
    comparison = compare_scenarios(source, _lines(outputs, "figure to show"), qa=qa, **plan)
    for part in (comparison, *comparison["cases"]):
        part["warnings"] = list(map(for_the_page, part["warnings"]))
    return Shown(fragment(comparison), comparison.to_xlsx)


def _shown(result: dict[str, Any], request: str, source: Source) -> Shown:
    result["warnings"] = list(map(for_the_page, result["warnings"]))
    html = picture(result, request, source.document)
    if result["answer"] is None:
        return Shown(html, None)
    return Shown(html, lambda path: write_results(path, [(request, result)], source))


def _lines(box: str, noun: str) -> list[str]:
    if not (lines := [line.strip() for line in (box or "").splitlines() if line.strip()]):
        raise ValueError(f"Give at least one {noun}.")
    return lines


def _named(lines: list[str]) -> dict[str, str]:
    """A case without a name is called by its changes."""
    cases = [(match[1].strip(), match[2]) if (match := _NAMED_CASE.fullmatch(line)) else (line, line) for line in lines]
    check_distinct([name for name, _ in cases], "cases")
    return dict(cases)
