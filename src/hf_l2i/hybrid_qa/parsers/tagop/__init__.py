"""The paper's TAGOP: tags, one operator, and the program that they make."""
