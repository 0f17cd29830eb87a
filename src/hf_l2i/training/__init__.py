"""Recipes and the `Trainer` that runs them. Each model's own part is in its folder."""
