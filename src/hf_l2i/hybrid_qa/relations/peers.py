"""The cells of a row or a column that can be compared or added up, which leaves out totals and changes."""

from ..document.documents import Document
from ..document.facts import Fact
from .flow import flow_of


def row_of(fact: Fact, document: Document) -> list[Fact]:
    """The cells of a fact's row that compare with it: its periods if it has several; no totals or changes."""
    peers = _comparable(fact, document.cells_in_row(fact.row_index or 0))
    derived = is_derived(fact, document)
    peers = [peer for peer in peers if is_derived(peer, document) == derived]
    periods = [peer for peer in peers if peer.measure == fact.measure]
    return periods if len(periods) > 1 else peers


def column_of(fact: Fact, document: Document) -> list[Fact]:
    """The line items of a fact's column that compare with it, without totals."""
    return [
        peer
        for peer in _comparable(fact, document.cells_in_column(fact.column or 0))
        if peer is fact or (not is_total(peer, document) and peer.header_path == fact.header_path)
    ]


def section_of(fact: Fact, document: Document) -> list[Fact]:
    """As `column_of`, within the fact's section and between the totals around it."""
    totals = [peer.row_index or 0 for peer in document.cells_in_column(fact.column or 0) if is_total(peer, document)]
    here = fact.row_index or 0
    above = max((index for index in totals if index < here), default=-1)
    below = min((index for index in totals if index > here), default=float("inf"))
    peers = column_of(fact, document)
    return [peer for peer in peers if peer.section == fact.section and above < (peer.row_index or 0) < below]


def is_total(cell: Fact, document: Document) -> bool:
    """By its label or by its numbers."""
    return bool(cell.row and cell.row.is_total) or flow_of(document).adds_up(cell, across=False)


def is_derived(cell: Fact, document: Document) -> bool:
    """Whether a cell is a total or a change of others in its row."""
    return cell.in_derived_column or flow_of(document).adds_up(cell, across=True)


def _comparable(fact: Fact, others: list[Fact]) -> list[Fact]:
    return [other for other in others if (other.scale == "percent") == (fact.scale == "percent")]
