"""The columns that TAT-QA and TAT-HQA share."""

import datasets

_TEXT = datasets.Value("string")
FEATURES = {
    "uid": _TEXT,
    "table_uid": _TEXT,
    "table": datasets.Sequence(datasets.Sequence(_TEXT)),
    "paragraphs": datasets.Sequence(_TEXT),
    "question": _TEXT,
    "answer": datasets.Sequence(_TEXT),
    "answer_type": _TEXT,
    "answer_from": _TEXT,
    "scale": _TEXT,
    "derivation": _TEXT,
}
