"""A question and its view of a document, as the tokens that an encoder reads."""
