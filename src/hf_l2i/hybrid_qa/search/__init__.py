"""From the network's scores to the best program that runs."""
