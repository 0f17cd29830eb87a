"""When not to answer, and what to warn of when answering."""

import re

from .answering import Prediction
from .executor import Outcome
from .facts import Fact
from .inputs import listed
from .programs import leaves
from .quantities import is_year, unreadable_number
from .words import stems, years

_UNSURE = 0.5
_QUALIFIED = re.compile(r"\ba (?:loss|deficit) of [$€£]?[\d,.]*\d|[\d,.]+ (?:cents?|pence)\b", re.IGNORECASE)


def objection_to(prediction: Prediction) -> str | None:
    """Why no answer should be given, if so."""
    if not prediction.encoding.document.facts:
        return "There are no numbers in the table or the text to answer from."
    if number := unreadable_number(prediction.encoding.question):
        return f'The number "{number}" could not be read; write it in the form 1,234.5 or $1.2 million.'
    if prediction.objection is None and prediction.assumption and prediction.program and not prediction.program.changes:
        return "The question's assumption could not be tied to a number in the document."
    return prediction.objection


def cautions(prediction: Prediction, outcome: Outcome) -> list[str]:
    """Reasons to check an answer that is given."""
    encoding = prediction.encoding
    found = [*_premise_warnings(prediction), *_stale(outcome), *_not_named(prediction, outcome)]
    if (seen := len(encoding.view.rows)) < (rows := len(encoding.document.table.rows)):
        found.append(f"The table is long: the model read the {seen} of its {rows} rows that best match the question.")
    if prediction.score < _UNSURE:
        found.append(f"The model is unsure of this answer (score {prediction.score:.2f}); check the working.")
    return found


def _not_named(prediction: Prediction, outcome: Outcome) -> list[str]:
    """The model picks the nearest cell even when the document lacks what was asked for."""
    encoding = prediction.encoding
    cells = [item for item in outcome.evidence if isinstance(item, Fact) and item.row]
    if not cells or not prediction.program:
        return []
    warnings: list[str] = []
    used = {leaf.text for leaf in leaves(prediction.program) if isinstance(leaf, Fact)}
    seen = {token.segment.text for token in encoding.tokens if token.segment.source != "q"}
    known = {year for text in seen for year in years(text)}
    absent = [str(year) for year in years(encoding.question) if year not in known and str(year) not in used]
    if known and absent:
        warnings.append(f"The question mentions {listed(sorted(set(absent)))}, which the table does not.")
    labels = " ".join(f"{cell.row_label} {cell.section} {cell.column_label}" for cell in cells)
    named = {word for word in stems(labels) if not is_year(word)}
    # A question that asks which row is not expected to name it.
    if outcome.formula and named and not named & stems(encoding.question):
        rows = list(dict.fromkeys(f'"{cell.row_label}"' for cell in cells))
        warnings.append(f"The answer uses {listed(rows)}, which the question does not name.")
    return warnings


def _premise_warnings(prediction: Prediction) -> list[str]:
    """A number in the assumption that nothing uses is most likely a change that the model missed."""
    assert prediction.program and prediction.outcome
    encoding = prediction.encoding
    used = leaves(prediction.program)
    targets = [change.fact for change in prediction.outcome.changes]
    periods = {year for fact in encoding.facts if fact.period for year in range(fact.period - 1, fact.period + 2)}
    unused = [
        f'"{fact.text}"'
        for fact in encoding.facts
        if fact.source == "question"
        and prediction.assumption.intersection(encoding.positions("q", fact.start, fact.end))
        and fact not in used
        and not (is_year(fact.text) and int(fact.text) in periods)
        # It may only be naming the target: "from 120 to 150", "Level 3 assets".
        and not any(
            abs(t.value) == abs(fact.value) or fact.text in stems(f"{t.row_label} {t.column_label}") for t in targets
        )
    ]
    warnings = [f"The assumption's {listed(unused)} was not used; check the changes."] * bool(unused)
    for match in _QUALIFIED.finditer(encoding.question):
        warnings.append(f'In "{match[0]}" only the number was read, not its sign or unit; check the changes.')
    return warnings


def _stale(outcome: Outcome) -> list[str]:
    """Totals are not recomputed, so say when the answer may rest on one that should have moved."""
    changed = [change.fact for change in outcome.changes]
    read = [item for item in outcome.evidence if isinstance(item, Fact)]
    warnings = []
    if unread := [_name(fact) for fact in changed if fact not in read]:
        warnings.append(f"The answer does not use {listed(unread)}, and totals are not recomputed from a changed fact.")
    elif totals := [_name(fact) for fact in read if fact not in changed and any(_may_sum(fact, c) for c in changed)]:
        warnings.append(f"The answer uses {listed(totals)} as reported: totals are not recomputed from a changed fact.")
    return warnings


def _may_sum(total: Fact, part: Fact) -> bool:
    if not total.row or not part.row:
        return False
    down = total.row.is_total and total.column == part.column
    return down or (total.in_total_column and total.row.index == part.row.index)


def _name(fact: Fact) -> str:
    return f'"{", ".join(filter(None, (fact.row_label, fact.column_label))) or fact.text}"'
