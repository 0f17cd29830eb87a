"""Gives a graph's large matrix products int8 weights. Their inputs are quantised as it runs, with one scale each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic

from .networks import CPU, ERRORS_ONLY

Sample = Mapping[str, np.ndarray]

# Narrower products, such as the heads' last, cost little and decide much.
_LEAST_WIDTH = 32
# A channel is an outlier if it passes all but this many, and is shrunk by this power of its excess.
_OUTLIERS, _STRENGTH = 32, 0.75
# An input whose outliers are milder than this is not worth a multiplication.
_LEAST_EXCESS = 2
# GELU dips to -0.17, which a smaller divisor would stretch.
_LEAST_PEAK = 0.5


class _Editor:
    """A graph's weights as arrays, and its nodes as a list."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        self.graph = graph
        self.weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        self.nodes = list(graph.node)

    def constant(self, name: str, values: np.ndarray) -> str:
        self.weights[name] = values
        return name

    def insert(self, before: onnx.NodeProto, operator: str, inputs: Sequence[str], name: str) -> str:
        self.nodes.insert(self.nodes.index(before), helper.make_node(operator, inputs, [name], name))
        return name

    def write_back(self) -> None:
        used = {name for node in self.nodes for name in node.input}
        del self.graph.node[:], self.graph.initializer[:]
        self.graph.node.extend(self.nodes)
        self.graph.initializer.extend(numpy_helper.from_array(w, n) for n, w in self.weights.items() if n in used)
        # The exporter's record of shapes goes stale as the quantiser transposes weights.
        del self.graph.value_info[:]


def quantise(model: onnx.ModelProto, sample: Sample, path: Path) -> None:
    """Changes `model`, and writes the result to `path`. `sample` is a batch of typical inputs."""
    editor = _Editor(model.graph)
    _fold_transposes(editor)
    products: dict[str, list[onnx.NodeProto]] = defaultdict(list)
    for node in editor.nodes:
        shape = (
            editor.weights[node.input[1]].shape if node.op_type == "MatMul" and node.input[1] in editor.weights else ()
        )
        if len(shape) == 2 and min(shape) >= _LEAST_WIDTH:
            products[node.input[0]].append(node)
    if not products:
        onnx.save(model, path)
        return
    activated = {node.output[0] for node in editor.nodes if node.op_type == "Gelu"}
    for source, rows in _observe(model, list(products), sample).items():
        factors = _smooth(editor, products[source], np.abs(rows).max(axis=0))
        for node in products[source]:
            _round(editor, node, factors, rows.mean(axis=0))
            if source in activated:
                _level_tokens(editor, node)
    names = [node.name for nodes in products.values() for node in nodes]
    editor.write_back()
    quantize_dynamic(model, path, op_types_to_quantize=["MatMul"], nodes_to_quantize=names, per_channel=True)


def _fold_transposes(editor: _Editor) -> None:
    """The exporter leaves a weight that layers share behind a Transpose, where the quantiser would not find it."""
    for node in [node for node in editor.nodes if node.op_type == "Transpose" and node.input[0] in editor.weights]:
        order = helper.get_node_attr_value(node, "perm")
        editor.constant(node.output[0], editor.weights[node.input[0]].transpose(order))
        editor.nodes.remove(node)


def _observe(model: onnx.ModelProto, names: Sequence[str], sample: Sample) -> dict[str, np.ndarray]:
    """The named tensors as [rows, channels], without the rows of padding."""
    outputs = model.graph.output
    count, known = len(outputs), {output.name for output in outputs}
    outputs.extend(onnx.ValueInfoProto(name=name) for name in names if name not in known)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = ERRORS_ONLY
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=CPU)
    del outputs[count:]
    values = session.run(names, {node.name: sample[node.name] for node in session.get_inputs()})
    present = sample["attention_mask"] > 0
    return {
        name: value[present] if value.shape[:-1] == present.shape else value.reshape(-1, value.shape[-1])
        for name, value in zip(names, values, strict=True)
    }


def _smooth(editor: _Editor, products: Sequence[onnx.NodeProto], peaks: np.ndarray) -> np.ndarray:
    """Shrink the few channels that would leave the rest few levels (Xiao et al., 2023). Returns by how much."""
    excess = np.maximum(1, peaks / max(np.sort(peaks)[-_OUTLIERS], 1e-6))
    if excess.max() <= _LEAST_EXCESS:
        return np.ones_like(peaks)
    source, factors = products[0].input[0], excess**_STRENGTH
    inputs = [source, editor.constant(f"{source}_shrinking", 1 / factors)]
    smoothed = editor.insert(products[0], "Mul", inputs, f"{source}_smoothed")
    for node in products:
        node.input[0] = smoothed
    return factors


def _round(editor: _Editor, product: onnx.NodeProto, factors: np.ndarray, mean: np.ndarray) -> None:
    """Grow the weights as their inputs shrank, round them, and take the mean error of that out of the bias."""
    grown = editor.weights[product.input[1]] * factors[:, None]
    step = np.maximum(np.abs(grown).max(axis=0), 1e-12) / 127
    rounded = np.round(grown / step) * step
    # Under new names, since layers may share their weights.
    product.input[1] = editor.constant(f"{product.name}_weight", rounded)
    for node in editor.nodes:
        if node.op_type == "Add" and node.input[0] == product.output[0] and node.input[1] in editor.weights:
            bias = editor.weights[node.input[1]] + (mean / factors) @ (grown - rounded)
            node.input[1] = editor.constant(f"{node.name}_bias", bias)


def _level_tokens(editor: _Editor, product: onnx.NodeProto) -> None:
    """Divide each token by its peak, and multiply its result again, since after a GELU a few tokens dwarf the rest."""
    name, source, result = product.name, product.input[0], product.output[0]
    peak = editor.insert(product, "ReduceMax", [source, editor.constant("last_axis", np.array([-1]))], f"{name}_peak")
    least = editor.constant("least_peak", np.array(_LEAST_PEAK, np.float32))
    peak = editor.insert(product, "Max", [peak, least], f"{name}_divisor")
    shrinking = editor.insert(product, "Reciprocal", [peak], f"{name}_shrinking")
    product.input[0] = editor.insert(product, "Mul", [source, shrinking], f"{name}_levelled")
    product.output[0] = f"{name}_result"
    editor.insert(editor.nodes[editor.nodes.index(product) + 1], "Mul", [product.output[0], peak], result)
