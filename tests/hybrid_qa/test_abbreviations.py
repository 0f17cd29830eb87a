import pytest

from hf_l2i.hybrid_qa.document.abbreviations import Vocabulary
from hf_l2i.hybrid_qa.document.words import stems

VOCABULARY = Vocabulary(
    ["Travel and entertainment", "Cost of goods sold", "Long-term loans", "Maintenance", "PP&E", "Unearned premiums"]
)


@pytest.mark.parametrize(
    ("question", "meant"),
    [
        ("Is T&E up?", "travel entertainment"),
        ("what about cogs", "cost goods sold"),
        ("LT loans", "long term"),
        ("maint in Q2", "maintenance"),
        ("property, plant and equipment", ""),
        ("Did it go up?", ""),
    ],
)
def test_a_short_form_stands_for_the_documents_words(question, meant):
    assert {word.stem for word in VOCABULARY.read(question)} - stems(question) - stems("PP&E") == stems(meant)


def test_a_labels_short_form_is_found_in_the_questions_words():
    assert stems("PP&E") <= {word.stem for word in VOCABULARY.read("property, plant and equipment")}
