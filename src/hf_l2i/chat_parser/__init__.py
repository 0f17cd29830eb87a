"""The optional second parser: a chat model writes the program, and sees none of the document's figures."""
