"""Examples, batches and calibration for `AttnCNNForCounterfactual`."""
