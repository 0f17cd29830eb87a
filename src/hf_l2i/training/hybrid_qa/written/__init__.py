"""Questions that were written one by one, each with its program. `questions/README.md` has their notation."""
