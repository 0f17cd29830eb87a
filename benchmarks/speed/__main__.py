"""The ONNX back end's speed, memory and accuracy: python benchmarks/speed DATA_DIR [--only PART]...

Each measure runs in a new process, so that none finds another's caches warm or its memory taken. The papers' encoders
are timed just before and just after what they are compared with.
"""

import argparse
import gzip
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import accuracy
import baselines
import startup
import workloads

from hf_l2i.data import load_splits
from hf_l2i.training.counterfactual.filings import VALIDATION_COMPANIES

QA, DETECTION = "hypothetical-qa", "counterfactual-detection"


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def against(baseline, *workload):
    before, run, after = apart(baseline), apart(*workload), apart(baseline)
    return run, fmean([before, after])


def questions(splits):
    hypothetical = _by_report(splits["tat_hqa"])
    run, baseline = against(baselines.roberta_large, workloads.questions, hypothetical)
    yield "Questions a second, to RoBERTa-large at 512 tokens", _faster(run, baseline), "at least 100 times"
    yield "Share of that time in the encoder's graph", f"{run.encoder_share:.0%}", ""
    further = apart(workloads.further_questions, hypothetical)
    yield "Further questions on a document already read", _faster(further, baseline), "at least 200 times"
    latency = apart(workloads.latency, hypothetical[::3])
    yield (
        "One question about a new table, to RoBERTa-large",
        f"1/{1 / latency / baseline:.0f} ({1000 * latency:.0f} ms)",
        "",
    )
    reports = _by_report(splits["tat_hqa"] + splits["tat_qa"])
    yield from _costs(
        "questions", apart(workloads.questions, reports), apart(workloads.tenths, workloads.questions, reports), "1 GB"
    )


def sentences(splits):
    texts = [row["sentence"] for row in splits["detection"]]
    run, baseline = against(baselines.bert_base, workloads.sentences, texts)
    yield "Sentences a second, to BERT-base at 512 tokens", _faster(run, baseline), "at least 35 times"
    yield "Share of that time in the encoder's graph", f"{run.encoder_share:.0%}", ""
    tenth, stock = apart(workloads.sentences, texts[::10]), apart(baselines.stock_pipeline, texts[::10])
    yield "Sentences a second, to the stock pipeline on our encoder", _faster(tenth, stock), "at least 2 times"
    yield from _costs("sentences", run, apart(workloads.tenths, workloads.sentences, texts), "2 GB")


def filings(splits):
    """The 10-Ks of the companies that the detector was not trained on."""
    with tempfile.TemporaryDirectory() as folder:
        pages = [Path(folder, path.stem) for path in splits["filings"]]
        for page, path in zip(pages, splits["filings"], strict=True):
            page.write_bytes(gzip.decompress(path.read_bytes()))
        run, baseline = against(baselines.bert_base, workloads.filings, pages)
    yield "Sentences a second on a filing, to BERT-base at 512 tokens", _faster(run, baseline), "at least 200 times"
    yield f"Seconds for a 10-K, the mean of {len(pages)}", f"{run.count / run.rate / len(pages):.1f}", ""
    yield "Share of that time in the encoder's graph", f"{run.encoder_share:.0%}", ""


def agreement(splits):
    for measure in accuracy.questions, accuracy.sentences:
        (exact, slow), (fast, quick) = (apart(measure, splits, backend) for backend in ("torch", "onnx"))
        for name in exact:
            change = f"{fast[name] - exact[name]:+.2f} points ({fast[name]:.2f} to {exact[name]:.2f})"
            yield f"{name}, to torch", change, "within 0.5"
        yield f"Speed on those {measure.__name__}, to torch", f"{slow / quick:.1f} times", ""


def start(splits):
    floor = startup.best_of_three(startup.IMPORTS)
    for name, command in startup.COMMANDS.items():
        seconds = startup.best_of_three(command)
        yield f"{name}, to importing transformers' pipelines", f"{seconds / floor:.2f} times ({seconds:.1f} s)", ""
    calc, ask = startup.calc_and_ask()
    yield "A cold `calc`, to a cold `ask`", f"{calc / ask:.3f} times ({calc:.2f} s to {ask:.1f} s)", "under 0.1"


def _by_report(records):
    """The pipeline's requests. Those about one report share its table, as a user's would."""
    reports = {}
    for record in records:
        own = reports.setdefault(str((record["table"], record["paragraphs"])), [])
        report = own[0] if own else {"table": record["table"], "text": record["paragraphs"]}
        own.append(report | {"question": record["question"]})
    return list(reports.values())


def _faster(run, baseline):
    return f"{run.rate / baseline:.1f} times ({run.rate:.1f} to {baseline:.2f}, on {run.count:,})"


def _costs(things, run, tenth, memory):
    growth = f"{run.count / run.rate / tenth:.1f} times (on {run.count:,})"
    yield f"Time for ten times the {things}", growth, "at most 11 times"
    yield f"Peak memory for {things}", f"{run.memory / 1e9:.2f} GB", f"at most {memory}"


def main():
    parts = {part.__name__: part for part in (questions, sentences, filings, agreement, start)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--only", action="append", choices=parts)
    arguments = parser.parse_args()
    sets = {name: load_splits(name, arguments.data_dir) for name in ("tat_hqa", "tat_qa")}
    sets |= {name: load_splits("semeval2020_task5", arguments.data_dir, name) for name in ("detection", "spans")}
    splits = {name: list(own["validation"]) for name, own in sets.items()}
    reports = sorted((arguments.data_dir / "filings").glob("*-10-k-*.html.gz"))
    splits["filings"] = [path for path in reports if path.name.partition("-")[0] in VALIDATION_COMPANIES]
    apart(workloads.convert, [QA, DETECTION])
    print("| Measure | Figure | Target |\n|---|---|---|")
    for name in arguments.only or parts:
        for row in parts[name](splits):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
