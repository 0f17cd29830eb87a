"""Counterfactual detection. The folder is flat and imports nothing else of hf_l2i, since it travels as remote code."""
