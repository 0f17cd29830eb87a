"""The tasks' official submissions."""
