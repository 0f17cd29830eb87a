"""How time and memory grow with a table and its text: python benchmarks/large_documents.py [--rows N]

Each figure is a ratio between ten times the size and the size itself, from the file's bytes to three answers. The time
to read is given too, since the network's share does not grow and would flatter the ratio.
"""

import argparse
import csv
import io
import time
import tracemalloc

import openpyxl

import hf_l2i
from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.hybrid_qa.relations.flow import flow_of
from hf_l2i.readers.tables import parse_table

QUESTIONS = ("What was Part 7 in 2024?", "Which item was the largest in 2023?", "What was the total in 2024?")
CHANGES = [{"row": "Part 7", "column": "2024", "new": 5}]


def report(count):
    rows = [[f"Part {n}", *(1000 + n * prime % 4000 for prime in (7919, 104729, 1299709))] for n in range(count)]
    total = ["Total", *(sum(row[column] for row in rows) for column in (1, 2, 3))]
    text = " ".join(f"Shop {n} sold {n + 40} boats in 2024." for n in range(count // 5))
    return [["Item", 2024, 2023, 2022], *rows, total], text


def files(rows):
    delimited, book, workbook = io.StringIO(), openpyxl.Workbook(), io.BytesIO()
    csv.writer(delimited).writerows(rows)
    for row in rows:
        book.active.append(row)
    book.save(workbook)
    bars = ["|".join(map(str, ["", *row, ""])) for row in rows]
    return {
        "CSV": delimited.getvalue().encode(),
        "XLSX": workbook.getvalue(),
        "HTML": ("<table>" + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)).encode(),
        "Markdown": "\n".join([bars[0], "|-|-|-|-|", *bars[1:]]).encode(),
    }


def cost(qa, content, text):
    def read():
        source = read_source(parse_table(content, "table"), text)
        assert flow_of(source.document).relations
        return source

    def answer():
        return qa([{"question": question} for question in QUESTIONS], table=read(), changes=CHANGES)

    def seconds(work):
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    times = [min(seconds(work) for _ in range(3)) for work in (answer, read)]
    tracemalloc.start()
    answer()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return *times, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200)
    count = parser.parse_args().rows
    qa = hf_l2i.pipeline("hypothetical-qa")
    (small, short), (large, long) = report(count), report(10 * count)
    print("| Format | Time | Time to read | Peak memory of Python's objects |\n|---|---|---|---|")
    for (name, content), bigger in zip(files(small).items(), files(large).values(), strict=True):
        ratios = (b / a for a, b in zip(cost(qa, content, short), cost(qa, bigger, long), strict=True))
        print(f"| {name} | " + " | ".join(f"{ratio:.1f}" for ratio in ratios) + " |", flush=True)


if __name__ == "__main__":
    main()
