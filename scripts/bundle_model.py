"""Make a finished training run its pipeline's bundled model: python scripts/bundle_model.py RUN_DIR"""

import argparse
from pathlib import Path

from hf_l2i.checkpoints.bundle import BUNDLED, pack
from hf_l2i.loading import load_model
from hf_l2i.training.recipe_files import first_stage, load_recipe

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the --output folder of hf-l2i train")
    run = parser.parse_args().run
    recipe = load_recipe(run / "recipe.yaml")
    # Each stage merges adapters of its own, so their ranks add up.
    stages = [recipe, first_stage(recipe)] if recipe.first_stage else [recipe]
    rank = sum(getattr(stage, "lora_rank", 0) for stage in stages)
    pack(*load_model(recipe.pipeline, run), recipe.encoder, BUNDLED / recipe.pipeline, rank)
