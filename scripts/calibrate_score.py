"""Fits a checkpoint's score on free wording, and saves it there: python scripts/calibrate_score.py FOLDER DATA_DIR

The questions are the studied half of benchmarks/everyday, and TAT-HQA's and TAT-QA's validation splits. The two sources
count alike, though the second is four times as large.
"""

import argparse
import sys
from pathlib import Path

import torch
from torch.nn import functional

import hf_l2i
from hf_l2i.data import load_splits
from hf_l2i.hybrid_qa.answering.results import result
from hf_l2i.hybrid_qa.answering.score_doubts import DOUBTS
from hf_l2i.hybrid_qa.inference import predict, query_for
from hf_l2i.metrics import score_answers
from hf_l2i.submissions.prediction import predict_with_odds

sys.path.append(str(Path(__file__).parent.parent / "benchmarks"))
from everyday.cases import is_right, read_cases

# Holds a rare doubt's weight near its prior, which is zero but for two that are too rare here to be fitted.
DECAY = 0.002
PRIORS = {"unused_name": -3.0, "passed_over_row": -3.0}


def everyday(qa, data_dir):
    cases = read_cases("studied", data_dir)
    queries = [query_for(qa.processor, source.document, case["question"]) for case, source in cases]
    for prediction, (case, _) in zip(predict(qa.model, qa.processor, queries), cases, strict=True):
        if (found := result(prediction, 1.0))["answer"] is not None:
            yield prediction.odds, is_right(found, case)


def published(qa, data_dir):
    records = [row for name in ("tat_hqa", "tat_qa") for row in load_splits(name, data_dir)["validation"]]
    for ((answer, scale), odds), record in zip(
        predict_with_odds(qa.model, qa.processor, records), records, strict=True
    ):
        # A quotation's score is that of its passage, wherever exactly it starts and stops.
        if answer and not odds.doubts.get("quotation"):
            yield odds, score_answers([{"answer": answer, "scale": scale}], [record])["exact_match"] == 100


def fit(sources):
    """The slope, the shift, and a weight for each doubt."""
    pairs = [pair for source in sources for pair in source]
    inputs = torch.tensor([[odds.log_odds, 1, *(odds.doubts.get(name, 0) for name in DOUBTS)] for odds, _ in pairs])
    right = torch.tensor([float(own) for _, own in pairs])
    shares = torch.tensor([1 / len(source) for source in sources for _ in source])
    weights = torch.zeros(inputs.shape[1], requires_grad=True)
    priors = torch.tensor([PRIORS.get(name, 0.0) for name in DOUBTS])
    optimizer = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss():
        optimizer.zero_grad()
        error = functional.binary_cross_entropy_with_logits(inputs @ weights, right, shares, reduction="sum")
        (error := error + DECAY * (weights[2:] - priors).square().sum()).backward()
        return error

    optimizer.step(loss)
    return [round(weight, 3) for weight in weights.tolist()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("data_dir", type=Path)
    options = parser.parse_args()
    qa = hf_l2i.pipeline("hypothetical-qa", options.folder)
    config = qa.model.config
    config.score_slope, config.score_shift, *doubts = fit(
        [list(own(qa, options.data_dir)) for own in (everyday, published)]
    )
    config.doubt_weights = dict(zip(DOUBTS, doubts, strict=True))
    config.save_pretrained(options.folder)
    print(config.score_slope, config.score_shift, config.doubt_weights)
