"""Every feature of the outline grammar, by name. Saved models depend on the order."""

from ...document.quantities import SCALES
from ..decoding.columns import Columns
from .items import Kind

# Where else a word of the question may occur.
MATCHED_KINDS = (Kind.ROW, Kind.COLUMN, Kind.SECTION, Kind.VALUE)

TOKEN_FEATURES = Columns(
    "in_question",
    "in_text",
    "in_earlier_question",
    "has_meaning",
    ("occurs_in", [*(kind.name.lower() for kind in MATCHED_KINDS), "text"]),
    "is_number",
    "is_period",
    "is_absent_period",
    "is_made_period",
    "is_next_period",
    "is_earliest_period",
    "is_latest_period",
    "names_measure",
    "names_line",
    "is_asked",
    "starts_sentence",
    "in_best_sentence",
    "share_of_question_in_sentence",
    "nearness_to_asked",
)

# What an item is, whatever the question.
OWN_FEATURES = Columns(
    ("kind", [kind.name.lower() for kind in Kind]),
    ("scale", SCALES),
    ("unit", ("per share", "shares", "count", "rate")),
    ("statement", ("income", "balance sheet", "cash flow", "other")),
    ("months", ("0", "1", "3", "6", "9", "12")),
    "has_period",
    "is_latest",
    "precedes_latest",
    "is_earliest",
    "has_no_label",
    "has_no_number",
    "is_total",
    "is_derived",
    "is_first",
    "is_last",
    "position",
    "size",
    "is_negative",
    "is_computed",
    "feeds_another",
    "is_glossary_line",
    "has_currency",
    "is_in_points",
    "is_spelled_out",
    "is_year",
)

# How it stands to the question. An overlap is the share of a text's words that the question has, their number, and that
# number if they come in a row.
MATCH_FEATURES = Columns(
    ("label_overlap", ("share", "count", "phrase")),
    ("context_overlap", ("share", "count", "phrase")),
    ("has_best_overlap", ("share", "count", "phrase")),
    "is_named_by_glossary",
    "period_is_asked",
    "period_is_loosely_asked",
    "period_is_first_asked",
    "period_is_last_asked",
    "period_is_between_asked",
    "period_precedes_asked",
    "period_is_part_of_asked",
    "period_has_asked_length",
    "period_is_made_of_others",
    "period_is_next",
    "has_its_own_row_or_column",
    "closeness_to_number",
    "equals_a_number",
    "in_best_table",
    "has_cell_of_asked_period",
    "lacks_asked_period",
    "named_in_text",
    "named_in_asked_sentence",
    "best_named_in_text",
)

# The tokens that name an item's label, that name its context, and that it is written with in the question or the text.
LABEL_LINK, CONTEXT_LINK, OWN_LINK = range(3)
LINKS = 3
# The network adds two: how alike the words are by themselves, and in their sentences.
MATCH_KINDS = LINKS + 2
CLUES = len(OWN_FEATURES) + len(MATCH_FEATURES) + 4

# How each item stands to those that a draft has already chosen. A line is a row, a section or a measure.
STEP_FEATURES = Columns(
    "is_chosen",
    "is_last",
    "is_second_last",
    "is_target",
    "is_read",
    "is_negative_and_read",
    "comes_after_last",
    "comes_next_after_last",
    "comes_next_before_last",
    ("period_from_last", ("year_before", "just_before", "same", "just_after")),
    "has_length_of_last",
    "shares_table_with_last",
    "shares_context_with_last",
    "is_next_premise",
    "is_unused_premise",
    "is_unused_mention",
    "named_near_next_premise",
    "named_near_last",
    "follows_target",
    "feeds_read",
    "follows_last",
    "feeds_last",
    "cell_closeness_to_number",
    "cell_is_percentage",
    "cell_is_latest",
    "cell_rank",
    "cell_is_of_asked_period",
    "shares_sentence_with_last",
)
