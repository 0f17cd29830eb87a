import functools
import os
import re
import string
from pathlib import Path

import pytest
import torch
from hypothesis import HealthCheck, settings
from samples import FACTUAL, HYPOTHETICAL, PARAGRAPHS, TABLE, write_reports
from sentence_samples import DETECTION, SPANS, save_encoder, write_rows
from transformers import AutoTokenizer, BertConfig, BertModel, BertTokenizer

import hf_l2i
from hf_l2i.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

if "PYTEST_XDIST_WORKER" in os.environ:
    # Threads that outnumber the cores spend their time waiting for each other.
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a random two-layer BERT."""
    folder = tmp_path_factory.mktemp("encoder")
    characters = string.ascii_lowercase + string.digits + string.punctuation
    words = re.findall(r"\w\w+", str([TABLE, PARAGRAPHS, FACTUAL, HYPOTHETICAL]).lower())
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{c}" for c in characters)]
    tokens += sorted(set(words))
    BertTokenizer(vocab={token: index for index, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def processor(tiny_encoder):
    return hf_l2i.L2IProcessor(BertTokenizer.from_pretrained(tiny_encoder))


@pytest.fixture
def tiny_model(tiny_encoder):
    torch.manual_seed(0)
    return hf_l2i.L2IForHybridQA.from_encoder(tiny_encoder, head_size=32).eval()


@pytest.fixture
def tiny_folder(tiny_model, processor, tmp_path):
    tiny_model.save_pretrained(tmp_path / "model")
    processor.save_pretrained(tmp_path / "model")
    return tmp_path / "model"


@pytest.fixture(scope="session")
def qa():
    """The pipeline with the bundled model."""
    return hf_l2i.pipeline("hypothetical-qa")


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    """Gives the folder of a random three-layer encoder of a family."""
    return functools.cache(lambda family: save_encoder(family, tmp_path_factory.mktemp(family)))


@pytest.fixture(scope="session")
def tiny_detector(encoders, tmp_path_factory):
    """Gives the folder of an untrained detector."""

    @functools.cache
    def save(family="roberta", **settings):
        folder = tmp_path_factory.mktemp("detector")
        torch.manual_seed(0)
        hf_l2i.AttnCNNForCounterfactual.from_encoder(encoders(family), head_size=16, **settings).save_pretrained(folder)
        AutoTokenizer.from_pretrained(encoders(family)).save_pretrained(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def detect():
    """The pipeline with the bundled model."""
    return hf_l2i.pipeline("counterfactual-detection")


@pytest.fixture
def run(capsys):
    """Runs a command, and gives its status, output and errors."""

    def call(*arguments):
        capsys.readouterr()
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def data_dir(tmp_path):
    """Made-up data under the upstream names, without TAT-HQA's train split."""
    folder = tmp_path / "data"
    write_reports(folder / "tat_qa/tatqa_dataset_train.json", FACTUAL)
    write_reports(folder / "tat_qa/tatqa_dataset_dev.json", FACTUAL[:2])
    write_reports(folder / "tat_hqa/tatqa_and_hqa_dataset_dev.json", FACTUAL + HYPOTHETICAL)
    unanswered = {"uid": "hidden", "question": HYPOTHETICAL[0]["question"], "counterfactual": 1}
    write_reports(folder / "tat_hqa/tathqa_dataset_dev.json", [unanswered])
    for number, rows in ((1, DETECTION), (2, SPANS)):
        write_rows(folder / f"semeval2020_task5/subtask{number}_train.csv", rows)
        write_rows(folder / f"semeval2020_task5/subtask{number}_test.csv", rows[:3])
    return folder


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("HF_L2I_DATA"):
        pytest.skip("HF_L2I_DATA does not name a folder with the real data sets")
    return Path(os.environ["HF_L2I_DATA"])
