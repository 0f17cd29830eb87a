"""Labels, generated examples, recipes and the `Trainer` that runs them."""
