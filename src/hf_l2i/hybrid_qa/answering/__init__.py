"""Ranks a parser's programs, checks them, declines, and explains the result."""
