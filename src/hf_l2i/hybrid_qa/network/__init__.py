"""The layers on top of the encoder. They take and return tensors only."""
