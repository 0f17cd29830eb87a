"""A table and its text as cells, rows and facts. It knows nothing of programs or models."""
