"""When not to answer, and what to warn of when answering."""

import re

from ..calculator.executor import Outcome
from ..calculator.extending import extended
from ..calculator.naming import program_text
from ..document.facts import Fact, question_facts
from ..document.listing import listed
from ..document.quantities import is_year, unreadable_number
from ..document.words import stems
from ..language.expressions import Number
from ..language.programs import Program
from ..parsers.parses import Leftovers
from .gaps import asked_for_gap
from .period_checks import period_warnings, wrong_period
from .ranking import Prediction, Question

_UNSURE = 0.5
_MOST_OFFERED = 3
_QUALIFIED = re.compile(r"\ba (?:loss|deficit) of [$€£]?[\d,.]*\d|[\d,.]+ (?:cents?|pence)\b", re.IGNORECASE)


def objection_to(prediction: Prediction, score: float, threshold: float) -> str | None:
    """Why no answer should be given, if so."""
    question, program, outcome = prediction.question, prediction.program, prediction.outcome
    if not question.seen.facts:
        return "There are no numbers in the table or the text to answer from."
    if number := unreadable_number(question.text):
        return f'The number "{number}" could not be read; write it in the form 1,234.5 or $1.2 million.'
    if prediction.objection or not program or not outcome:
        return prediction.objection
    if prediction.parse.assumption and not program.changes and question.changes is None:
        return "The question's assumption could not be tied to a number in the document."
    if lack := asked_for_gap(question, outcome):
        return lack
    # The calculator has already checked a period that the program names.
    is_checked = prediction.chosen and prediction.chosen.names_period
    if not is_checked and (lack := wrong_period(question, outcome, _used(program))):
        return lack
    if score < threshold:
        return (
            f"The model is unsure (score {score:.2f}, under the threshold of {threshold:g}); name the rows and the "
            "periods as the table does, or lower the threshold to see its best guess."
        )
    return None


def offers(prediction: Prediction) -> list[str]:
    """What follows a decline: the words that were not understood, and the likeliest programs to choose from."""
    if not prediction.chosen or not (left := prediction.chosen.leftovers):
        return []
    # The question was understood, and any program would read a neighbour of the empty cell.
    if prediction.outcome and asked_for_gap(prediction.question, prediction.outcome):
        return []
    words = [f'"{text}"' for text in (*left.unknown, *left.labels, *left.numbers, *left.periods)]
    document = prediction.question.document
    texts = (program_text(own, extended(document, own.changes)) for own in prediction.readings[:_MOST_OFFERED])
    return [f"The model could not place {listed(words)}."] * bool(words) + [f"It may mean: {text}" for text in texts]


def cautions(prediction: Prediction, score: float) -> list[str]:
    """Reasons to check how the question was read."""
    question, parse, chosen, outcome = prediction.question, prediction.parse, prediction.chosen, prediction.outcome
    assert chosen and outcome
    found = list(chosen.warnings)
    if question.changes is None:
        found += _premise_warnings(question, parse.assumption, chosen.program, outcome)
    if question.changes is None and chosen.leftovers:
        found += _leftover_warnings(chosen.leftovers)
    found += [
        *_not_named(question, outcome),
        *period_warnings(question, outcome, _used(chosen.program)),
        *parse.warnings,
    ]
    if parse.implicit:
        found.append("This model applies no explicit change, so it gives no baseline and may ignore an assumption.")
    if score < _UNSURE:
        found.append(f"The model is unsure of this answer (score {score:.2f}); check the working.")
    return found


def _leftover_warnings(left: Leftovers) -> list[str]:
    warnings = [f'The question names the row "{label}", but the model used another.' for label in left.passed_over]
    if unused := [f'"{text}"' for text in (*left.numbers, *left.names)]:
        warnings.append(f"The question's {listed(unused)} was not used; check the program.")
    return warnings


def _used(program: Program) -> set[Fact]:
    """The facts that a program reads or changes, the question's numbers among them."""
    nodes = (node.origin if isinstance(node, Number) else node for node in program.nodes())
    return {node for node in nodes if isinstance(node, Fact)}


def _not_named(question: Question, outcome: Outcome) -> list[str]:
    """A parser may pick the nearest cell even when the document lacks what was asked for."""
    cells = [item for item in outcome.evidence if isinstance(item, Fact) and item.row]
    if not cells:
        return []
    named = {word for cell in cells for word in stems(f"{cell.row_label} {cell.section} {cell.column_label}")}
    named = {word for word in named if not is_year(word)}
    # A question that asks which row is not expected to name it.
    if outcome.working and named and not named & question.stems:
        rows = list(dict.fromkeys(f'"{cell.row_label}"' for cell in cells))
        return [f"The answer uses {listed(rows)}, which the question does not name."]
    return []


def _premise_warnings(
    question: Question, assumption: tuple[tuple[int, int], ...], program: Program, outcome: Outcome
) -> list[str]:
    """A number in the assumption that nothing uses is most likely a change that the parser missed."""
    used, targets = _used(program), [change.fact for change in outcome.changes]

    def dates_the_document(number: Fact) -> bool:
        periods = (fact.period for fact in question.seen.facts if fact.period)
        return is_year(number.text) and any(abs(period - int(number.text)) <= 1 for period in periods)

    def names_a_target(number: Fact) -> bool:
        """As in "from 120 to 150" and "Level 3 assets"."""
        return any(abs(t.value) == abs(number.value) or number.text in stems(t.place) for t in targets)

    unused = [
        f'"{number.text}"'
        for number in (question_facts(question.text) if assumption else ())
        if any(start < number.end and number.start < end for start, end in assumption)
        if not (number in used or dates_the_document(number) or names_a_target(number))
    ]
    warnings = [f"The assumption's {listed(unused)} was not used; check the changes."] if unused else []
    for match in _QUALIFIED.finditer(question.text):
        warnings.append(f'In "{match[0]}" only the number was read, not its sign or unit; check the changes.')
    return warnings
