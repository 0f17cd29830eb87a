"""Gives a graph's large matrix products int8 weights. Their inputs are quantised as it runs."""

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


def quantise(model: onnx.ModelProto, sample: Sample, path: Path) -> None:
    """Changes `model`, and writes the result to `path`. `sample` is a batch of typical inputs."""
    _fold_transposes(model.graph)
    weights = {tensor.name: tensor for tensor in model.graph.initializer}
    products: dict[str, list[onnx.NodeProto]] = defaultdict(list)
    for node in model.graph.node:
        shape = weights[node.input[1]].dims if node.op_type == "MatMul" and node.input[1] in weights else ()
        if len(shape) == 2 and min(shape) >= _LEAST_WIDTH:
            products[node.input[0]].append(node)
    names = [node.name for nodes in products.values() for node in nodes]
    if not names:
        onnx.save(model, path)
        return
    for source, peaks in _peaks(model, list(products), sample).items():
        excess = np.maximum(1, peaks / max(np.sort(peaks)[-_OUTLIERS], 1e-6))
        if excess.max() > _LEAST_EXCESS:
            _smooth(model.graph, products[source], excess**_STRENGTH)
    used = {name for node in model.graph.node for name in node.input}
    for index, tensor in reversed(list(enumerate(model.graph.initializer))):
        if tensor.name not in used:
            del model.graph.initializer[index]
    # The exporter's record of shapes goes stale as the quantiser transposes weights.
    del model.graph.value_info[:]
    quantize_dynamic(model, path, op_types_to_quantize=["MatMul"], nodes_to_quantize=names, per_channel=True)


def _fold_transposes(graph: onnx.GraphProto) -> None:
    """The exporter leaves a weight that layers share behind a Transpose, where the quantiser would not find it."""
    weights = {tensor.name: tensor for tensor in graph.initializer}
    for index, node in reversed(list(enumerate(graph.node))):
        if node.op_type == "Transpose" and node.input[0] in weights:
            order = helper.get_node_attr_value(node, "perm")
            transposed = numpy_helper.to_array(weights[node.input[0]]).transpose(order)
            graph.initializer.append(numpy_helper.from_array(transposed, node.output[0]))
            del graph.node[index]


def _peaks(model: onnx.ModelProto, names: Sequence[str], sample: Sample) -> dict[str, np.ndarray]:
    """The largest magnitude in each channel of the named tensors."""
    outputs = model.graph.output
    count, known = len(outputs), {output.name for output in outputs}
    outputs.extend(onnx.ValueInfoProto(name=name) for name in names if name not in known)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = ERRORS_ONLY
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=CPU)
    del outputs[count:]
    values = session.run(names, {node.name: sample[node.name] for node in session.get_inputs()})
    return {name: np.abs(v).reshape(-1, v.shape[-1]).max(axis=0) for name, v in zip(names, values, strict=True)}


def _smooth(graph: onnx.GraphProto, products: Sequence[onnx.NodeProto], factors: np.ndarray) -> None:
    """Shrink some channels of the products' shared input, and grow their weights to match (Xiao et al., 2023).

    An input has one scale, and a few of an encoder's channels are so large that they would leave the rest few levels.
    """
    source = products[0].input[0]
    shrinking, smoothed = f"{source}_shrinking", f"{source}_smoothed"
    graph.initializer.append(numpy_helper.from_array(1 / factors, shrinking))
    place = next(index for index, node in enumerate(graph.node) if node.name == products[0].name)
    graph.node.insert(place, helper.make_node("Mul", [source, shrinking], [smoothed], smoothed))
    weights = {tensor.name: tensor for tensor in graph.initializer}
    for node in products:
        # A copy, since layers may share a weight.
        grown = numpy_helper.to_array(weights[node.input[1]]) * factors[:, None]
        graph.initializer.append(numpy_helper.from_array(grown, f"{node.name}_weight"))
        node.input[:] = smoothed, f"{node.name}_weight"
