"""Real filings, as filed. These need HF_L2I_DATA."""

import gzip

import pytest

from hf_l2i.hybrid_qa.document.sources import read_source
from hf_l2i.readers.tables import parse_table


def test_every_filing_opens(real_data):
    paths = sorted(real_data.glob("filings/*.html.gz"))
    if not paths:
        pytest.skip("HF_L2I_DATA has no filings")
    for path in paths:
        assert read_source(parse_table(gzip.decompress(path.read_bytes()), path.stem, table=2)).document.cells, path
