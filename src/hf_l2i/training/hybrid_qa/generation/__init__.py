"""Writes training examples: made-up reports, questions about a report, and assumptions."""
