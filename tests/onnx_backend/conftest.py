from functools import partial

import pytest
from huggingface_hub import cached_assets_path

from hf_l2i.onnx_backend import store


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Gives the entries of an empty cache of graphs, but for its locks."""
    monkeypatch.setattr(store, "cached_assets_path", partial(cached_assets_path, assets_dir=tmp_path / "assets"))
    return lambda: sorted(path for path in tmp_path.glob("assets/*/*/*/*") if path.suffix != ".lock")
