"""Reads people's files. Each format gives a grid of cells, which `hybrid_qa.inputs` then tidies."""
