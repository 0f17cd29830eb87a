"""The program decoder, with its features, its grammar and its search."""
