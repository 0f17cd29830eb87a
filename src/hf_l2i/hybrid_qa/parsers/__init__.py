"""Models that turn a question into scored programs."""
