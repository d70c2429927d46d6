"""The trained networks as 8-bit ONNX graphs, which take sentences of one length, unpadded."""

from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper

from aspectlens.inference import heads
from aspectlens.training.coded_table import CodedTable
from aspectlens.training.graph_writer import (
    LEVELS,
    WEIGHT_LEVELS,
    GraphWriter,
    per_piece,
    round_rows,
)
from aspectlens.training.network import LINK_WIDTH, OnePassNetwork, early_layers
from aspectlens.training.quote_network import QuoteNetwork
from aspectlens.training.topics.network import TopicNetwork

_LINK_PARTS = ("evidence_query", "target_key")
_UNROUNDED = ("scores", *_LINK_PARTS)
_MOST_UNCODED_PIECES = 50_000
_IDS = helper.make_tensor_value_info("ids", TensorProto.INT64, ["sentence", "piece"])


def to_onnx(network: OnePassNetwork) -> onnx.ModelProto:
    """From `ids` to `scores` and `links`. Its `early_states` and `states` feed the topic graph."""
    graph = GraphWriter(network, network.encoder.config, [_IDS])
    length = graph.node("Shape", "ids", start=1)
    states = _placed(graph, _word_vectors(graph, "encoder.embeddings.word_embeddings"), length)
    for layer in range(graph.config.num_hidden_layers):
        if layer == early_layers(graph.config):
            graph.by_sentence(states, "early_states")
        states = graph.encoder_layer(states, f"encoder.encoder.layer.{layer}")
    graph.by_sentence(states, "states")
    graph.by_sentence(graph.float_linear(states, "scores"), "scores")
    _links(
        graph, states, length, network.link_bias(torch.arange(heads.MAX_PIECES)).detach().numpy()
    )
    widths = dict.fromkeys(heads.TOPIC_INPUTS, graph.config.hidden_size)
    return graph.model("one-pass", scores=network.heads.width, links="piece", **widths)


def topics_to_onnx(network: TopicNetwork) -> onnx.ModelProto:
    """The topic graph. Its `fit` is each piece's likeness to each column of `topics`."""
    width = network.config.hidden_size
    inputs = [per_piece(name, width) for name in heads.TOPIC_INPUTS]
    inputs.append(helper.make_tensor_value_info("topics", TensorProto.FLOAT, [width, "topic"]))
    graph = GraphWriter(network, network.config, inputs)
    early, last = map(graph.rows, heads.TOPIC_INPUTS)
    states = graph.node("Add", early, graph.integer_linear(last, "mix"))
    for layer in range(len(network.layers)):
        states = graph.encoder_layer(states, f"layers.{layer}")
    scores = graph.float_linear(graph.node("Concat", states, last, axis=-1), "topic_scores")
    graph.by_sentence(scores, "topic_scores")
    meanings = graph.integer_linear(states, "meaning")
    meanings = graph.node("Div", meanings, graph.node("ReduceL2", meanings, graph.integers(-1)))
    scale = graph.tensor("fit_scale", network.fit_scale.detach().numpy())
    likeness = graph.node("MatMul", graph.by_sentence(meanings), "topics")
    graph.node("Mul", likeness, scale, name="fit")
    return graph.model("topics", topic_scores=heads.TOPIC_HEADS.width, fit="topic")


def quotes_to_onnx(network: QuoteNetwork) -> onnx.ModelProto:
    """The quote graph. The mean of a quote's `meanings` is its vector."""
    graph = GraphWriter(network, network.encoder.config, [_IDS])
    words = graph.integer_linear(graph.rows(_word_vectors(graph, "words")), "widen")
    states = _placed(graph, graph.by_sentence(words), graph.node("Shape", "ids", start=1))
    for layer in range(graph.config.num_hidden_layers):
        states = graph.encoder_layer(states, f"encoder.encoder.layer.{layer}")
    graph.by_sentence(graph.integer_linear(states, "meaning"), "meanings")
    return graph.model("quotes", meanings=graph.config.hidden_size)


def dither(network: OnePassNetwork | TopicNetwork) -> None:
    """Adds noise to a network read from a graph, whose small changes rounding would take back.

    With up to half a step of noise, a weight is rounded up as often as its change calls for.
    """
    noise = torch.Generator().manual_seed(0)
    for name, module in network.named_modules():
        rounded = isinstance(module, torch.nn.Linear) and not name.endswith(_UNROUNDED)
        if rounded and isinstance(weight := module.weight, torch.Tensor) and weight.requires_grad:
            peaks = weight.data.abs().amax(-1, keepdim=True)
            shift = (torch.rand(weight.shape, generator=noise) - 0.5) * peaks / WEIGHT_LEVELS
            weight.data = (weight.data + shift * (weight.data.abs() < peaks)).clamp(-peaks, peaks)


def _word_vectors(graph: GraphWriter, name: str) -> str:
    if len(graph.parameters[f"{name}.weight"]) > _MOST_UNCODED_PIECES:
        return _coded_word_vectors(graph, graph.parameters[f"{name}.weight"])
    table, scales = round_rows(graph.parameters[f"{name}.weight"], LEVELS)
    rows = graph.node("Gather", graph.tensor(f"{name}.weight", table), "ids")
    row_scales = graph.node("Gather", graph.tensor(f"{name}.scale", scales), "ids")
    return graph.node("Mul", graph.node("Cast", rows, to=TensorProto.FLOAT), row_scales)


def _coded_word_vectors(graph: GraphWriter, vectors: NDArray[Any]) -> str:
    table = CodedTable.of(torch.from_numpy(vectors))._asdict()
    parts = {part: graph.tensor(f"words.{part}", value.numpy()) for part, value in table.items()}
    codes = graph.node("Cast", graph.node("Gather", parts["codes"], "ids"), to=TensorProto.INT64)
    triples = graph.node("Gather", parts["codebook"], codes)
    rows = graph.node("Reshape", triples, graph.integers(0, 0, vectors.shape[1]))
    rows = graph.node("Mul", rows, graph.node("Gather", parts["row_scales"], "ids"))
    return graph.node("Add", graph.node("Mul", rows, parts["column_scales"]), parts["column_means"])


def _placed(graph: GraphWriter, words: str, length: str) -> str:
    prefix = "encoder.embeddings"
    # There is one segment only, so its vector is folded into the positions'.
    positions = graph.parameters[f"{prefix}.position_embeddings.weight"][: heads.MAX_PIECES]
    positions = positions + graph.parameters[f"{prefix}.token_type_embeddings.weight"][0]
    all_positions = graph.tensor(f"{prefix}.position_embeddings.weight", positions)
    summed = graph.node("Add", words, graph.node("Slice", all_positions, graph.integers(0), length))
    return graph.normalize(graph.rows(summed), prefix)


def _links(graph: GraphWriter, states: str, length: str, bias: NDArray[Any]) -> None:
    queries, keys = (graph.by_sentence(graph.float_linear(states, name)) for name in _LINK_PARTS)
    affinity = graph.node("MatMul", queries, graph.node("Transpose", keys, perm=[0, 2, 1]))
    scaled = graph.node("Mul", affinity, graph.tensor("link_scale", np.float32(LINK_WIDTH**-0.5)))
    corner = graph.node("Concat", length, length, axis=0)
    nearness = graph.node("Slice", graph.tensor("link_bias", bias), graph.integers(0, 0), corner)
    graph.node("Add", scaled, nearness, name="links")
