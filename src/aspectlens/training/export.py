"""The trained network as an 8-bit ONNX graph.

The graph is written out, not traced, to control how it rounds:

- Activations get a scale for each piece. One scale for the whole batch, as in ONNX Runtime's
  dynamic quantisation, would make a sentence's result depend on its neighbours.
- Weights stay within 7 bits, so that x86 CPUs without VNNI cannot overflow their 16-bit sums.

It takes `ids` of sentences of one length, unpadded, and gives `scores` and `links`. Its `states`
are there for heads that are read outside the graph. Tensors keep PyTorch's parameter names.
"""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from aspectlens.inference import heads
from aspectlens.training.network import LINK_WIDTH, OnePassNetwork

_RUNTIME_OPERATORS = {"BiasGelu", "MatMulIntegerToFloat", "MultiHeadAttention"}
_WEIGHT_LEVELS = 63
_LEVELS = 127


class _Graph:
    """Collects nodes and tensors. Values are passed around by name, as ONNX does."""

    def __init__(self, network: OnePassNetwork) -> None:
        self.config = network.encoder.config
        self.parameters = {name: value.numpy() for name, value in network.state_dict().items()}
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: dict[str, TensorProto] = {}

    def node(self, operator: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        name = name or f"{operator}_{len(self.nodes)}"
        domain = "com.microsoft" if operator in _RUNTIME_OPERATORS else ""
        self.nodes.append(helper.make_node(operator, inputs, [name], domain=domain, **attributes))
        return name

    def tensor(self, name: str, value: NDArray[Any] | np.generic) -> str:
        self.tensors[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def parameter(self, name: str) -> str:
        return self.tensor(name, self.parameters[name])

    def integers(self, *values: int) -> str:
        return self.tensor(f"integers{values}", np.array(values, np.int64))


def to_onnx(network: OnePassNetwork) -> onnx.ModelProto:
    graph = _Graph(network)
    length = graph.node("Shape", "ids", start=1)
    states = _embeddings(graph, length)
    for layer in range(graph.config.num_hidden_layers):
        states = _encoder_layer(graph, states, f"encoder.encoder.layer.{layer}")
    graph.node("Identity", states, name="states")
    _float_linear(graph, states, "scores")
    _links(graph, states, length, network.link_bias(heads.MAX_PIECES).detach().numpy())

    shape: list[str | int] = ["sentence", "piece"]
    widths: dict[str, str | int] = {
        "scores": heads.SCORE_COLUMNS,
        "links": "piece",
        "states": graph.config.hidden_size,
    }
    inputs = [helper.make_tensor_value_info("ids", TensorProto.INT64, shape)]
    outputs = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [*shape, width])
        for name, width in widths.items()
    ]
    return helper.make_model(
        helper.make_graph(graph.nodes, "one-pass", inputs, outputs, list(graph.tensors.values())),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )


def _embeddings(graph: _Graph, length: str) -> str:
    prefix = "encoder.embeddings"
    table, scales = _round_rows(graph.parameters[f"{prefix}.word_embeddings.weight"], _LEVELS)
    rows = graph.node("Gather", graph.tensor(f"{prefix}.word_embeddings.weight", table), "ids")
    row_scales = graph.node(
        "Gather", graph.tensor(f"{prefix}.word_embeddings.scale", scales), "ids"
    )
    words = graph.node("Mul", graph.node("Cast", rows, to=TensorProto.FLOAT), row_scales)
    # There is one segment only, so its vector is folded into the positions'.
    positions = graph.parameters[f"{prefix}.position_embeddings.weight"][: heads.MAX_PIECES]
    positions = positions + graph.parameters[f"{prefix}.token_type_embeddings.weight"][0]
    all_positions = graph.tensor(f"{prefix}.position_embeddings.weight", positions)
    summed = graph.node("Add", words, graph.node("Slice", all_positions, graph.integers(0), length))
    return _normalize(graph, summed, prefix)


def _encoder_layer(graph: _Graph, states: str, prefix: str) -> str:
    projections = [f"{prefix}.attention.self.{part}" for part in ("query", "key", "value")]
    rounded = _round_activations(graph, states)
    biases = np.concatenate([graph.parameters[f"{name}.bias"] for name in projections])
    attended = graph.node(
        "MultiHeadAttention",
        *(_integer_product(graph, rounded, name) for name in projections),
        graph.tensor(f"{prefix}.attention.self.bias", biases),
        num_heads=graph.config.num_attention_heads,
    )
    states = _project_and_add(graph, attended, states, f"{prefix}.attention.output")
    widen = f"{prefix}.intermediate.dense"
    wide = _integer_product(graph, _round_activations(graph, states), widen)
    activated = graph.node("BiasGelu", wide, graph.parameter(f"{widen}.bias"))
    return _project_and_add(graph, activated, states, f"{prefix}.output")


def _project_and_add(graph: _Graph, values: str, residual: str, prefix: str) -> str:
    product = _integer_product(graph, _round_activations(graph, values), f"{prefix}.dense")
    projected = graph.node("Add", product, graph.parameter(f"{prefix}.dense.bias"))
    return _normalize(graph, graph.node("Add", projected, residual), prefix)


def _normalize(graph: _Graph, values: str, prefix: str) -> str:
    norm = [graph.parameter(f"{prefix}.LayerNorm.{part}") for part in ("weight", "bias")]
    return graph.node("LayerNormalization", values, *norm, epsilon=graph.config.layer_norm_eps)


def _round_activations(graph: _Graph, values: str) -> tuple[str, str]:
    """Bytes, and the largest magnitude in each piece's row, which byte 255 stands for."""
    peaks = graph.node("ReduceMax", graph.node("Abs", values), axes=[-1])
    step = graph.tensor("step", np.float32(1 / _LEVELS))
    zero = graph.tensor("zero", np.uint8(128))
    return graph.node("QuantizeLinear", graph.node("Div", values, peaks), step, zero), peaks


def _integer_product(graph: _Graph, rounded: tuple[str, str], name: str) -> str:
    """A linear layer without its bias, which the next operator adds."""
    weights, scales = _round_rows(graph.parameters[f"{name}.weight"], _WEIGHT_LEVELS)
    activations, peaks = rounded
    product = graph.node(
        "MatMulIntegerToFloat",
        activations,
        graph.tensor(f"{name}.weight", weights.T),
        "step",
        graph.tensor(f"{name}.scale", scales[:, 0]),
        "zero",
    )
    return graph.node("Mul", product, peaks)


def _round_rows(weights: NDArray[Any], levels: int) -> tuple[NDArray[Any], NDArray[Any]]:
    scales = np.abs(weights).max(-1, keepdims=True).clip(1e-12) / levels
    return np.round(weights / scales).astype(np.int8), scales


def _float_linear(graph: _Graph, states: str, name: str) -> str:
    weights = graph.tensor(f"{name}.weight", graph.parameters[f"{name}.weight"].T)
    product = graph.node("MatMul", states, weights)
    return graph.node("Add", product, graph.parameter(f"{name}.bias"), name=name)


def _links(graph: _Graph, states: str, length: str, bias: NDArray[Any]) -> None:
    keys = graph.node("Transpose", _float_linear(graph, states, "target_key"), perm=[0, 2, 1])
    affinity = graph.node("MatMul", _float_linear(graph, states, "evidence_query"), keys)
    scaled = graph.node("Mul", affinity, graph.tensor("link_scale", np.float32(LINK_WIDTH**-0.5)))
    corner = graph.node("Concat", length, length, axis=0)
    nearness = graph.node("Slice", graph.tensor("link_bias", bias), graph.integers(0, 0), corner)
    graph.node("Add", scaled, nearness, name="links")
