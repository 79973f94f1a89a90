"""From a torch network to an ONNX graph with int8 weights."""

import copy
import io
import warnings
from typing import Any

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from stage_lab.predictors.neural.networks import Network
from stage_lab.predictors.neural.onnx_runtime import OnnxNetwork
from stage_lab.predictors.neural.subwords import Arrays
from stage_lab.predictors.neural.training import to_tensors

ZERO_POINT = 128
# x86 processors without VNNI add two products in 16 bits, which larger weights would overflow.
MAX_WEIGHT = 64
MIN_COMPRESSED_SIZE = 4096


class _IntegerProduct(torch.autograd.Function):
    """Rounds its input to 8 bits and multiplies it by int8 weights."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, weights: Tensor) -> Tensor:
        return values.round() @ weights.float()

    @staticmethod
    def symbolic(graph: Any, values: Any, weights: Any) -> Any:
        one = graph.op("Constant", value_t=torch.tensor(1.0))
        zero = graph.op("Constant", value_t=torch.tensor(ZERO_POINT, dtype=torch.uint8))
        rounded = graph.op("QuantizeLinear", values, one, zero)
        product = graph.op("MatMulInteger", rounded, weights, zero)
        return graph.op("Cast", product, to_i=torch.onnx.TensorProtoDataType.FLOAT)


class _Int8Linear(nn.Module):
    """A linear layer that scales each sub-word's vector by itself.

    ONNX Runtime's own quantiser takes one scale for the whole batch, which makes a prediction
    depend on its neighbours and loses more precision.

    A few dimensions of a BERT vector are huge and would leave the others no bits. So the square
    root of each dimension's peak moves from the input into the weights.
    """

    def __init__(self, layer: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        damping = peaks.clamp(min=1).rsqrt()
        weights = (layer.weight.detach() / damping).T.contiguous()
        scales = weights.abs().amax(0).clamp(min=1e-8) / MAX_WEIGHT
        self.register_buffer("damping", damping)
        self.register_buffer("scales", scales)
        # Named as in a linear layer, since T5 looks at its type.
        self.register_buffer("weight", (weights / scales).round().to(torch.int8))
        self.bias = layer.bias

    def forward(self, values: Tensor) -> Tensor:
        values = values * self.damping
        scale = values.abs().amax(-1, keepdim=True).clamp(min=1e-8) / 127
        product = _IntegerProduct.apply(values / scale, self.weight) * self.scales * scale
        return product if self.bias is None else product + self.bias


class _Positional(nn.Module):
    """The exporter passes tensors by position."""

    def __init__(self, network: Network, names: list[str]) -> None:
        super().__init__()
        self.network, self.names = network, names

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.network(dict(zip(self.names, tensors, strict=True))).values())


def export_int8(network: Network, example: Arrays) -> OnnxNetwork:
    """Trace the network on an example batch, which must hold padding. The heads stay float."""
    network = copy.deepcopy(network).cpu().eval()
    network.encoder.set_attn_implementation("eager")
    inputs = to_tensors(example, "cpu")
    peaks: dict[nn.Module, Tensor] = {}

    def note_peaks(layer: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        peaks[layer] = arguments[0].detach().abs().flatten(0, -2).amax(0)

    for layer in network.encoder.modules():
        if isinstance(layer, nn.Linear):
            layer.register_forward_pre_hook(note_peaks)
    network(inputs)
    for parent in list(network.encoder.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear) and child in peaks:
                setattr(parent, name, _Int8Linear(child, peaks[child]))
    return OnnxNetwork(trace(network, example))


def with_int8_weights(graph: bytes) -> bytes:
    """Store each large matrix as int8 with a scale per row. It is expanded on loading.

    ONNX Runtime's int8 LSTM would scale by the whole batch, so the arithmetic stays float.
    """
    model = onnx.load_from_string(graph)
    for tensor in list(model.graph.initializer):
        weights, name = numpy_helper.to_array(tensor), tensor.name
        if weights.ndim < 2 or weights.size < MIN_COMPRESSED_SIZE:
            continue
        scales = abs(weights).max(-1, keepdims=True).clip(min=1e-8) / 127
        rounded = (weights / scales).round().astype("int8")
        tensor.CopyFrom(numpy_helper.from_array(rounded, f"{name}.int8"))
        model.graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
        expansion = [
            onnx.helper.make_node(
                "Cast", [f"{name}.int8"], [f"{name}.float"], to=onnx.TensorProto.FLOAT
            ),
            onnx.helper.make_node("Mul", [f"{name}.float", f"{name}.scales"], [name]),
        ]
        for position, node in enumerate(expansion):
            model.graph.node.insert(position, node)
    return bytes(model.SerializeToString())


def trace(network: Network, example: Arrays) -> bytes:
    inputs = to_tensors(example, "cpu")
    outputs = list(network.eval()(inputs))
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _Positional(network, list(inputs)).eval(),
            tuple(inputs.values()),
            graph,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=_dynamic_axes(example),
            opset_version=20,
            dynamo=False,
        )
    return graph.getvalue()


def _dynamic_axes(example: Arrays) -> dict[str, dict[int, str]]:
    return {
        name: {0: "batch", 1: "subwords" if name in {"input_ids", "attention_mask"} else name}
        for name in example
    }
