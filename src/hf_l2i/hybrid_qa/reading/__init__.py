"""From a user's table and text to a document of facts."""
