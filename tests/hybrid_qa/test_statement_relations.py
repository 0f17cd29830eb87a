from decimal import Decimal

import pytest

from hf_l2i.hybrid_qa.calculator.executor import execute
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.language.expressions import Number, Op
from hf_l2i.hybrid_qa.language.programs import Change, Program

PROFIT = "Income before tax|1,930|1,510\nIncome tax|430|310\nNet income|1,500|1,200"


def follows(table, label, new, note="(in millions)"):
    """What is recomputed in 2024 when the first line with the label is set."""
    document = Document([[note, "2024", "2023"], *(line.split("|") for line in table.split("\n"))])
    target = next(fact for fact in document.cells if fact.row_label == label)
    outcome = execute(Program(target, changes=(Change(target, Op.SWAP, Number(Decimal(new))),)), document)
    return {c.fact.row_label: round(float(c.new), 2) for c in outcome.changes if c.cause == "recomputed" and c.moves}


@pytest.mark.parametrize(
    "end",
    [
        "Earnings per share:\nDiluted|3.41|2.67\nWeighted-average shares:\nDiluted|440|450",
        "Shares used for earnings per share:\nDiluted|440|450\nEarnings per share:\nDiluted|3.41|2.67",
        "Earnings per share:\nDiluted|3.41|2.67\nAverage diluted shares (in thousands)|440,012|450,100",
        "Earnings per share:\nDiluted|3.41|2.67",
    ],
)
def test_eps_follows_net_income_wherever_the_shares_stand(end):
    assert follows(f"{PROFIT}\n{end}", "Income tax", 130) == {"Net income": 1800, "Diluted": 4.09}


def test_each_eps_has_its_own_shares_and_no_share_count_follows_it():
    table = f"{PROFIT}\nBasic EPS|3.41|2.67\nDiluted EPS|3.40|2.66\nBasic shares|440|450\nDiluted shares|441|451"
    assert follows(table, "Diluted shares", 500) == {"Diluted EPS": 3}
    assert follows(table, "Basic EPS", 5) == {}


def test_eps_in_pence_follows_the_owners_part_of_the_profit():
    table = (
        "Profit before tax|1,930|1,510\nTax|430|310\nProfit for the year|1,500|1,200\nAttributable to:\n"
        "Owners of the parent|1,463|1,171\nNon-controlling interests|37|29\nEarnings per share (pence)|73.2|58.6\n"
        "Weighted average number of shares|2,000|2,000"
    )
    moved = {"Profit for the year": 1600, "Owners of the parent": 1563, "Earnings per share (pence)": 78.15}
    assert follows(table, "Tax", 330) == moved


def test_what_is_taken_from_the_earnings_unseen_stays_taken():
    table = f"{PROFIT}\nEarnings per share|2.90|2.30\nAverage shares|500|500"
    assert follows(table, "Income tax", 130)["Earnings per share"] == 3.5


def test_dividends_per_share_do_not_follow():
    assert follows(f"{PROFIT}\nDividends per share|3.00|2.40", "Income tax", 130) == {"Net income": 1800}


COSTS = "Total expenses|690|660\nMarketing|190|180\nSalaries|500|480"


@pytest.mark.parametrize("revenue", ["Revenue|1,000|900", "Total revenue|1,000|900"])
@pytest.mark.parametrize("layout", ["{profit}\n{costs}\n{revenue}", "{profit}\n{revenue}\n{costs}"])
def test_a_profit_may_stand_above_its_parts(layout, revenue):
    table = layout.format(profit="Operating profit|310|240", costs=COSTS, revenue=revenue)
    assert follows(table, "Marketing", 250) == {"Total expenses": 750, "Operating profit": 250}


def test_the_last_line_of_equity_is_a_part_and_not_what_is_left_over():
    table = (
        "Total assets|9,412|8,733\nDebt|3,105|2,977\nCommon stock, par value $1 per share|411|409\n"
        "Paid-in capital|1,873|1,790\nRetained earnings|4,023|3,557\nTotal equity|6,307|5,756\n"
        "Total liabilities and equity|9,412|8,733"
    )
    assert follows(table, "Retained earnings", 4123) == {"Total equity": 6407, "Total liabilities and equity": 9512}
