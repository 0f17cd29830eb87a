"""Reading a whole filing into its facts, against lxml's parse of it; and how that grows with the number of tables.

Each time is the least of five runs, each in a new process, so that no run finds the caches of another. Importing is not
timed. The prose and the relations are read later, and only where a question or a change needs them.
"""

import gzip
import re
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from time import process_time

from lxml import html

import hf_l2i.readers.pages  # noqa: F401
from hf_l2i.readers.documents import parse_document

RUNS, SIZE = 5, 3_000_000


def parse(content):
    html.document_fromstring(content, html.HTMLParser(encoding="utf-8", huge_tree=True))


def read(content):
    return parse_document(content, "filing.htm").document.statements


def seconds(work, content):
    start = process_time()
    work(content)
    return process_time() - start


def python_memory(work, content):
    tracemalloc.start()
    work(content)
    return tracemalloc.get_traced_memory()[1]


def least(measure, work, content, runs=RUNS):
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        return min(pool.submit(measure, work, content).result() for _ in range(runs))


def with_copies(content, count):
    """The body several times over, each with other digits, so that no copy is read from a cache."""
    head, body, tail = re.fullmatch(rb"(.*?<body[^>]*>)(.*)(</body>.*)", content, re.DOTALL).groups()

    def copy(shift):
        digits = bytes.maketrans(b"0123456789", b"0123456789"[shift:] + b"0123456789"[:shift])
        return re.sub(rb"(?<=\d,)\d{3}\b", lambda match: match[0].translate(digits), body)

    return head + b"".join(map(copy, range(count))) + tail


def measure(data_dir):
    contents = {path.stem: gzip.decompress(path.read_bytes()) for path in (data_dir / "filings").glob("*.html.gz")}
    name = min(contents, key=lambda own: abs(len(contents[own]) - SIZE))
    content = contents[name]
    ours, theirs = least(seconds, read, content), least(seconds, parse, content)
    yield f"Reading {name} ({len(content) / 1e6:.1f} MB), to lxml's parse", f"{ours / theirs:.1f} times ({ours:.2f} s)"
    one, ten = with_copies(content, 1), with_copies(content, 10)
    yield "Time for ten times the tables", f"{least(seconds, read, ten, 2) / least(seconds, read, one):.1f} times"
    growth = least(python_memory, read, ten, 1) / least(python_memory, read, one, 1)
    yield "Python's peak memory for ten times the tables", f"{growth:.1f} times"
