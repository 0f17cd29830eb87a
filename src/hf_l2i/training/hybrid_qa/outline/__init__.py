"""Labels for the outline grammar: from a program in the language to the actions that spell it."""
