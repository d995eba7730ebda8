"""Make an exported network pool over many spans of its input in one pass."""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper


def pool_over_spans(path: Path) -> None:
    """Give the network in this file the input `spans`. No weight changes.

    The head's pooling is a softmax over time and then sums over time. Each sum becomes a product
    with `spans`, divided by the attention that falls inside each span.
    """
    model = onnx.load(path)
    graph = model.graph
    shape = ["spans", "steps"]
    graph.input.append(helper.make_tensor_value_info("spans", onnx.TensorProto.FLOAT, shape))
    graph.initializer.append(numpy_helper.from_array(np.array([0]), "first_axis"))
    graph.initializer.append(numpy_helper.from_array(np.array(1e-30, np.float32), "least_weight"))
    attention = [node.output[0] for node in graph.node if node.op_type == "Softmax"][-1]
    nodes = []
    for node in graph.node:
        result = node.output[0]
        if node.op_type == "ReduceSum":
            nodes += _summed(node.input[0])
            nodes.append(helper.make_node("Div", [f"{node.input[0]}/sums", "weights"], [result]))
        else:
            nodes.append(node)
        if result == attention:
            nodes += _summed(result)
            nodes.append(helper.make_node("Add", [f"{result}/sums", "least_weight"], ["weights"]))
    for output in graph.output:
        output.type.tensor_type.shape.dim[0].dim_param = "spans"
    graph.CopyFrom(
        helper.make_graph(nodes, graph.name, graph.input, graph.output, graph.initializer)
    )
    onnx.save(model, path)


def _summed(name: str) -> list[onnx.NodeProto]:
    return [
        helper.make_node("Squeeze", [name, "first_axis"], [f"{name}/steps"]),
        helper.make_node("MatMul", ["spans", f"{name}/steps"], [f"{name}/sums"]),
    ]
