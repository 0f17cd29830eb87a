"""The expression tree, and the text form in which people read and type it."""
