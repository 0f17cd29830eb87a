"""Programs and changes, and their exact arithmetic."""
