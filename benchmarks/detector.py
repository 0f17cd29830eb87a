"""The detector's accuracy away from the test files: python benchmarks/detector.py DATA_DIR [--model DIR]

It scores other_domains.txt, the validation companies' sentences if DATA_DIR/filings has the filings, and SemEval's
validation split. Each is scored again without the gate, to show what that costs. The validation split is also scored
with the CNN's embedding held at its mean, which shows how far the network leans on the CNN.
"""

import argparse
import json
from pathlib import Path

import torch

from hf_l2i.counterfactual.finding import cleared, find
from hf_l2i.data import load_splits
from hf_l2i.loading import load_model
from hf_l2i.metrics import score_detection, score_spans
from hf_l2i.submissions.semeval import official_offsets
from hf_l2i.training.counterfactual.examples import read_marked
from hf_l2i.training.counterfactual.filings import read_filing_sentences


def as_rows(examples):
    detection = [{"sentence": example.sentence, "label": int(example.counterfactual)} for example in examples]
    return detection, [example.reference for example in examples if example.counterfactual]


def measure(model, tokenizer, detection, spans):
    detected = find(model, tokenizer, [row["sentence"] for row in detection])
    pointed = find(model, tokenizer, [row["sentence"] for row in spans], threshold=0)
    guesses = [finding.passes(model.config.threshold) for finding in detected]
    return {
        "detection": score_detection(guesses, [row["label"] for row in detection]),
        "spans": score_spans([official_offsets(finding.spans) for finding in pointed], spans),
    }


def share_cleared(config, rows):
    return len(cleared(config, [row["sentence"] for row in rows], config.threshold)) / len(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    model, tokenizer = load_model("counterfactual-detection", arguments.model)
    validation = [load_splits("semeval2020_task5", arguments.data_dir, c)["validation"] for c in ("detection", "spans")]
    examples = {"other domains": read_marked(Path(__file__).parent / "other_domains.txt")}
    if (filings := arguments.data_dir / "filings").is_dir():
        examples["filings, validation companies"] = read_filing_sentences(filings)["validation"]
    sets = {name: as_rows(sentences) for name, sentences in examples.items()} | {"validation": validation}
    report = {name: measure(model, tokenizer, *rows) for name, rows in sets.items()}
    report["share cleared"] = {name: share_cleared(model.config, rows[0]) for name, rows in sets.items()}
    model.config.gate, embeddings = None, []
    if model.attention_cnn is not None:
        model.attention_cnn.register_forward_hook(lambda _, __, output: embeddings.append(output))
    report["without the gate"] = {name: measure(model, tokenizer, *rows) for name, rows in sets.items()}
    if embeddings:
        mean = torch.cat(embeddings).mean(dim=0)
        model.attention_cnn.register_forward_hook(lambda _, __, output: mean.expand_as(output))
        report["validation without the gate, CNN held at its mean"] = measure(model, tokenizer, *validation)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
