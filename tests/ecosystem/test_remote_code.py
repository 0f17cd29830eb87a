import json

import pytest
import torch
from fresh_process import WITHOUT_THE_PACKAGE, script
from huggingface_hub import ModelCard
from safetensors.torch import load_file, save_file
from samples import ROOT, assert_holds, assert_refused

import hf_l2i
from hf_l2i.portable.remote_code import _flat_name

FROZEN = ROOT / "tests/frozen/v1"
QA, DETECTION = TASKS = ("hypothetical-qa", "counterfactual-detection")


def recorded_inputs(task):
    return json.loads((FROZEN / task / "recorded.json").read_text())["inputs"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A folder with each model's checkpoint, a batch, and what the installed package makes of both."""
    folder = tmp_path_factory.mktemp("saved")
    for task, kind, dataset in (QA, "questions", "QuestionDataset"), (DETECTION, "sentences", "SentenceDataset"):
        pipeline = hf_l2i.pipeline(task, FROZEN / task)
        parts = pipeline.model, pipeline.processor or pipeline.tokenizer
        for part in parts:
            part.save_pretrained(folder / task)
        rows = getattr(hf_l2i, dataset)(ROOT / f"examples/labelled/{kind}_validation.jsonl", *parts)
        batch = rows.collate(list(rows))
        save_file(
            batch | {"logits": pipeline.model(**batch).logits.detach().contiguous()}, folder / f"{task}.safetensors"
        )
        inputs = recorded_inputs(task)
        (folder / f"{task}.json").write_text(json.dumps([type(pipeline.model).__name__, inputs, pipeline(inputs)]))
    return folder


CHECK = """
    import json, torch, transformers
    from safetensors.torch import load_file
    from transformers import AutoConfig, AutoModel, AutoProcessor, AutoTokenizer

    def check(task, folder, home, **trust):
        name, inputs, outputs = json.load(open(f"{task}.json"))
        model = AutoModel.from_pretrained(folder, **trust)
        assert type(model).__name__ == name and type(model).__module__.startswith(home)
        assert type(AutoConfig.from_pretrained(folder, **trust)) is type(model.config)
        torch.testing.assert_close(model.state_dict(), load_file(f"{task}/model.safetensors"), rtol=0, atol=0)
        batch = load_file(f"{task}.safetensors")
        logits = batch.pop("logits")
        torch.testing.assert_close(model(**batch).logits, logits)
        assert len(AutoTokenizer.from_pretrained(folder, **trust)) > 100
        preprocessor = AutoProcessor.from_pretrained(folder, **trust)
        assert type(preprocessor).__name__ == ("L2IProcessor" if task == "hypothetical-qa" else "BertTokenizer")
        for pipeline in transformers.pipeline(model=folder, **trust), transformers.pipeline(task, folder, **trust):
            assert type(pipeline).__module__.startswith(home)
            assert pipeline(inputs) == outputs
        return model, preprocessor, pipeline
"""


def test_loads_without_the_package_and_again_after_each_kind_of_save(saved):
    first = f"""
        for task in {TASKS}:
            model, preprocessor, pipeline = check(task, task, "transformers_modules", trust_remote_code=True)
            model.save_pretrained(f"parts-{{task}}")
            preprocessor.save_pretrained(f"parts-{{task}}")
            pipeline.save_pretrained(f"whole-{{task}}")
    """
    script(saved, WITHOUT_THE_PACKAGE, CHECK, first)
    second = f"""
        for task in {TASKS}:
            for kind in "parts", "whole":
                check(task, f"{{kind}}-{{task}}", "transformers_modules", trust_remote_code=True)
    """
    script(saved, WITHOUT_THE_PACKAGE, CHECK, second, HF_HOME=str(saved / "another_home"))
    for task in TASKS:
        first, again = (
            {path.name: path.read_bytes() for path in (saved / name).glob("*.py")} for name in (task, f"whole-{task}")
        )
        assert first == again


def test_the_modules_that_are_saved_into_one_folder_have_names_of_their_own():
    for model in "hybrid_qa", "counterfactual":
        paths = (path for part in (model, "portable") for path in (ROOT / "src/hf_l2i" / part).rglob("[a-z]*.py"))
        names = [_flat_name(path, ROOT / "src/hf_l2i" / model / "entry.py") for path in paths]
        assert len(set(names)) == len(names) > 10


def test_registered_classes_need_no_trust_and_run_no_saved_code(saved):
    checks = f"""
        import hf_l2i, sys
        hf_l2i.register()
        for task in {TASKS}:
            check(task, task, "hf_l2i")
            check(task, task, "hf_l2i", trust_remote_code=True)
        assert "transformers_modules" not in sys.modules
    """
    script(saved, CHECK, checks)


def test_the_bundled_models_export_with_their_cards(qa, detect, tmp_path, run):
    # The gate clears the last sentence.
    inputs = {QA: recorded_inputs(QA)[:2], DETECTION: [*recorded_inputs(DETECTION)[:2], "Sales rose."]}
    expected = {}
    for task, pipeline in (QA, qa), (DETECTION, detect):
        assert run("export", task, tmp_path / task)[0] == 0
        assert (tmp_path / task / "README.md").read_text().startswith((ROOT / f"model_cards/{task}.md").read_text())
        expected[task] = pipeline(inputs[task])
        torch.testing.assert_close(
            load_file(tmp_path / task / "model.safetensors"), pipeline.model.state_dict(), rtol=0, atol=0
        )
    answers = f"""
        import json, transformers
        inputs = {inputs}
        print(json.dumps({{t: transformers.pipeline(model=t, trust_remote_code=True)(inputs[t]) for t in inputs}}))
    """
    assert_holds(json.loads(script(tmp_path, WITHOUT_THE_PACKAGE, answers)), expected)


def test_export_replaces_nothing(saved, tmp_path, run):
    command = "export", QA, tmp_path / "out", "--model", saved / QA
    assert run(*command)[0] == 0
    (tmp_path / "out/README.md").write_text("Mine.")
    assert run(*command)[0] == 0
    assert_refused(run("export", DETECTION, tmp_path / "out", "--model", saved / DETECTION), "another checkpoint")
    assert_refused(run("export", QA, tmp_path), "holds something else")
    assert_refused(run("export", QA, tmp_path / "out/README.md"), "holds something else")
    assert (tmp_path / "out/README.md").read_text() == "Mine."
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_cards_figures_do_not_outlive_the_weights(qa, tmp_path):
    qa.model.save_pretrained(tmp_path / "first")
    model = hf_l2i.L2IForHybridQA.from_pretrained(tmp_path / "first")
    model.save_pretrained(tmp_path / "copy")
    assert ModelCard.load(tmp_path / "copy/README.md").data.eval_results
    model.assumption_tagger.bias.data += 0.001
    model.save_pretrained(tmp_path / "first")
    hf_l2i.pipeline(QA, FROZEN / QA).save_pretrained(tmp_path / "copy")
    for name in "first", "copy":
        card = ModelCard.load(tmp_path / name / "README.md")
        assert (card.data.eval_results, card.data.library_name) == (None, "transformers")


@pytest.mark.parametrize("edited", [False, True])
def test_a_users_card_stays(edited, tmp_path, caplog):
    hf_l2i.pipeline(QA, FROZEN / QA).save_pretrained(tmp_path)
    mine = (tmp_path / "README.md").read_text() * edited + "Mine."
    (tmp_path / "README.md").write_text(mine)
    model = hf_l2i.L2IForHybridQA.from_pretrained(tmp_path)
    model.assumption_tagger.bias.data += 0.001
    model.save_pretrained(tmp_path)
    assert (tmp_path / "README.md").read_text() == mine
    assert ("other weights" in caplog.text) == edited


def test_a_users_code_stays(tiny_model, tmp_path):
    (tmp_path / "results.py").write_text("mine = 1")
    with pytest.raises(FileExistsError, match=r"results\.py"):
        tiny_model.save_pretrained(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"results.py": "mine = 1"}


@pytest.mark.parametrize("task", TASKS)
def test_a_bundled_card_has_valid_metadata_and_its_sections(task):
    card = ModelCard.load(ROOT / f"model_cards/{task}.md")
    assert (card.data.license, card.data.library_name) == ("apache-2.0", "transformers")
    results = (ROOT / "docs/benchmarks.md").read_text()
    assert len(card.data.eval_results) >= 3
    for result in card.data.eval_results:
        assert f"{result.metric_value:.1f}" in card.text
        assert f"{result.metric_value:.1f}" in results
    assert all(f"## {heading}" in card.text for heading in ("Intended use", "Training", "Evaluation", "Limits"))
