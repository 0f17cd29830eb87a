"""Hypothetical question answering. It travels as remote code, so of this package it imports only `portable`."""
