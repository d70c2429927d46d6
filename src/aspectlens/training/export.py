"""The trained networks as 8-bit ONNX graphs.

The graph is written out, not traced, to control how it rounds:

- Activations get a scale for each piece. One scale for the whole batch, as in ONNX Runtime's
  dynamic quantisation, would make a sentence's result depend on its neighbours.
- Weights stay within 7 bits, so that x86 CPUs without VNNI cannot overflow their 16-bit sums.

It takes `ids` of sentences of one length, unpadded, and gives `scores` and `links`. Its
`early_states` and `states` feed the topic graph. Tensors keep PyTorch's parameter names.
"""

from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper
from transformers import BertConfig

from aspectlens.inference import heads
from aspectlens.training.coded_table import CodedTable
from aspectlens.training.network import LINK_WIDTH, OnePassNetwork, early_layers
from aspectlens.training.quote_network import QuoteNetwork
from aspectlens.training.topics.network import TopicNetwork

_RUNTIME_OPERATORS = {"BiasGelu", "MatMulIntegerToFloat", "MultiHeadAttention"}
_UNROUNDED = ("scores", "evidence_query", "target_key")
_WEIGHT_LEVELS = 63
_LEVELS = 127
_MOST_UNCODED_PIECES = 50_000
_IDS = helper.make_tensor_value_info("ids", TensorProto.INT64, ["sentence", "piece"])


class _Graph:
    """Collects nodes and tensors. Values are passed around by name, as ONNX does."""

    def __init__(self, network: torch.nn.Module, config: BertConfig) -> None:
        self.config = config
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

    def model(
        self, name: str, inputs: list[ValueInfoProto], **widths: str | int
    ) -> onnx.ModelProto:
        """Each of the `widths` names an output."""
        outputs = [_per_piece(output, width) for output, width in widths.items()]
        return helper.make_model(
            helper.make_graph(self.nodes, name, inputs, outputs, list(self.tensors.values())),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
            ir_version=8,
        )


def to_onnx(network: OnePassNetwork) -> onnx.ModelProto:
    graph = _Graph(network, network.encoder.config)
    layers, width = graph.config.num_hidden_layers, graph.config.hidden_size
    length = graph.node("Shape", "ids", start=1)
    states = _placed(graph, _word_vectors(graph, "encoder.embeddings.word_embeddings"), length)
    for layer in range(layers):
        if layer == early_layers(graph.config):
            graph.node("Identity", states, name="early_states")
        states = _encoder_layer(graph, states, f"encoder.encoder.layer.{layer}")
    graph.node("Identity", states, name="states")
    _float_linear(graph, states, "scores")
    _links(
        graph, states, length, network.link_bias(torch.arange(heads.MAX_PIECES)).detach().numpy()
    )
    widths = dict.fromkeys(heads.TOPIC_INPUTS, width)
    return graph.model("one-pass", [_IDS], scores=network.heads.width, links="piece", **widths)


def topics_to_onnx(network: TopicNetwork) -> onnx.ModelProto:
    """The topic graph. Its `fit` is each piece's likeness to each column of `topics`."""
    graph = _Graph(network, network.config)
    states = graph.node("Add", "early_states", _integer_linear(graph, "states", "mix"))
    for layer in range(len(network.layers)):
        states = _encoder_layer(graph, states, f"layers.{layer}")
    _float_linear(graph, graph.node("Concat", states, "states", axis=-1), "topic_scores")
    meanings = graph.node("LpNormalization", _integer_linear(graph, states, "meaning"), axis=-1)
    scale = graph.tensor("fit_scale", network.fit_scale.detach().numpy())
    graph.node("Mul", graph.node("MatMul", meanings, "topics"), scale, name="fit")
    width = graph.config.hidden_size
    inputs = [_per_piece(name, width) for name in heads.TOPIC_INPUTS]
    inputs.append(helper.make_tensor_value_info("topics", TensorProto.FLOAT, [width, "topic"]))
    return graph.model("topics", inputs, topic_scores=heads.TOPIC_HEADS.width, fit="topic")


def quotes_to_onnx(network: QuoteNetwork) -> onnx.ModelProto:
    """The quote graph. The mean of a quote's `meanings` is its vector."""
    graph = _Graph(network, network.encoder.config)
    words = _integer_linear(graph, _word_vectors(graph, "words"), "widen")
    states = _placed(graph, words, graph.node("Shape", "ids", start=1))
    for layer in range(graph.config.num_hidden_layers):
        states = _encoder_layer(graph, states, f"encoder.encoder.layer.{layer}")
    graph.node("Identity", _integer_linear(graph, states, "meaning"), name="meanings")
    return graph.model("quotes", [_IDS], meanings=graph.config.hidden_size)


def dither(network: OnePassNetwork | TopicNetwork) -> None:
    """Adds noise to a network read from a graph, whose small changes rounding would take back.

    With up to half a step of noise, a weight is rounded up as often as its change calls for.
    """
    noise = torch.Generator().manual_seed(0)
    for name, module in network.named_modules():
        rounded = isinstance(module, torch.nn.Linear) and not name.endswith(_UNROUNDED)
        if rounded and isinstance(weight := module.weight, torch.Tensor) and weight.requires_grad:
            peaks = weight.data.abs().amax(-1, keepdim=True)
            shift = (torch.rand(weight.shape, generator=noise) - 0.5) * peaks / _WEIGHT_LEVELS
            weight.data = (weight.data + shift * (weight.data.abs() < peaks)).clamp(-peaks, peaks)


def _per_piece(name: str, width: str | int) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["sentence", "piece", width])


def _word_vectors(graph: _Graph, name: str) -> str:
    if len(graph.parameters[f"{name}.weight"]) > _MOST_UNCODED_PIECES:
        return _coded_word_vectors(graph, graph.parameters[f"{name}.weight"])
    table, scales = _round_rows(graph.parameters[f"{name}.weight"], _LEVELS)
    rows = graph.node("Gather", graph.tensor(f"{name}.weight", table), "ids")
    row_scales = graph.node("Gather", graph.tensor(f"{name}.scale", scales), "ids")
    return graph.node("Mul", graph.node("Cast", rows, to=TensorProto.FLOAT), row_scales)


def _coded_word_vectors(graph: _Graph, vectors: NDArray[Any]) -> str:
    table = CodedTable.of(torch.from_numpy(vectors))._asdict()
    parts = {part: graph.tensor(f"words.{part}", value.numpy()) for part, value in table.items()}
    codes = graph.node("Cast", graph.node("Gather", parts["codes"], "ids"), to=TensorProto.INT64)
    triples = graph.node("Gather", parts["codebook"], codes)
    rows = graph.node("Reshape", triples, graph.integers(0, 0, vectors.shape[1]))
    rows = graph.node("Mul", rows, graph.node("Gather", parts["row_scales"], "ids"))
    return graph.node("Add", graph.node("Mul", rows, parts["column_scales"]), parts["column_means"])


def _placed(graph: _Graph, words: str, length: str) -> str:
    prefix = "encoder.embeddings"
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
        num_heads=len(biases) // 3 * graph.config.num_attention_heads // graph.config.hidden_size,
    )
    states = _project_and_add(graph, attended, states, f"{prefix}.attention.output")
    widen = f"{prefix}.intermediate.dense"
    wide = _integer_product(graph, _round_activations(graph, states), widen)
    activated = graph.node("BiasGelu", wide, graph.parameter(f"{widen}.bias"))
    return _project_and_add(graph, activated, states, f"{prefix}.output")


def _project_and_add(graph: _Graph, values: str, residual: str, prefix: str) -> str:
    projected = _integer_linear(graph, values, f"{prefix}.dense")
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


def _integer_linear(graph: _Graph, values: str, name: str) -> str:
    product = _integer_product(graph, _round_activations(graph, values), name)
    return graph.node("Add", product, graph.parameter(f"{name}.bias"))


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
