import pytest
import torch
from samples import DOCUMENT, KAYAKS_23, KAYAKS_24, PADDLES_23, PADDLES_24
from transformers import AutoConfig

from hf_l2i import L2IConfig, L2IForHybridQA
from hf_l2i.hybrid_qa.answering.results import result
from hf_l2i.hybrid_qa.document.facts import question_facts
from hf_l2i.hybrid_qa.inference import Query, predict
from hf_l2i.hybrid_qa.language.expressions import Op, Span, call
from hf_l2i.hybrid_qa.parsers.matching import MultiHead
from hf_l2i.hybrid_qa.parsers.sketches import Intervention, Sketch, SketchOp
from hf_l2i.training.hybrid_qa.program_labels import collate, spell

QUESTION = "How fast would sales have grown in 2024 if kayaks were 1,400 and paddles had fallen by 10%?"
ASSUMPTION = [(QUESTION.index("if"), len(QUESTION) - 1)]
_, NEW_KAYAKS, TEN_PERCENT = question_facts(QUESTION)
PROGRAM = Sketch(
    call(Op.CHANGE_RATIO, call(Op.SUM, KAYAKS_24, PADDLES_24), call(Op.SUM, KAYAKS_23, PADDLES_23)),
    "percent",
    changes=(
        Intervention(KAYAKS_24, (call(Op.SWAP, NEW_KAYAKS),)),
        Intervention(PADDLES_24, (call(SketchOp.PERCENT_DEC, TEN_PERCENT),)),
    ),
)


@pytest.fixture
def examples(processor):
    why = processor.encode(DOCUMENT, "Why did kayak sales grow?")
    return [
        spell(processor.encode(DOCUMENT, QUESTION), PROGRAM, ASSUMPTION, L2IConfig()),
        spell(why, Sketch(Span("p0", 28, 41, "a warm summer")), [], L2IConfig()),
    ]


def test_overfits_two_changes_and_a_nested_program(tiny_model, processor, examples):
    batch = collate(examples, processor)
    optimizer = torch.optim.AdamW(tiny_model.parameters(), lr=4e-3)
    tiny_model.train()
    for _ in range(120):
        tiny_model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    encodings = [example.grammar.encoding for example in examples]
    what_if, why = predict(tiny_model.eval(), processor, list(map(Query, encodings)))
    assert what_if.chosen.sketch == PROGRAM
    assert (what_if.parse.assumption[0][0], what_if.parse.assumption[-1][1]) == ASSUMPTION[0]
    assert not why.parse.assumption
    assert result(why, 1)["answer"] == ["a warm summer"]
    shown = result(what_if, 1)
    assert (shown["answer"], shown["baseline"]) == (15.17, 3.45)
    assert [(change["row"], change["old"], change["new"]) for change in shown["changes"]] == [
        ("Kayaks", 1200, 1400),
        ("Paddles", 300, 270),
        ("Total revenue", 1500, 1670),
    ]


def test_the_loss_needs_labels_and_reaches_every_head(tiny_model, processor, examples):
    batch = collate(examples, processor)
    assert tiny_model(**{name: tensor for name, tensor in batch.items() if "labels" not in name}).loss is None
    tiny_model.train()(**batch).loss.backward()
    untouched = [name for name, weight in tiny_model.named_parameters() if weight.grad is None or not weight.grad.any()]
    assert [name for name in untouched if "pooler" not in name] == []


def test_padding_does_not_change_the_loss(tiny_model, processor, examples):
    def loss(some):
        batch = collate(some, processor)
        del batch["assumption_labels"]
        return tiny_model(**batch).loss.item() * len(some)

    assert loss(examples) == pytest.approx(sum(loss([example]) for example in examples), rel=1e-5)


def test_padding_to_a_multiple_does_not_change_the_loss(tiny_model, processor, examples):
    tight, padded = collate(examples, processor), collate(examples, processor, multiple=7)
    assert [size % 7 for size in (*padded["fact_links"].shape[1::2], padded["labels"].shape[1])] == [0, 0, 0]
    assert tiny_model(**padded).loss.item() == pytest.approx(tiny_model(**tight).loss.item(), rel=1e-5)


def test_the_decoders_shortcut_is_ordinary_attention():
    torch.manual_seed(0)
    attention, tokens, mask = MultiHead(L2IConfig(head_size=16)), torch.randn(2, 9, 16), torch.rand(2, 9, 9) < 0.7
    assert torch.allclose(
        attention.consult(tokens[:, :3], tokens, mask[:, :3]), attention(tokens, mask)[:, :3], atol=1e-5
    )


def test_the_assumption_feeds_the_matching_block(tiny_model, processor, examples):
    inputs = processor.pad([examples[0].grammar.encoding])
    torch.nn.init.zeros_(tiny_model.part_embedding.weight)
    none = torch.zeros_like(inputs["input_ids"], dtype=torch.bool)
    without, marked = (tiny_model.encode(**inputs, assumption_mask=mask).facts for mask in (none, ~none))
    assert not torch.allclose(without, marked, atol=1e-4)


@pytest.mark.parametrize(
    ("encoder", "settings"),
    [
        ({"model_type": "roberta", "intermediate_size": 16}, {"matching_layers": 0}),
        ({"model_type": "distilbert", "hidden_dim": 16}, {"share_matching_layers": False}),
        ({"model_type": "electra", "embedding_size": 8, "intermediate_size": 16}, {"matching_self_attention": False}),
        ({"model_type": "modernbert", "intermediate_size": 16, "pad_token_id": 0}, {"decoder_layers": 1}),
    ],
)
def test_runs_on_other_encoders_and_settings(processor, examples, encoder, settings):
    sizes = {
        "vocab_size": len(processor.tokenizer),
        "hidden_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    model = L2IForHybridQA(L2IConfig(AutoConfig.for_model(**encoder, **sizes), head_size=16, **settings))
    assert model(**collate(examples, processor)).loss.isfinite()
