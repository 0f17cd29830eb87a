"""What the network is given of a question and its document."""
