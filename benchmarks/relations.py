"""How often a table's totals are found, and how often luck passes for one: python benchmarks/relations.py DATA_DIR

For luck, every number of TAT-QA's validation tables is redrawn with the same size and roundness, under its own labels.
No true relation is left, so each one that is found is a coincidence.
"""

import argparse
import random
import re
from decimal import Decimal
from pathlib import Path

from hf_l2i.data import load_splits
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.relations.flow import flow_of

DRAWS = 10


def redrawn(table, rng):
    table = [list(row) for row in table]
    for fact in Document(table).cells:
        if size := abs(fact.value):
            grain = Decimal(1).scaleb(size.normalize().as_tuple().exponent)
            value = max(grain, round(size * Decimal(rng.uniform(0.5, 1.5)) / grain) * grain).quantize(size)
            table[fact.row_index][fact.column] = re.sub(r"[\d,.]*\d", f"{value:,f}", fact.text, count=1)
    return table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    records = load_splits("tat_qa", parser.parse_args().data_dir)["validation"]
    tables = list({record["table_uid"]: record["table"] for record in records}.values())
    documents, rng = list(map(Document, tables)), random.Random(0)
    totals = [
        any(cell in flow_of(document).relations for cell in cells)
        for document in documents
        for row in document.table.rows
        if row.is_total and (cells := [c for c in document.cells_in_row(row.index) if c.scale != "percent"])
    ]
    chance = [Document(redrawn(table, rng)) for table in tables for _ in range(DRAWS)]
    for name, group in (("Real", documents), ("Redrawn", chance)):
        cells, computed = (
            sum(map(count, group)) for count in (lambda d: len(d.cells), lambda d: len(flow_of(d).relations))
        )
        found = sum(bool(flow_of(document).relations) for document in group)
        print(f"{name} tables: a relation in {found} of {len(group)}, for {computed} of {cells} cells")
    print(f"Rows of amounts that are labelled as totals, or unlabelled: {sum(totals)} of {len(totals)} explained")


if __name__ == "__main__":
    main()
