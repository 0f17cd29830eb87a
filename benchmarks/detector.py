"""The detector's accuracy away from the test files: python benchmarks/detector.py DATA_DIR [--model DIR]

It scores other_domains.txt, the validation companies' sentences if DATA_DIR/filings has the filings, and SemEval's
validation split. The last is scored again with the CNN's embedding held at its mean, which shows how far the trained
model leans on the CNN. Any gate is then taken away, to show what it costs.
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


def without_gate(model, tokenizer, rows):
    config, sentences = model.config, [row["sentence"] for row in rows]
    guesses = [finding.passes(config.threshold) for finding in find(model, tokenizer, sentences, threshold=0)]
    return {
        "share cleared": len(cleared(config, sentences, config.threshold)) / len(rows),
        "detection without it": score_detection(guesses, [row["label"] for row in rows]),
    }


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
    report = {name: measure(model, tokenizer, *as_rows(sentences)) for name, sentences in examples.items()}
    if model.attention_cnn is None:
        report["validation"] = measure(model, tokenizer, *validation)
    else:
        embeddings = []
        with model.attention_cnn.register_forward_hook(lambda _, __, output: embeddings.append(output)):
            report["validation"] = measure(model, tokenizer, *validation)
        mean = torch.cat(embeddings).mean(dim=0)
        with model.attention_cnn.register_forward_hook(lambda _, __, output: mean.expand_as(output)):
            report["validation, CNN held at its mean"] = measure(model, tokenizer, *validation)
    if model.config.gate:
        sets = {name: as_rows(sentences)[0] for name, sentences in examples.items()} | {"validation": validation[0]}
        report["gate"] = {name: without_gate(model, tokenizer, rows) for name, rows in sets.items()}
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
