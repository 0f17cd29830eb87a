"""Which way round a table shows a cost, and how a line enters its totals."""

from decimal import Decimal

from ..document.facts import Fact
from ..document.reports import AnyDocument
from ..document.tables import names_deduction
from ..relations.flow import flow_of
from ..relations.lines import names_result
from ..relations.relation import Relation
from .arithmetic import evaluate


def is_negative_cost(cell: Fact, document: AnyDocument) -> bool:
    """Whether more of this cost makes the cell more negative, even if its line has a credit in some other year."""
    if cell.negated or not cell.row or not names_deduction(cell.row_label):
        return cell.negated
    if cell.tag and cell.value:
        return cell.tag.value * cell.value < 0
    flow = flow_of(document.part_of(cell))
    sums = (relation for later in flow.downstream([cell]) for relation in flow.relations.get(later, ()))
    profits = (r for r in sums if r.form == "sum" and cell in r.operands and names_result(r.result.row_label))
    return cell.value < 0 and any(weight_in(relation, cell) > 0 for relation in profits if not relation.across)


def weight_in(relation: Relation, part: Fact) -> Decimal:
    """How far a sum moves when one of its parts rises by one."""
    risen = evaluate(relation.formula, lambda fact: fact.value + 1 if fact == part else fact.value)
    return risen - evaluate(relation.formula)
