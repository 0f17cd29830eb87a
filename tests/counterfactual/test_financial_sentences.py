import gzip
import json
from itertools import chain

import pytest
from samples import ROOT

from hf_l2i.portable.sentences import split_sentences
from hf_l2i.readers.page_prose import read_prose
from hf_l2i.training.counterfactual import filings
from hf_l2i.training.counterfactual.examples import EVERYDAY, Example, read_marked

PAGE = "<p>Had <b>we</b>&#160;sold, cash</p><p>7</p><hr><p>would have risen.</p>"
SENTENCE = "Had we sold, cash would have risen."


def test_a_label_finds_its_sentence_or_says_that_the_filing_differs(tmp_path, monkeypatch):
    place = {"ranges": [[3, 32], [51, 68]], "checksum": filings.checksum(SENTENCE)}
    rows = [
        place | {"filing": "meta-10-k", "counterfactual": True, "antecedent": [0, 11], "consequent": None},
        place | {"filing": "ibm-10-k", "counterfactual": False},
        place | {"filing": "ibm-10-k", "counterfactual": None},
    ]
    monkeypatch.setattr(filings, "LABELS", tmp_path / "labels.jsonl")
    filings.LABELS.write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "meta-10-k.html.gz").write_bytes(gzip.compress(PAGE.encode()))
    with pytest.raises(FileNotFoundError, match="ibm-10-k"):
        filings.read_filing_sentences(tmp_path)
    (tmp_path / "ibm-10-k.html").write_text(PAGE)
    expected = {"train": [Example(SENTENCE, False)], "validation": [Example(SENTENCE, True, (0, 11))]}
    assert filings.read_filing_sentences(tmp_path) == expected
    (tmp_path / "ibm-10-k.html").write_text(" " + PAGE)
    with pytest.raises(ValueError, match="differs from the filing that was labelled"):
        filings.read_filing_sentences(tmp_path)


def test_unlabelled_sentences_leave_out_boilerplate_and_the_validation_companies(tmp_path):
    rates = "A rise of {}% in interest rates would lower our income."
    sales = "Our sales of mainframes rose by {}% over the year."
    pages = {
        "ibm-10-k": [rates.format(1), sales.format(2), "Too short."],
        "ibm-10-q": [sales.format(3)],
        "meta-10-k": ["Our advertising revenue rose in every region."],
    }
    for name, paragraphs in pages.items():
        (tmp_path / f"{name}.html").write_text("".join(f"<p>{text}</p>" for text in paragraphs))
    assert filings.unlabelled_sentences(tmp_path, [Example(rates.format(5), False)]) == [sales.format(2)]


def test_detect_still_reads_the_labelled_sentences_as_they_were_labelled(real_data):
    splits = filings.read_filing_sentences(real_data / "filings")
    train, validation = ({example.sentence for example in examples} for examples in splits.values())
    assert len(train) > 200 and len(validation) > 200 and not train & validation
    pages = (gzip.decompress(path.read_bytes()).decode() for path in (real_data / "filings").glob("*.html.gz"))
    paragraphs = chain.from_iterable(map(read_prose, pages))
    read = {s.text for paragraph in paragraphs for s in chain.from_iterable(split_sentences([paragraph.text]))}
    assert (train | validation) - read == set()


def test_the_written_sentences_are_well_marked_and_new():
    written = read_marked(filings.EARNINGS_CALLS) + read_marked(filings.DISCLOSURES)
    assert all(bool(own.antecedent) == own.counterfactual and not set(own.sentence) & set("[]{}") for own in written)
    others = read_marked(EVERYDAY) + read_marked(ROOT / "benchmarks/other_domains.txt")
    assert len({own.sentence for own in written} - {other.sentence for other in others}) == len(written) > 250
