import json
import socket

import pytest
from fresh_process import WITHOUT_THE_PACKAGE, script
from local_hub import READER, WRITER, local_hub
from samples import FACTUAL, ROOT, assert_holds, write_reports

FROZEN = ROOT / "tests/frozen/v1"
QA, DETECTION = TASKS = ("hypothetical-qa", "counterfactual-detection")
COMMAND = f"""
    import contextlib, io, os, hf_l2i
    from hf_l2i.cli import main
    QA, DETECTION, FROZEN = {QA!r}, {DETECTION!r}, {str(FROZEN)!r}

    def run(*arguments):
        with contextlib.redirect_stderr(io.StringIO()) as errors:
            return main(arguments), errors.getvalue()

    def succeed(*arguments):
        status, errors = run(*arguments)
        assert status == 0, errors
"""


@pytest.fixture
def hub():
    with local_hub() as server:
        yield server


def test_models_are_pushed_and_load_by_id(hub, tmp_path):
    push = """
        from pathlib import Path
        for task in QA, DETECTION:
            succeed("export", task, task, "--model", f"{FROZEN}/{task}")
            Path(task, "README.md").write_text("My own card.")
            Path(task, "notes.txt").write_text("Not for upload.")
            succeed("export", task, task, "--model", f"{FROZEN}/{task}", "--push-to-hub", f"me/export-{task}")
            pipeline = hf_l2i.pipeline(task, f"{FROZEN}/{task}")
            pipeline.push_to_hub(f"me/whole-{task}", private=True, tags=["mine"])
            (pipeline.processor or pipeline.tokenizer).push_to_hub(f"me/parts-{task}")
            pipeline.model.push_to_hub(f"me/parts-{task}")
            pipeline.save_pretrained(f"saved-{task}", push_to_hub=True, repo_id=f"me/saved-{task}")
            pipeline.model.push_to_hub(f"me/export-{task}")
            hf_l2i.pipeline(task, f"me/export-{task}").push_to_hub(f"me/carded-{task}")

        from hf_l2i.portable.cards import stamped
        Path(DETECTION, "README.md").write_text(stamped("It scores 99.", pipeline.model))
        hf_l2i.pipeline(DETECTION, DETECTION).push_to_hub("me/tuned")
        model = hf_l2i.pipeline(DETECTION, "me/tuned").model
        model.push_to_hub("me/same")
        model.detection_head.bias.data += 1
        model.push_to_hub("me/tuned")
    """
    script(tmp_path, COMMAND, push, hub=hub, HF_TOKEN=WRITER)
    for task in TASKS:
        kinds = ("export", "whole", "parts", "saved", "carded")
        pushed = {kind: hub.repositories["model", f"me/{kind}-{task}"] for kind in kinds}
        assert all(set(one.files) == set(pushed["whole"].files) for one in pushed.values())
        assert (pushed["whole"].commits, pushed["whole"].private) == (1, True)
        assert all(pushed[kind].files["README.md"].endswith(b"My own card.") for kind in ("export", "carded"))
        assert all(task.encode() in pushed[kind].files["README.md"] for kind in ("whole", "parts", "saved"))
        assert b"- mine" in pushed["whole"].files["README.md"]
    scored = [b"99." in hub.repositories["model", name].files["README.md"] for name in ("me/same", "me/tuned")]
    assert scored == [True, False]
    load = f"""
        import json, transformers
        for task in {TASKS}:
            inputs = json.load(open(f"{FROZEN}/{{task}}/recorded.json"))["inputs"]
            names = [f"me/{{kind}}-{{task}}" for kind in ("export", "whole", "parts")]
            print(json.dumps([transformers.pipeline(model=name, trust_remote_code=True)(inputs) for name in names]))
    """
    lines = script(tmp_path, WITHOUT_THE_PACKAGE, load, hub=hub, HF_HOME=str(tmp_path / "empty")).splitlines()
    for task, line in zip(TASKS, lines, strict=True):
        assert_holds(json.loads(line), [json.loads((FROZEN / task / "recorded.json").read_text())["outputs"]] * 3)


def test_a_data_set_is_pushed_and_loads_by_id(hub, data_dir, tmp_path):
    write_reports(tmp_path / "later/tatqa_dataset_train.json", FACTUAL[:3])
    push = f"""
        import datasets
        datasets.config.USE_PARQUET_EXPORT = datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False
        for folder, sizes in ({str(data_dir)!r}, {{"train": 5, "validation": 2}}), ("later", {{"train": 3}}):
            succeed("data", "tat_qa", "--data-dir", folder, "--push-to-hub", "me/questions", "--private")
            assert datasets.load_dataset("me/questions").num_rows == sizes
    """
    script(tmp_path, COMMAND, push, hub=hub, HF_TOKEN=WRITER)
    repository = hub.repositories["dataset", "me/questions"]
    assert repository.private
    assert repository.files == {path.name: path.read_bytes() for path in (tmp_path / "tat_qa").iterdir()}


def test_a_failed_upload_names_its_cause_and_keeps_the_copy(hub, data_dir, tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        failures = f"""
            import pytest, huggingface_hub
            export = "export", QA, "out", "--model", f"{{FROZEN}}/{{QA}}", "--push-to-hub"
            data = "data", "tat_qa", "--data-dir", {str(data_dir)!r}, "--push-to-hub"
            for token, repository, cause in [
                ("", "me/a", "needs a token"),
                ({READER!r}, "me/a", "This token is read-only"),
                ({WRITER!r}, "me/full", "quota is used up"),
            ]:
                os.environ["HF_TOKEN"] = token
                for command in export, data:
                    status, errors = run(*command, repository)
                    assert status == 2 and cause in errors.splitlines()[-1] and "is whole" in errors, errors
                pipeline = hf_l2i.pipeline(QA, "out")
                for pushed in pipeline, pipeline.model:
                    with pytest.raises(OSError, match=cause):
                        pushed.push_to_hub(repository)
                with pytest.raises(OSError, match=cause):
                    pipeline.save_pretrained(cause, push_to_hub=True, repo_id=repository)
                assert set(os.listdir(cause)) == set(os.listdir("out"))
            assert len(os.listdir("tat_qa")) == 3
            assert "is public" in run(*export, "me/full", "--private")[1]
            huggingface_hub.constants.ENDPOINT = "http://127.0.0.1:{unheard.getsockname()[1]}"
            assert "Could not reach the Hub" in run(*export, "me/a")[1]
        """
        script(tmp_path, COMMAND, failures, hub=hub)
    assert not any(repository.files for repository in hub.repositories.values())
