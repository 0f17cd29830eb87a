import pytest
import torch
from sentence_samples import FAMILIES, HEDGED
from transformers import AutoModel, AutoTokenizer

import hf_l2i
from hf_l2i.counterfactual.convolution import MaskedBatchNorm
from hf_l2i.counterfactual.windows import encode, pad

SENTENCES = ["No.", HEDGED, "If it rains, we stay."]


def load(folder, **settings):
    hf_l2i.register()
    return AutoModel.from_pretrained(folder, **settings), AutoTokenizer.from_pretrained(folder)


def batch(tokenizer, sentences):
    return pad([windows[0] for windows in encode(tokenizer, sentences, 100)], tokenizer.pad_token_id)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_sentence_does_not_depend_on_its_batch_or_padding(tiny_detector, family):
    model, tokenizer = load(tiny_detector(family))
    for block in model.attention_cnn.blocks:
        block.norm.bias.data.fill_(1)  # Unmasked padding would now be far from zero.
    # The tokenizer's own batch too, which for XLNet is padded on the left.
    for inputs in (batch(tokenizer, SENTENCES), tokenizer(SENTENCES, padding=True, return_tensors="pt")):
        together = model(**inputs)
        for row, present in enumerate(inputs["attention_mask"].bool()):
            alone = model(**{name: tensor[row, present][None] for name, tensor in inputs.items()})
            torch.testing.assert_close(alone.logits[0], together.logits[row])
            torch.testing.assert_close(alone.no_consequent_logits[0], together.no_consequent_logits[row])
            torch.testing.assert_close(alone.span_logits[0], together.span_logits[row, present])


@pytest.mark.parametrize("family", FAMILIES)
def test_saves_and_loads_whole(encoders, family, tmp_path):
    model = hf_l2i.AttnCNNForCounterfactual.from_encoder(encoders(family))
    inputs = batch(AutoTokenizer.from_pretrained(encoders(family)), SENTENCES)
    model.train()(**inputs)  # Moves the running statistics.
    model.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path)
    torch.testing.assert_close(loaded.state_dict(), model.state_dict(), atol=0, rtol=0)
    torch.testing.assert_close(dict(loaded(**inputs)), dict(model.eval()(**inputs)))


@pytest.mark.parametrize("span_head", ["pointer", "regression"])
def test_every_parameter_learns(tiny_detector, span_head):
    model, tokenizer = load(tiny_detector(span_head=span_head))
    spans = {"pointer": [[1, 2, -1, -1], [1, 3, 5, 9]], "regression": [[0, 0.9, 0, 0], [0, 0.2, 0.3, 0.9]]}[span_head]
    labels = {"labels": torch.tensor([-100, 1, 0]), "span_labels": torch.tensor([*spans, [-100] * 4])}
    model.train()(**batch(tokenizer, SENTENCES), **labels).loss.backward()
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []
    assert model.attention_cnn.blocks[0].convolution.weight.grad.abs().sum() > 0


def test_unknown_labels_add_no_loss(tiny_detector):
    model, tokenizer = load(tiny_detector())
    unknown = {"labels": torch.full((3,), -100), "span_labels": torch.full((3, 4), -100)}
    assert model(**batch(tokenizer, SENTENCES), **unknown).loss == 0


def test_the_cnn_reads_the_last_three_layers_heads(tiny_detector):
    assert load(tiny_detector())[0].attention_cnn.blocks[0].convolution.in_channels == 3 * 2
    model, tokenizer = load(tiny_detector(attention_cnn=False, span_head="none"))
    assert not any("attention_cnn" in name for name in model.state_dict())
    assert list(model(**batch(tokenizer, SENTENCES))) == ["logits"]


def test_a_detection_checkpoint_takes_the_regression_head(tiny_detector):
    detector, tokenizer = load(tiny_detector(span_head="none"))
    model, _ = load(
        tiny_detector(span_head="none"), detection_head=False, span_head="regression", ignore_mismatched_sizes=True
    )
    assert torch.equal(model.linear_block[0].weight, detector.linear_block[0].weight)
    outputs = model(**batch(tokenizer, SENTENCES))
    assert list(outputs) == ["span_fractions"]
    torch.testing.assert_close(outputs.span_fractions, torch.full((3, 4), 0.5), atol=0.2, rtol=0)


def test_batch_norm_ignores_padding_and_trains_as_it_infers():
    torch.manual_seed(0)
    maps, mask = torch.rand(2, 3, 4, 4), torch.ones(2, 1, 4, 4)
    norm, padded_norm = MaskedBatchNorm(3), MaskedBatchNorm(3)
    trained = norm(maps, mask)
    padded_norm(torch.nn.functional.pad(maps, (0, 2, 0, 2), value=9), torch.nn.functional.pad(mask, (0, 2, 0, 2)))
    torch.testing.assert_close(norm.state_dict(), padded_norm.state_dict())
    torch.testing.assert_close(trained, norm.eval()(maps, mask))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"span_head": "crf"}, "pointer, regression or none"),
        ({"span_head": "none", "detection_head": False}, "needs a detection_head"),
        ({"last_layers": 4}, "between 1 and the encoder's 3"),
        ({"max_tokens": 511}, "within the encoder's limit"),
        ({"format_version": 99}, "upgrade"),
    ],
)
def test_a_bad_setting_names_its_cause(encoders, settings, message):
    with pytest.raises(ValueError, match=message):
        hf_l2i.AttnCNNForCounterfactual.from_encoder(encoders("roberta"), **settings)
