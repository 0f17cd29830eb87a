"""The ONNX Runtime back end: the same pipelines around networks with int8 weights."""

import os
from importlib.util import find_spec

BACKENDS = ("torch", "onnx")

# ONNX Runtime reads this when it is imported, and would otherwise report its use to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def check_backend(backend: str) -> None:
    if backend not in BACKENDS:
        raise ValueError(f"There is no back end {backend!r}; choose {' or '.join(map(repr, BACKENDS))}.")
    if backend == "onnx" and not all(map(find_spec, ("onnx", "onnxruntime", "onnxscript"))):
        raise ValueError('The ONNX back end needs ONNX Runtime; install it with pip install "hf-l2i[onnx]".')
