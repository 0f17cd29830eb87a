"""Hypothetical question answering. Flat, and importing only its siblings, since it travels as remote code."""
