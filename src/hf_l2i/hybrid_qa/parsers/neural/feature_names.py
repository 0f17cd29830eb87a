"""Every feature of format 1, by name. Saved models depend on the order, so new ones go last."""

from ...document.quantities import SCALES
from ..decoding.columns import Columns
from ..encoding.layout import Role

# Where else a word of the question may occur.
MATCHED_ROLES = (Role.ROW_LABEL, Role.HEADER, Role.SECTION, Role.SENTENCE)

TOKEN_FEATURES = Columns(
    ("role", [role.name.lower() for role in Role]),
    "starts_segment",
    "share_of_segment_asked",
    "is_asked",
    ("occurs_in", [role.name.lower() for role in MATCHED_ROLES]),
    "has_meaning",
)

# How a label overlaps the question: the share of its words, their number, and that number if they come in a row.
_OVERLAPS = ("share", "count", "phrase")

FACT_FEATURES = Columns(
    ("row_overlap", _OVERLAPS),
    ("column_overlap", _OVERLAPS),
    ("section_overlap", _OVERLAPS),
    ("has_best_row_overlap", _OVERLAPS),
    ("scale", SCALES),
    ("source", ("table", "text", "question")),
    "has_period",
    "period_is_asked",
    "period_is_last_asked",
    "period_is_first_asked",
    "period_is_between_asked",
    "period_precedes_asked",
    "period_is_latest",
    "period_precedes_latest",
    "in_total_row",
    "in_total_column",
    "in_first_column",
    "in_last_column",
    "in_last_row",
    "is_negative",
    "is_zero",
    "is_year_of_question",
    "is_in_question_and_document",
    "closeness_to_premise",
    "has_currency",
    "rank_in_row",
    "rank_in_column",
    "is_computed",
    "feeds_another",
    "period_is_earliest",
    "is_in_points",
    "is_spelled_out",
)

_SAME = ("row", "column")

# How each fact stands to those that a draft has already chosen. A premise is a number of the question.
STEP_FEATURES = Columns(
    ("shares_with_last", (*_SAME, "label")),
    ("shares_with_second_last", _SAME),
    "is_read",
    ("shares_with_read", _SAME),
    "is_target",
    ("shares_with_target", _SAME),
    "is_chosen",
    "comes_after_last",
    "comes_next_after_last",
    "is_next_premise",
    "is_unused_premise",
    ("named_near_next_premise", _SAME),
    ("named_near_last", _SAME),
    "feeds_read",
    "follows_target",
    "follows_last",
    ("period_from_last", ("before", "same", "after")),
)

# A fact's vector pools the first four kinds of token. The last two are the question's words that its labels share.
OWN, ROW, COLUMN, SECTION, ROW_MATCH, COLUMN_MATCH = range(6)
POOLED_LINKS, LINKS = 4, 6
# The question's words may name a fact's row, name its column, or be akin to either.
MATCH_KINDS = 3
# The processor's features, and each kind of match in the assumption and in the rest of the question.
CLUES = len(FACT_FEATURES) + 2 * MATCH_KINDS
