import pytest

from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.statements import named_statement, primary_statements, statement_kind


def table(*labels):
    return Document([["", "2024"], *([label, "5"] for label in labels)]).table


INCOME = table("Revenue", "Operating expenses", "Net income")
BALANCE = table("Cash", "Total assets", "Total liabilities")
CASH = table(*(f"Net cash from {name} activities" for name in ("operating", "investing", "financing")))
EQUITY = table("Balance at 1 May 2023", "Profit for the year", "Balance at 30 April 2024")
OTHER = table("North", "South", "Total")


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("CONDENSED CONSOLIDATED STATEMENTS OF OPERATIONS", "income"),
        ("Acme Inc. and Subsidiaries Statements of Consolidated Earnings", "income"),
        ("Statement of profit or loss and other comprehensive income for the year ended 30 June 2024", "income"),
        ("Group profit and loss account", "income"),
        ("Consolidated Statements of Comprehensive (Loss) Income", "comprehensive income"),
        ("Consolidated statement of financial position", "balance sheet"),
        ("Statements of Financial Condition", "balance sheet"),
        ("Group cash flow statement", "cash flow"),
        ("Statements of Changes in Shareholders’ Equity (Deficit)", "equity"),
        ("Lease cost recognized in our statements of operations", ""),
        ("Supplemental balance sheet information", ""),
        ("Statements of income data", ""),
        ("Off-balance sheet commitments", ""),
        ("Parent company balance sheet", ""),
    ],
)
def test_a_title_names_a_statement(title, kind):
    assert named_statement(title) == kind


def test_labels_tell_a_statement_without_a_title():
    kinds = [statement_kind(one) for one in (INCOME, BALANCE, CASH, EQUITY, OTHER)]
    assert kinds == ["income", "balance sheet", "cash flow", "equity", ""]


def test_the_fullest_run_of_statements_is_the_primary_one():
    notes = [(OTHER, "Segments")] * 3
    statements = [
        (INCOME, "Income statement"),
        (BALANCE, "Balance sheet"),
        (EQUITY, "Statement of equity"),
        (EQUITY, ""),
    ]
    tables = [(INCOME, "Results"), (BALANCE, "Balance sheet"), *notes, *statements, *notes, (CASH, "Liquidity")]
    found = {index: kind for index, kind in enumerate(primary_statements(tables)) if kind}
    assert found == {5: "income", 6: "balance sheet", 7: "equity", 8: "equity", 12: "cash flow"}
