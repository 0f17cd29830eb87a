"""Halves the room that a detector's two graphs take: large matrices get 16 bits a weight, and are stored once."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx.external_data_helper import set_external_data

_SHARED = "shared_weights.bin"
_LEAST_WEIGHTS = 100_000


def pack(paths: Sequence[Path]) -> None:
    """Rewrites the graphs of one folder. ONNX Runtime widens their matrices to float again as it loads them."""
    models = [onnx.load(path) for path in paths]
    narrowed = [tensor for model in models for tensor in _narrow(model.graph)]
    digests = [hashlib.sha256(tensor.raw_data).digest() for tensor in narrowed]
    counts, offsets = Counter(digests), dict[bytes, int]()
    with paths[0].with_name(_SHARED).open("wb") as shared:
        for tensor, digest in zip(narrowed, digests, strict=True):
            if counts[digest] > 1:  # As the embeddings are, which int8 leaves alone.
                if digest not in offsets:
                    offsets[digest] = shared.tell()
                    shared.write(tensor.raw_data)
                set_external_data(tensor, _SHARED, offsets[digest], len(tensor.raw_data))
                tensor.ClearField("raw_data")
    for model, path in zip(models, paths, strict=True):
        onnx.save(model, path)


def _narrow(graph: onnx.GraphProto) -> list[TensorProto]:
    """Integers with a scale for each column round a weight less than half precision does."""
    narrowed = []
    for tensor in list(graph.initializer):
        if tensor.data_type != TensorProto.FLOAT or len(tensor.dims) != 2 or np.prod(tensor.dims) < _LEAST_WEIGHTS:
            continue
        name, weights = tensor.name, numpy_helper.to_array(tensor)
        step = np.maximum(np.abs(weights).max(axis=0), 1e-12) / np.iinfo(np.int16).max
        tensor.CopyFrom(numpy_helper.from_array(np.round(weights / step).astype(np.int16), f"{name}_int16"))
        graph.initializer.append(numpy_helper.from_array(step, f"{name}_step"))
        _widen(graph, name)
        narrowed.append(tensor)
    return narrowed


def _widen(graph: onnx.GraphProto, name: str) -> None:
    """Of a table of embeddings only the rows that are looked up are widened, which saves memory."""
    (place, user), *others = ((index, node) for index, node in enumerate(graph.node) if name in node.input)
    narrow, wide = f"{name}_int16", name
    if user.op_type == "Gather" and not others and not any(attribute.i for attribute in user.attribute):
        wide, user.input[0], user.output[0] = user.output[0], narrow, f"{name}_rows"
        narrow, place = user.output[0], place + 1
    graph.node.insert(place, helper.make_node("Cast", [narrow], [f"{name}_steps"], to=TensorProto.FLOAT))
    graph.node.insert(place + 1, helper.make_node("Mul", [f"{name}_steps", f"{name}_step"], [wide]))
