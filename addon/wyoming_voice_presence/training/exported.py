"""Write the network for ONNX Runtime, and read it back to go on training."""

import tempfile
import warnings
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from onnxruntime.quantization import quantize_dynamic

from ..classify.network import FRAME_MULTIPLE
from ..errors import VoicePresenceError
from ..speech.features import MEL_BANDS
from .network import VoiceNetwork

OUTPUTS = ["logits", "voice_print"]


def export(network: VoiceNetwork, output: Path) -> None:
    """Write the network with 8-bit weights."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        floats = Path(folder, "floats.onnx")
        torch.onnx.export(
            network.cpu().eval(),
            (torch.zeros(1, 50 * FRAME_MULTIPLE, MEL_BANDS), torch.ones(2, 50)),
            floats,
            input_names=["log_mel", "spans"],
            output_names=OUTPUTS,
            dynamic_axes={
                "log_mel": {1: "frames"},
                "spans": {0: "spans", 1: "steps"},
                **{name: {0: "spans"} for name in OUTPUTS},
            },
            opset_version=20,
            dynamo=False,
        )
        # With the full range, processors without VNNI overflow and give other results.
        quantize_dynamic(
            floats, output, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
        )


def load_exported(path: Path) -> VoiceNetwork:
    """Return the network that `export` wrote, with the rounding of its weights."""
    try:
        graph = onnx.load(path).graph
        stored = {
            each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer
        }
        for node in graph.node:
            if node.op_type == "MatMulInteger":
                name = node.input[1]
                scale = stored[name.removesuffix("quantized") + "scale"]
                stored[f"{_layer(node.name)}.weight"] = (stored[name] * scale).T
        network = VoiceNetwork()
        state = network.state_dict()
        network.load_state_dict(
            {name: own if "num_batches" in name else stored[name] for name, own in state.items()}
        )
    except Exception as error:  # Protobuf's errors have no narrower base.
        raise VoicePresenceError(f"{path} is not a network that `train` wrote: {error}") from error
    return network


def _layer(node_name: str) -> str:
    """Return `head.join.0` for `/head/join/join.0/MatMul_quant`."""
    *outer, parent, own, _ = node_name.strip("/").split("/")
    return ".".join([*outer, own] if own.startswith(f"{parent}.") else [*outer, parent, own])
