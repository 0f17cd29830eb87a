"""The pipelines on the ONNX back end, timed from raw input to final result."""

import resource
import sys
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean, median
from time import perf_counter

from timing import seconds

import hf_l2i
from hf_l2i.cli.detector_input import read_page
from hf_l2i.hybrid_qa.document.sources import read_source


@dataclass
class Run:
    count: int
    rate: float
    encoder_share: float
    memory: int


def convert(tasks):
    for task in tasks:
        hf_l2i.pipeline(task, backend="onnx")


def questions(reports):
    return _timed(_answerer(), _answerer().model, [request for requests in reports for request in requests])


def further_questions(reports):
    """The other questions about documents that have each been asked one."""
    qa, further = _answerer(), []
    for first, *others in reports:
        document = read_source(first["table"], first["text"])
        qa(table=document, question=first["question"])
        further += [{"table": document, "question": request["question"]} for request in others]
    return _timed(qa, qa.model, further)


def latency(reports):
    qa = _answerer()
    return median(seconds(qa, requests[0]) for requests in reports)


def sentences(texts):
    return _timed(_detector(), _detector().model, texts, lines=True)


def filings(pages):
    """From the HTML files, as `hf-l2i detect` reads them."""
    detector, counts = _detector(), []

    def detect(paths):
        counts.extend(sum(1 for _ in read_page(path).detect(detector)) for path in paths)

    run = _timed(detect, detector.model, pages)
    return replace(run, count=sum(counts), rate=run.rate * fmean(counts))


def tenths(workload, inputs):
    """The mean seconds for a tenth. Any one tenth may lack the few long inputs."""
    return fmean(run.count / run.rate for run in (workload(inputs[start::10]) for start in range(10)))


@cache
def _detector():
    detector = hf_l2i.pipeline("counterfactual-detection", backend="onnx")
    detector("It rained.")
    return detector


@cache
def _answerer():
    qa = hf_l2i.pipeline("hypothetical-qa", backend="onnx")
    qa(table=[["", "2024"], ["Rent", "5"]], question="What was rent in 2024?")
    return qa


def _timed(call, model, inputs, **options):
    spent = []

    def counted(run, *arguments):
        start = perf_counter()
        outputs = run(*arguments)
        spent.append(perf_counter() - start)
        return outputs

    # This also loads the detector's float graph, as loading is not what is timed.
    for network in {model, getattr(model, "exact", model)}:
        network.graph.run = partial(counted, network.graph.run)
    total = seconds(call, inputs, **options)
    return Run(len(inputs), len(inputs) / total, sum(spent) / total, _peak_memory())


def _peak_memory():
    if sys.platform == "linux":
        # There, getrusage would count what the parent held.
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
