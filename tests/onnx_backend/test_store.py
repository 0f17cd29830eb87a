"""The cache of graphs, with a quick stand-in for the conversion."""

import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hf_l2i.checkpoints.bundle import BUNDLED
from hf_l2i.onnx_backend import conversion, store

SOURCE = "a" * 64


@pytest.fixture
def conversions(monkeypatch):
    made = []

    def write_graphs(model, preprocessor, folder, packed):
        made.append(model)
        (folder / "first.onnx").write_text("one")
        time.sleep(0.05)
        if model == "interrupted":
            raise KeyboardInterrupt
        (folder / "second.onnx").write_text("two")

    monkeypatch.setattr(conversion, "write_graphs", write_graphs)
    return made


def graphs(model="model", source=SOURCE, origin=BUNDLED / "hypothetical-qa"):
    folder = store.cached(source, origin, lambda: (model, None))
    return {path.name: path.read_text() for path in folder.glob("*.onnx")}


WHOLE = {"first.onnx": "one", "second.onnx": "two"}


def test_a_model_is_converted_once_however_many_ask_at_a_time(cache, conversions):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(graphs, ["model"] * 4)) == [WHOLE] * 4
    assert (graphs(), len(conversions), len(cache())) == (WHOLE, 1, 1)
    other = graphs(source="b" * 64, origin=BUNDLED / "counterfactual-detection")
    assert (other, len(conversions), len(cache())) == (WHOLE, 2, 2)


def test_graphs_are_kept_only_as_long_as_some_folder_has_their_weights(cache, conversions, tmp_path):
    def kept():
        return "".join(entry.name[0] for entry in cache())

    for name in ("first", "copy", "second"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "model.safetensors").touch()
    for name, letter in (("first", "a"), ("copy", "a"), ("second", "b")):
        graphs(source=letter * 64, origin=tmp_path / name)
    (cache()[0].parent / ("0" * 32)).mkdir()  # As earlier versions named theirs.
    (tmp_path / "first/model.safetensors").unlink()
    graphs(source="c" * 64, origin=tmp_path / "second")
    assert kept() == "ac"
    shutil.rmtree(tmp_path / "copy")
    graphs(source="c" * 64, origin=tmp_path / "second")
    assert (kept(), len(conversions)) == ("c", 3)


def test_an_interrupted_conversion_leaves_nothing(cache, conversions):
    with pytest.raises(KeyboardInterrupt):
        graphs("interrupted")
    assert cache() == []
    assert graphs() == WHOLE


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_what_a_killed_conversion_left_is_cleared(cache, conversions, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "assets"))
    killed = f"""if True:
        import os, pathlib, sys, types
        from hf_l2i.onnx_backend import store

        def write_graphs(model, preprocessor, folder, packed):
            (folder / "first.onnx").write_text("o")
            os.kill(os.getpid(), 9)

        sys.modules["hf_l2i.onnx_backend.conversion"] = types.SimpleNamespace(write_graphs=write_graphs)
        store.cached({SOURCE!r}, pathlib.Path(), lambda: (None, None))
    """
    assert subprocess.run([sys.executable, "-c", killed]).returncode == -signal.SIGKILL
    (abandoned,) = cache()
    assert graphs() == WHOLE
    assert len(cache()) == 1 and not abandoned.exists()


@pytest.mark.parametrize(
    ("name", "content"),
    [("first.onnx", "eno"), ("second.onnx", None), (store.STAMP, "[]"), (store.STAMP, ""), (store.STAMP, None)],
)
def test_a_damaged_conversion_is_made_again(name, content, cache, conversions):
    graphs()
    path = cache()[0] / name
    path.unlink() if content is None else path.write_text(content)
    assert (graphs(), len(conversions)) == (WHOLE, 2)
