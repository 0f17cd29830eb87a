"""Real filings, as filed. These need HF_L2I_DATA."""

import gzip
import re
from collections import Counter

import pytest

from hf_l2i.hybrid_qa.document.quantities import MULTIPLIERS
from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.readers.tables import TableFile
from hf_l2i.readers.unit_lines import own_units, scales


def test_every_filing_is_read(real_data):
    paths = sorted(real_data.glob("filings/*.html.gz"))
    if not paths:
        pytest.skip("HF_L2I_DATA has no filings")
    has_unit = Counter()
    for path in paths:
        tables = TableFile(gzip.decompress(path.read_bytes()), path.stem).tables()
        assert read_source(tables[1]).document.cells, path
        for table in tables:
            cells = [cell for row in table.rows for cell in row if cell.tag and cell.quantity]
            assert all(abs(cell.tag.value) == abs(cell.quantity.value).scaleb(cell.tag.scale) for cell in cells), path
            sizes = Counter(10**cell.tag.scale for cell in cells if cell.tag.unit == "USD" and not cell.quantity.scale)
            if sizes and (size := sizes.most_common(1)[0][0]) > 1:
                has_unit[size in map(MULTIPLIERS.get, scales(own_units(table.rows)))] += 1
        # Some companies file their statements apart from the form.
        if len(tables) > 20:
            statement = next(table for table in tables if re.fullmatch(r"(?i)(\w+ ){2,3}of cash flows", table.title))
            assert any("NetCashProvided" in c.tag.concept for row in statement.rows for c in row if c.tag), path
    assert has_unit[True] > 0.98 * has_unit.total()
