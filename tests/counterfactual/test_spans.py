import numpy as np
import pytest
from sentence_samples import FAMILIES, HEDGED
from transformers import AutoTokenizer

from hf_l2i.counterfactual.configuration_attn_cnn import AttnCNNConfig
from hf_l2i.counterfactual.spans import from_fractions, from_pointers
from hf_l2i.counterfactual.windows import encode
from hf_l2i.training.counterfactual.collator import SentenceCollator
from hf_l2i.training.counterfactual.examples import Example


@pytest.fixture(scope="module", params=FAMILIES)
def tokenizer(request, encoders):
    return AutoTokenizer.from_pretrained(encoders(request.param))


def example(sentence, *texts):
    return Example(sentence, True, *((sentence.index(text), sentence.index(text) + len(text)) for text in texts))


def pointing(window, *positions):
    logits = np.zeros((len(window.spans), 6))
    logits[:, 4:] = -20
    for column, position in enumerate(positions):
        logits[position, column] = 20
    for column, (first, last) in enumerate(zip(positions[::2], positions[1::2], strict=True), 4):
        logits[first : last + 1, column] = 20
    return logits


@pytest.mark.parametrize(
    "case",
    [
        example(HEDGED, "Had we hedged", "the loss would have been smaller"),
        example("  “I wish\r\n it weren’t,” he said.", "I wish\r\n it weren’t"),
        example("We would pay—had we cash (or gold).", "had we cash (or gold)", "We would pay"),
    ],
)
def test_both_heads_give_back_their_labels(tokenizer, case):
    [[window]] = encode(tokenizer, [case.sentence], 192)
    labels = SentenceCollator(tokenizer, AttnCNNConfig())([case])["span_labels"][0].tolist()
    pointed = from_pointers(window, pointing(window, *(p for p in labels if p >= 0)), -20 if case.consequent else 20)
    fractions = SentenceCollator(tokenizer, AttnCNNConfig(span_head="regression"))([case])["span_labels"][0].numpy()
    for spans in (pointed, from_fractions(window, fractions)):
        assert (spans.antecedent, spans.consequent) == (case.antecedent, case.consequent)


def test_spans_neither_overlap_nor_cut_words(tokenizer):
    [[window]] = encode(tokenizer, [HEDGED], 192)
    for seed in range(20):
        spans = from_pointers(window, np.random.default_rng(seed).normal(size=(len(window.spans), 6)), -20)
        first, second = sorted([spans.antecedent, spans.consequent])
        assert first[0] < first[1] <= second[0] < second[1]
        assert not any(offset > 0 and HEDGED[offset - 1 : offset + 1].isalpha() for offset in (*first, *second))


@pytest.mark.parametrize(
    "quantity",
    [
        "68.9%",
        "$4.5 billion",
        "(7.6%)",
        "$(0.12)",
        "(1.6) percent",
        "-1,200.5",
        "€ 16 million",
        "12-15%",
        "25 basis points",
    ],
)
def test_a_span_takes_in_the_whole_of_a_quantity_that_it_points_into(tokenizer, quantity):
    sentence = f"it was {quantity} in all"
    [[window]] = encode(tokenizer, [sentence], 192)
    start, end = 7, 7 + len(quantity)
    tokens = [index for index, span in enumerate(window.spans) if span]
    for token in tokens:
        ending = from_pointers(window, pointing(window, tokens[0], token), 20).antecedent
        starting = from_pointers(window, pointing(window, token, tokens[-1]), 20).antecedent
        assert not any(start < offset < end for offset in (*ending, *starting))
        if start < window.spans[token][1] < end and sentence[window.spans[token][1]] in "%)":
            assert ending == (0, end)


def test_a_sure_consequent_survives_antecedents_that_would_cover_it(tokenizer):
    [[window]] = encode(tokenizer, ["a " * 60], 192)
    tokens = list({span: index for index, span in enumerate(window.spans) if span}.values())
    logits = pointing(window, tokens[0], tokens[3], tokens[10], tokens[20])
    logits[tokens[30:], 1], logits[:, 4] = 21, 0
    spans = from_pointers(window, logits, -5)
    assert (spans.antecedent, spans.consequent) == ((0, 7), (20, 41))


def test_the_ends_of_two_clauses_are_not_paired(tokenizer):
    [[window]] = encode(tokenizer, ["a " * 20], 192)
    tokens = list({span: index for index, span in enumerate(window.spans) if span}.values())
    logits = pointing(window, tokens[0], tokens[3])
    logits[tokens[15], 1] = 21
    assert from_pointers(window, logits, 20).antecedent == (0, 7)


def test_a_regression_near_zero_is_no_consequent(tokenizer):
    [[window]] = encode(tokenizer, ["Honestly, we should have hedged."], 192)
    assert from_fractions(window, np.array([0.3, 0.9, 0.0, 0.1])).consequent is None


def test_windows_overlap_and_cover_a_long_sentence(tokenizer):
    [[whole]], [windows] = (encode(tokenizer, [HEDGED * 3], limit) for limit in (999, 20))
    assert {len(window.input_ids) for window in windows} == {20}
    assert {span for window in windows for span in window.spans} == set(whole.spans)
    special = [token for token, span in zip(whole.input_ids, whole.spans, strict=True) if span is None]
    assert all(set(special) & set(tokenizer.all_special_ids) <= set(window.input_ids) for window in windows)


def test_typography_and_spacing_do_not_reach_the_encoder(tokenizer):
    [fancy], [plain] = encode(tokenizer, [" “I’d\r\n  go\xa0n\xadow”\t", '"I\'d go now"'], 192)
    assert fancy.input_ids == plain.input_ids


@pytest.mark.parametrize("tokenizer", ["bert", "roberta"], indirect=True)
def test_a_special_token_in_the_text_is_text(tokenizer):
    [[window]] = encode(tokenizer, [f"a {tokenizer.pad_token} b"], 192)
    assert tokenizer.pad_token_id not in window.input_ids


def test_a_long_positive_trains_on_the_window_with_its_spans(tokenizer):
    sentence = "x " * 100 + "if we had"
    collate = SentenceCollator(tokenizer, AttnCNNConfig(max_tokens=32))
    cases = [example(sentence, "if we had"), Example(sentence, True), Example(sentence, False)]
    batch = collate(cases)
    assert batch["labels"].tolist() == [1, -100, 0]
    first, last = batch["span_labels"][0, :2]
    assert tokenizer.decode(batch["input_ids"][0, first : last + 1]) == "if we had"
    assert collate.count_unreachable(cases) == 1
