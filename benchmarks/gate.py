"""The gate by cross-validation on SemEval's training sentences: python benchmarks/gate.py DATA_DIR [--recipe NAME]

Each fold's gate is fitted to three fifths of them, gets its threshold from a fourth, and is scored on the last.
"""

import argparse
import math
import random
from collections import Counter
from pathlib import Path

from hf_l2i.counterfactual.gate import gate_logit
from hf_l2i.training.counterfactual.gating import fit_gate, threshold_for
from hf_l2i.training.counterfactual.sources import gather
from hf_l2i.training.recipe_files import load_recipe

_FOLDS = 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--recipe", default="counterfactual-financial")
    arguments = parser.parse_args()
    sources = gather(load_recipe(arguments.recipe), arguments.data_dir)
    examples = random.Random(0).sample(sources.semeval, len(sources.semeval))
    folds = [examples[start::_FOLDS] for start in range(_FOLDS)]
    cleared = {recall: Counter() for recall in (0.98, 0.99, 0.995, 0.999)}
    for turn in range(_FOLDS):
        scored, tuning, *fitted = folds[turn:] + folds[:turn]
        odds = fit_gate([*(example for fold in fitted for example in fold), *sources.model_labelled, *sources.factual])
        positives = [example.sentence for example in tuning if example.counterfactual]
        for recall, counts in cleared.items():
            cut = threshold_for(odds, positives, recall)
            cut = math.log(cut / (1 - cut))
            counts.update(own.counterfactual for own in scored if gate_logit(odds, own.sentence) < cut)
    sizes = Counter(example.counterfactual for example in examples)
    print(f"| `gate_recall` | Counterfactuals cleared, of {sizes[True]:,} | Others cleared, of {sizes[False]:,} |")
    print("|---|---|---|")
    for recall, counts in cleared.items():
        print(f"| {recall} | {counts[True] / sizes[True]:.2%} | {counts[False] / sizes[False]:.1%} |")


if __name__ == "__main__":
    main()
