"""`datasets` builders. They import nothing from hf_l2i, so that they also load as scripts on datasets 3.6."""

from pathlib import Path

# The wheel has the modules here. A checkout has them in its top-level folder of this name.
if not Path(__file__).with_name("upstream.py").exists():
    __path__.append(str(Path(__file__).resolve().parents[3] / "dataset_scripts"))
