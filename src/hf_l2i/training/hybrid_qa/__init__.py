"""Labels and generated examples for `L2IForHybridQA`."""
