"""When not to answer, and what to warn of when answering."""

import re

from ..calculator.executor import Outcome
from ..document.facts import Fact
from ..document.listing import listed
from ..document.quantities import is_year, unreadable_number
from ..document.words import stems, years
from ..language.programs import leaves
from .gaps import asked_for_gap, gaps_in_groups
from .ranking import Prediction

_UNSURE = 0.5
_QUALIFIED = re.compile(r"\ba (?:loss|deficit) of [$€£]?[\d,.]*\d|[\d,.]+ (?:cents?|pence)\b", re.IGNORECASE)


def objection_to(prediction: Prediction, score: float, threshold: float) -> str | None:
    """Why no answer should be given, if so."""
    if not prediction.query.encoding.document.facts:
        return "There are no numbers in the table or the text to answer from."
    if number := unreadable_number(prediction.query.encoding.question):
        return f'The number "{number}" could not be read; write it in the form 1,234.5 or $1.2 million.'
    if prediction.objection or not prediction.program:
        return prediction.objection
    if prediction.assumption and not prediction.program.changes and prediction.query.changes is None:
        return "The question's assumption could not be tied to a number in the document."
    if gap := asked_for_gap(prediction):
        return gap
    if score < threshold:
        return (
            f"The model is unsure (score {score:.2f}, under the threshold of {threshold:g}); name the rows and the "
            "periods as the table does, or lower the threshold to see its best guess."
        )
    return None


def cautions(prediction: Prediction, outcome: Outcome, score: float) -> list[str]:
    """Reasons to check an answer that is given."""
    encoding = prediction.query.encoding
    found = _premise_warnings(prediction) if prediction.query.changes is None else []
    found += _not_named(prediction, outcome) + gaps_in_groups(prediction)
    if (seen := len(encoding.view.rows)) < (rows := len(encoding.document.table.rows)):
        found.append(f"The table is long: the model read the {seen} of its {rows} rows that best match the question.")
    if encoding.view.text_is_long:
        seen, sentences = len(encoding.view.sentences), len(encoding.document.sentences)
        found.append(f"The text is long: the model read the {seen} of its {sentences} sentences that best match.")
    if prediction.implicit:
        found.append("This model applies no explicit change, so it gives no baseline and may ignore an assumption.")
    if score < _UNSURE:
        found.append(f"The model is unsure of this answer (score {score:.2f}); check the working.")
    return found


def _not_named(prediction: Prediction, outcome: Outcome) -> list[str]:
    """The model may pick the nearest cell even when the document lacks what was asked for."""
    encoding = prediction.query.encoding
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
    if outcome.formula and named and not named & encoding.asked:
        rows = list(dict.fromkeys(f'"{cell.row_label}"' for cell in cells))
        warnings.append(f"The answer uses {listed(rows)}, which the question does not name.")
    return warnings


def _premise_warnings(prediction: Prediction) -> list[str]:
    """A number in the assumption that nothing uses is most likely a change that the model missed."""
    assert prediction.program and prediction.outcome
    encoding = prediction.query.encoding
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
