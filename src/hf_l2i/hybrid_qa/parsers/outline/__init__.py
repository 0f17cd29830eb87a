"""The parser of format 2. It reads the question apart from the labels, and points at rows and columns by turns."""
