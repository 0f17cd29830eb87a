"""Numbers as a program or the text may write them."""

import pytest
from program_samples import STATEMENT, answer

from hf_l2i import calculate

TEXT = "The mill cost US$41.7 million, and its lease CHF 2,600,000."


def test_per_cent_may_be_two_words():
    assert answer("[SG&A, 2024] / [Net sales, 2024] in per cent if [SG&A, 2024] += 30 per cent") == 19.5


@pytest.mark.parametrize(("written", "expected"), [("$41.7 million", 41.7), ("2,600,000", 2_600_000)])
def test_the_letters_of_a_currency_may_be_left_out(written, expected):
    assert calculate(STATEMENT, f"[text: {written}]", text=TEXT)["answer"] == expected


@pytest.mark.parametrize("written", ["HK$41.7 million", "€41.7 million", "600,000"])
def test_another_currency_or_a_part_of_the_number_is_refused(written):
    with pytest.raises(ValueError, match="the text has no number"):
        calculate(STATEMENT, f"[text: {written}]", text=TEXT)
