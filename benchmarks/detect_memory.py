"""How `hf-l2i detect`'s peak memory grows with its input: python benchmarks/detect_memory.py [--model DIR]"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from hf_l2i.training.counterfactual.examples import read_marked


def peak_memory(sentences, model):
    with tempfile.NamedTemporaryFile("w", suffix=".txt", encoding="utf-8") as file:
        file.write("\n".join(sentences))
        file.flush()
        command = [sys.executable, "-m", "hf_l2i", "detect", file.name, "--json", *(["--model", model] * bool(model))]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit("hf-l2i detect failed.")
    return usage.ru_maxrss


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--sentences", type=int, default=600, help="the size of the smaller input")
    arguments = parser.parse_args()
    pool = [example.sentence for example in read_marked(Path(__file__).parent / "other_domains.txt")]
    sizes = arguments.sentences, 10 * arguments.sentences
    small, large = (peak_memory(random.Random(0).choices(pool, k=size), arguments.model) for size in sizes)
    print(f"From {sizes[0]:,} to {sizes[1]:,} sentences, peak memory grows {large / small:.2f} times.")


if __name__ == "__main__":
    main()
