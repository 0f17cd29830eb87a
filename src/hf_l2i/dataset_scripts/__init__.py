"""`datasets` builders. They import nothing from hf_l2i, so that they also load as scripts on datasets 3.6."""
