"""Each run's recipe, and the settings that fit it to two CPU cores."""

import re
import shlex
import subprocess
import sys

from hf_l2i.training.recipe_files import load_recipe

_SMALL = [
    "encoder=cross-encoder/ms-marco-MiniLM-L6-v2",
    "encoder_options={hidden_dropout_prob: 0, attention_probs_dropout_prob: 0}",
    "freeze_embeddings=true",
    "encoder_learning_rate=1e-4",
    "head_learning_rate=5e-4",
    "checkpoint_steps=1000",
]
_QUESTIONS = [
    *_SMALL,
    "model.head_size=192",
    "model.head_attention_heads=4",
    "processor={layout: flat, max_length: 256, max_text_length: 96}",
    "batch_size=8",
    "accumulation=1",
    "narrowed_share=0.7",
    "model.deriving_pooling=assumption",
    "steps=2000",
    "first_stage.steps=5000",
    "first_stage.encoder_learning_rate=1.5e-4",
]
_SHARED_STAGE = [*_QUESTIONS, "start_from={runs}/tagop/first_stage"]
_DETECTION = [*_SMALL, "steps=1500"]
_SPANS = [*_SMALL, "steps=1200"]

RUNS = {
    "tagop": ("tagop", _QUESTIONS),
    "tagop-clo": ("tagop-clo", _SHARED_STAGE),
    "l2i-paper": ("l2i-paper", _SHARED_STAGE),
    "l2i-t": ("l2i-t", _SHARED_STAGE),
    "no-matching": ("l2i-paper", [*_SHARED_STAGE, "model.matching_layers=0"]),
    "l2i-longer": ("l2i-paper", [*_QUESTIONS, "start_from={runs}/l2i-paper", "seed=1"]),
    "cnrl-detection": ("cnrl-detection", _DETECTION),
    "cnrl-spans": ("cnrl-spans", [*_SPANS, "start_from={runs}/cnrl-detection"]),
    "no-cnn-detection": ("cnrl-detection", [*_DETECTION, "model.attention_cnn=false"]),
    "no-cnn-spans": ("cnrl-spans", [*_SPANS, "model.attention_cnn=false", "start_from={runs}/no-cnn-detection"]),
    "no-transfer": ("cnrl-spans", [*_SPANS, "first_stage={}"]),
}


def train(name, data_dir, runs_dir):
    recipe, settings = RUNS[name]
    for earlier in re.findall(r"\{runs}/([\w-]+)", " ".join(settings)):
        train(earlier, data_dir, runs_dir)
    settings = [setting.replace("{runs}", str(runs_dir)) for setting in settings]
    is_done = (runs_dir / name / "report.json").is_file()
    # A finished run with other settings goes on to the command, which refuses it.
    if is_done and load_recipe(runs_dir / name / "recipe.yaml") == load_recipe(recipe, settings):
        return
    command = ["train", recipe, "--output", str(runs_dir / name), "--data-dir", str(data_dir)]
    command += [part for setting in settings for part in ("--set", setting)]
    print("hf-l2i", shlex.join(command), file=sys.stderr)
    subprocess.run([sys.executable, "-m", "hf_l2i", *command], check=True, stdout=sys.stderr)
