"""Adds a format version's tiny checkpoints and their outputs: python tests/frozen/freeze.py

A released version's folder is never written again, since it stands for what users have saved.
"""

import json
import shutil
import string
import tempfile
from dataclasses import asdict
from pathlib import Path

import torch
import yaml
from transformers import BertConfig, BertModel, BertTokenizer

import hf_l2i
from hf_l2i.portable.portable_config import FORMAT_VERSION
from hf_l2i.training.recipe_files import load_recipe

LABELLED = Path(__file__).parents[2] / "examples/labelled"


def save_encoder(folder):
    characters = string.ascii_lowercase + string.digits + string.punctuation
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{c}" for c in characters)]
    BertTokenizer(vocab={token: index for index, token in enumerate(tokens)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(tokens), initializer_range=0.1, **sizes)).save_pretrained(folder)


def fit(model, dataset):
    """Until the model knows its few examples, so that a rounding error cannot change an answer."""
    optimizer, batch = torch.optim.Adam(model.train().parameters(), 1e-2), dataset.collate(list(dataset))
    for _ in range(150):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
    model.eval()


def freeze(task, recipe, model, preprocessor, inputs):
    folder = Path(__file__).parent / f"v{FORMAT_VERSION}" / task
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as saved:
        model.save_pretrained(saved)
        preprocessor.save_pretrained(saved)
        # The installed classes are the ones under test.
        shutil.copytree(saved, folder, ignore=shutil.ignore_patterns("*.py", "*.md"), dirs_exist_ok=True)
    (folder / "recipe.yaml").write_text(yaml.safe_dump(asdict(load_recipe(recipe)), sort_keys=False))
    recorded = {"inputs": inputs, "outputs": hf_l2i.pipeline(task, folder)(inputs)}
    (folder / "recorded.json").write_text(json.dumps(recorded) + "\n")


def main(encoder):
    torch.manual_seed(0)
    save_encoder(encoder)
    tokenizer = BertTokenizer.from_pretrained(encoder)
    questions, sentences = (
        list(map(json.loads, (LABELLED / f"{kind}_train.jsonl").read_text().splitlines()))[:6]
        for kind in ("questions", "sentences")
    )
    detector = hf_l2i.AttnCNNForCounterfactual.from_encoder(
        encoder, head_size=32, cnn_channels=2, attention_embedding_size=4
    )
    fit(detector, hf_l2i.SentenceDataset(sentences, detector, tokenizer))
    detector.config.gate, detector.config.gate_threshold = {"": 0.001, "had": 0.5, "if ... would": 0.5}, 0.01
    freeze(
        "counterfactual-detection",
        "counterfactual-distilled",
        detector,
        tokenizer,
        [row["sentence"] for row in sentences],
    )

    model = hf_l2i.L2IForHybridQA.from_encoder(encoder, head_size=16, grammar="outline", adapter_rank=2)
    processor = hf_l2i.L2IProcessor(tokenizer, layout="outline")
    fit(model, hf_l2i.QuestionDataset(questions[:4], model, processor))
    inputs = [{"table": row["table"], "question": row["question"]} for row in questions[:4]]
    freeze("hypothetical-qa", "l2i-outline", model, processor, inputs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
