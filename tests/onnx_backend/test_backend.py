import copy
import json
import shutil
from unittest.mock import Mock

import pytest
import torch
from fresh_process import script
from samples import FACTUAL, HYPOTHETICAL, PARAGRAPHS, ROOT, TABLE, assert_refused, write_reports
from sentence_samples import HEDGED

import hf_l2i
from hf_l2i import onnx_backend
from hf_l2i.counterfactual.finding import find
from hf_l2i.loading import load_model
from hf_l2i.onnx_backend import conversion, packing
from hf_l2i.onnx_backend.graphs import export_graphs
from hf_l2i.onnx_backend.opening import add_graphs

QA, DETECTION = "hypothetical-qa", "counterfactual-detection"
# The manual's bounds on a score, against the torch path and between batches.
TOLERANCE = 0.15
DOUBTFUL = "It would be better if the stores were larger."


def assert_alike(found, wanted, keys):
    for one, other in zip(found, wanted, strict=True):
        assert [one[key] for key in keys] == [other[key] for key in keys]
        assert one["score"] == pytest.approx(other["score"], abs=TOLERANCE)


def test_the_bundled_answerer_agrees_with_torch_in_any_batch(qa, run, tmp_path):
    fast = hf_l2i.pipeline(QA, backend="onnx")
    requests = [{"table": TABLE, "text": PARAGRAPHS, "question": q["question"]} for q in FACTUAL + HYPOTHETICAL]
    stores = [["", "2024"], *([f"Store {number}", str(100 + 7 * number)] for number in range(300))]
    requests += [
        {"table": stores, "question": "What was store 250 in 2024?"},
        {"table": [["", "2024"], ["Rent", "5"]], "question": "Rent?"},
        {"table": [["Name"], ["Kayaks"]], "question": "Why?"},
    ]
    together, keys = fast(requests), ("answer", "scale", "formula")
    assert_alike(together, qa(requests), keys)
    assert_alike(together, fast(requests, batch_size=1), keys)
    assert together[len(FACTUAL)]["answer"] == 300

    question = "What were salaries in 2024?"
    assert "11,300" in run("ask", ROOT / "examples/income.csv", question, "--backend", "onnx")[1]
    reports = write_reports(tmp_path / "reports.json", HYPOTHETICAL)
    assert run("predict", "tat_hqa", reports, "--output", tmp_path / "answers.json", "--backend", "onnx")[0] == 0
    assert json.loads((tmp_path / "answers.json").read_text())["what-if"] == [["300"], "thousand"]
    with pytest.raises(ValueError, match="export --onnx"):
        fast.save_pretrained(tmp_path / "saved")


def test_the_bundled_detector_agrees_with_torch_in_any_batch(detect, run, tmp_path):
    fast = hf_l2i.pipeline(DETECTION, backend="onnx")
    text = (ROOT / "examples/call.txt").read_text() + f"\n\n{HEDGED} It had. It had rained{', and it rained' * 100}."
    together, keys = fast(text), ("text", "counterfactual", "antecedent", "consequent")
    assert_alike(together, detect(text), keys)
    assert_alike(together, fast(text, batch_size=1), keys)
    assert sum(result["counterfactual"] for result in together) == 3

    # At a threshold beside its score a sentence is a close call, and gets the float network's result.
    (exact,), (rough,) = detect(DOUBTFUL), fast(DOUBTFUL, threshold=1)
    (careful,) = fast(DOUBTFUL, threshold=exact["score"])
    assert abs(careful["score"] - exact["score"]) < 2e-5 < abs(rough["score"] - exact["score"])

    assert sum(path.stat().st_size for path in fast.model._path.parent.iterdir()) < 375e6

    assert run("attention", HEDGED, "--output", tmp_path / "page.html", "--backend", "onnx")[0] == 0
    assert "hedged" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("family", "settings"), [("distilbert", {"span_head": "regression", "attention_cnn": False}), ("xlnet", {})]
)
def test_other_encoders_and_heads_convert(family, settings, tiny_detector, cache):
    folder, sentences = tiny_detector(family, **settings), [HEDGED, "No.", HEDGED * 4]
    exact, fast = (find(*load_model(DETECTION, folder, backend), sentences) for backend in ("torch", "onnx"))
    assert [finding.logit for finding in fast] == pytest.approx([finding.logit for finding in exact], abs=0.05)
    assert len(cache()) == 1


def test_packed_graphs_share_weights_and_serve_on_after_their_pruning(cache, tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "_LEAST_WEIGHTS", 100)
    folder = shutil.copytree(ROOT / "tests/frozen/v1" / DETECTION, tmp_path / "model")
    (exact,), fast = find(*load_model(DETECTION, folder), [HEDGED]), load_model(DETECTION, folder, "onnx")
    assert (cache()[0] / "shared_weights.bin").stat().st_size > 0
    shutil.rmtree(cache()[0])
    (close,) = find(*fast, [HEDGED], threshold=exact.score)
    assert close.logit == pytest.approx(exact.logit, abs=1e-3)


def test_exported_graphs_serve_until_the_weights_change(run, cache, tmp_path, monkeypatch):
    command = "export", DETECTION, tmp_path / "out", "--model", ROOT / "tests/frozen/v1" / DETECTION
    assert run(*command, "--onnx")[0] == 0
    assert str(ROOT).encode() not in (tmp_path / "out/onnx/detector.onnx").read_bytes()
    monkeypatch.setattr(conversion, "write_graphs", Mock(side_effect=RuntimeError("converted again")))
    assert run(*command, "--onnx")[0] == 0
    moved = shutil.copytree(tmp_path / "out", tmp_path / "moved")
    exact = hf_l2i.pipeline(DETECTION, moved)
    assert_alike(hf_l2i.pipeline(DETECTION, moved, backend="onnx")(HEDGED), exact(HEDGED), ["text"])
    assert cache() == []

    with torch.no_grad():
        exact.model.detection_head.bias += 1
    exact.save_pretrained(tmp_path / "tuned")
    shutil.copytree(moved / "onnx", tmp_path / "tuned/onnx")
    with pytest.raises(RuntimeError, match="converted again"):
        hf_l2i.pipeline(DETECTION, tmp_path / "tuned", backend="onnx")

    (tmp_path / "out/onnx/mine.onnx").write_text("My own graph.")
    names = add_graphs(tmp_path / "out", *load_model(DETECTION, tmp_path / "out"))
    assert names == ["onnx/detector.onnx", "onnx/detector_int8.onnx", "onnx/conversion.json"]
    (tmp_path / "out/onnx/detector.onnx").write_text("")
    assert_refused(run(*command, "--onnx"), "also holds mine.onnx")


def test_graphs_that_disagree_with_the_model_are_refused(cache, monkeypatch):
    def export_another(model):
        other = copy.deepcopy(model)
        other.detection_head.bias.data += 20
        return export_graphs(other)

    monkeypatch.setattr(conversion, "export_graphs", export_another)
    with pytest.raises(ValueError, match="its outputs there differ"):
        hf_l2i.pipeline(DETECTION, ROOT / "tests/frozen/v1" / DETECTION, backend="onnx")
    assert cache() == []


def test_telemetry_is_off_before_the_runtime_is_imported(tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    program = (
        "import os, sys, hf_l2i.onnx_backend; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    assert script(tmp_path, program).split() == ["1", "False"]


def test_what_cannot_run_is_refused(run, monkeypatch, tmp_path):
    with pytest.raises(ValueError, match="choose 'torch' or 'onnx'"):
        hf_l2i.pipeline(QA, backend="tensorflow")
    with pytest.raises(ValueError, match="only on the CPU"):
        hf_l2i.pipeline(QA, backend="onnx", device="cuda")
    monkeypatch.setattr(onnx_backend, "find_spec", lambda name: None)
    assert_refused(run("detect", ROOT / "examples/call.txt", "--backend", "onnx"), "hf-l2i[onnx]")
    assert_refused(run("export", QA, tmp_path / "out", "--onnx"), "hf-l2i[onnx]")
    assert not (tmp_path / "out").exists()
