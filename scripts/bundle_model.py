"""Make a finished training run the package's bundled model: python scripts/bundle_model.py RUN_DIR"""

import argparse
from pathlib import Path

from hf_l2i.bundle import BUNDLED, pack
from hf_l2i.loading import load_model
from hf_l2i.training.recipe import load_recipe

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the --output folder of hf-l2i train")
    run = parser.parse_args().run
    pack(*load_model(run), load_recipe(run / "recipe.yaml").encoder, BUNDLED)
