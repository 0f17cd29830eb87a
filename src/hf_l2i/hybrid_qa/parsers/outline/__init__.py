"""The outline grammar's parser. It reads the question apart from the labels, and points at rows and columns."""
