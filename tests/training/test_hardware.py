"""What several devices, half precision and adapters need, shown on a CPU."""

import socket

import peft
import pytest
import torch
from samples import ROOT
from torch import distributed, nn

import hf_l2i
from hf_l2i.attention.weights import word_attention
from hf_l2i.loading import load_model

DETECTION = "counterfactual-detection"
TAGOP = {"reasoner": "tagop", "max_changes": 1, "nested_changes": False, "abstains": False}


@pytest.fixture
def questions(tiny_encoder, processor):
    """Gives a tiny model in training mode, and a batch for it."""

    def make(**settings):
        torch.manual_seed(0)
        model = hf_l2i.L2IForHybridQA.from_encoder(tiny_encoder, head_size=16, **settings)
        reader = hf_l2i.L2IProcessor(processor.tokenizer, layout="flat") if settings else processor
        rows = hf_l2i.QuestionDataset(ROOT / "examples/labelled/questions_train.jsonl", model, reader)
        return model.train(), rows.collate([rows[index] for index in range(len(rows))])

    return make


@pytest.fixture
def process_group(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", next(name for _, name in socket.if_nameindex() if name.startswith("lo")))
    distributed.init_process_group("gloo", init_method=(tmp_path / "group").as_uri(), rank=0, world_size=1)
    yield
    distributed.destroy_process_group()


def replica(module):
    """As `nn.DataParallel` makes one: the weights are plain attributes, and `parameters()` is empty."""
    copy = module._replicate_for_data_parallel()
    for name, child in module.named_children():
        setattr(copy, name, replica(child))
    for name, weight in module._parameters.items():
        setattr(copy, name, None if weight is None else weight.clone())
    return copy


@pytest.mark.parametrize("settings", [{}, TAGOP], ids=["program", "tagop"])
def test_a_data_parallel_replica_gives_the_same_loss(questions, settings):
    model, batch = questions(**settings)
    copy = replica(model.eval())
    assert not list(copy.parameters())
    torch.testing.assert_close(copy(**batch).loss, model(**batch).loss)


@pytest.mark.parametrize("family", ["bert", "roberta", "distilbert"])
def test_every_replica_of_a_detector_reads_the_same_layers(tiny_detector, family):
    model, ids = load_model(DETECTION, tiny_detector(family))[0], torch.arange(5, 21).view(2, 8)
    first, second = (copy(ids).logits for copy in [replica(model), replica(model)])
    torch.testing.assert_close(first, second)


@pytest.mark.parametrize("settings", [{}, TAGOP], ids=["program", "tagop"])
def test_distributed_training_works_with_gradient_checkpointing(questions, process_group, settings):
    model, batch = questions(**settings)
    model.activation_checkpointing_enable()
    # With checkpointing on, `Trainer` does not look for unused parameters.
    parallel = nn.parallel.DistributedDataParallel(model, find_unused_parameters=False)
    for _ in range(2):
        parallel(**batch).loss.backward()
    assert all(weight.grad.isfinite().all() for weight in model.parameters())


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_detector_trains_in_half_precision(tiny_detector, dtype):
    model = hf_l2i.AttnCNNForCounterfactual.from_pretrained(tiny_detector(), dtype=dtype).train()
    model(torch.arange(5, 21).view(2, 8), labels=torch.tensor([0, 1])).loss.backward()
    block = model.attention_cnn.blocks[0]
    assert block.norm.running_mean.any()
    assert block.convolution.weight.grad.isfinite().all()


def test_a_padding_embedding_of_zeros_is_harmless_in_half_precision(questions):
    model, batch = questions()
    assert not model.get_input_embeddings()(batch["input_ids"]).any(dim=-1).all()
    exact = model.eval()(**batch).loss.item()
    assert model.half()(**batch).loss.item() == pytest.approx(exact, rel=0.01)


def test_an_adapter_on_the_decoders_keys_and_values_counts(questions):
    model, batch = questions()
    before = model.eval()(**batch).logits
    settings = peft.LoraConfig(target_modules=r"decoder\..*key_value", init_lora_weights=False)
    adapted = peft.get_peft_model(model, settings).eval()
    after = adapted(**batch).logits
    assert not torch.allclose(after, before, atol=1e-2)
    torch.testing.assert_close(after, adapted.merge_and_unload()(**batch).logits, atol=1e-4, rtol=1e-4)


def test_the_attention_picture_follows_the_model_to_its_device(tiny_detector, monkeypatch):
    model, tokenizer = load_model(DETECTION, tiny_detector())
    inputs, forward, devices = tokenizer("If only.", return_tensors="pt"), model.forward, []

    class Elsewhere(torch.Tensor):
        def numpy(self):
            raise TypeError("Copy the tensor to the CPU first.")

        def cpu(self):
            return self.as_subclass(torch.Tensor)

    def on_another_device(input_ids, attention_mask, output_attentions=False):
        devices.extend([input_ids.device.type, attention_mask.device.type])
        outputs = forward(**inputs, output_attentions=output_attentions)
        if output_attentions:
            outputs.attentions = tuple(layer.as_subclass(Elsewhere) for layer in outputs.attentions)
        return outputs

    monkeypatch.setattr(type(model), "device", torch.device("meta"))
    monkeypatch.setattr(model, "forward", on_another_device)
    assert len(word_attention(model, tokenizer, "If only.").words) == 3
    assert set(devices) == {"meta"}
