"""The decoder and the search, which both grammars share."""
