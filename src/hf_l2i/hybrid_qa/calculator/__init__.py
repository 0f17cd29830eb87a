"""Runs a program on a document: applies its changes, recomputes what follows, and works out the answer."""
