"""The answer with its working, warnings and picture."""
