"""The sums and ratios that a table's own numbers show, along which a change flows."""
