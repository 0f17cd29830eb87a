"""Reads people's files. Each format gives its tables of typed cells, which `hybrid_qa.document` then tidies."""
