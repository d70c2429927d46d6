"""The networks, read back from their exported graphs so that training can go on from them."""

from itertools import takewhile
from typing import Any

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from transformers import BertConfig, BertModel

from aspectlens.inference import heads
from aspectlens.training.coded_table import CodedTable
from aspectlens.training.network import LINK_REACH, OnePassNetwork
from aspectlens.training.topics.network import TopicNetwork

_WORDS = "encoder.embeddings.word_embeddings.weight"
# Each attention operator's attribute. Older graphs have the second, with its three biases in one.
_HEAD_COUNTS = {"Attention": "q_num_heads", "MultiHeadAttention": "num_heads"}


def from_onnx(graph: bytes, layout: heads.Layout) -> OnePassNetwork:
    """The one-pass network, with rounded weights. Its styles, which no graph holds, are zero."""
    tensors, encoder = _opened(graph, "encoder.encoder.layer")
    network = OnePassNetwork(encoder, layout)
    weights = {name: torch.zeros_like(value) for name, value in network.state_dict().items()}
    for name in weights:
        if name != "styles" and "token_type" not in name:
            weights[name] = torch.tensor(_parameter(name, tensors))
    network.load_state_dict(weights)
    return network


def topics_from_onnx(graph: bytes) -> TopicNetwork:
    """The topic network. The numbers that stand in the manifest have their first values again."""
    tensors, encoder = _opened(graph, "layers", hidden_dropout_prob=0.0)
    network = TopicNetwork(encoder, encoder.config.num_hidden_layers)
    weights = network.state_dict()
    weights |= {name: torch.tensor(_parameter(name, tensors)) for name in weights if "." in name}
    weights["scale"] = weights["scale"] * float(tensors["fit_scale"]) / network.fit_scale.detach()
    network.load_state_dict(weights)
    return network


def _opened(graph: bytes, layers: str, **options: Any) -> tuple[dict[str, np.ndarray], BertModel]:
    """The graph's tensors, and an encoder of its shape."""
    model = onnx.load_from_string(graph)
    tensors = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    if "words.codes" in tensors:
        parts = (torch.tensor(tensors[f"words.{part}"]) for part in CodedTable._fields)
        tensors[_WORDS] = CodedTable(*parts).decoded().numpy()
    attentions = [node for node in model.graph.node if node.op_type in _HEAD_COUNTS]
    count = onnx.helper.get_node_attr_value(attentions[0], _HEAD_COUNTS[attentions[0].op_type])
    width, attention_width = tensors[f"{layers}.0.attention.self.query.weight"].shape
    below = takewhile(lambda node: "early_states" not in node.output, model.graph.node)
    options["attn_implementation"] = "eager"
    options["early_layers"] = sum(node.op_type in _HEAD_COUNTS for node in below)
    config = BertConfig(
        vocab_size=len(tensors.get(_WORDS, [0])),
        hidden_size=width,
        intermediate_size=1,
        num_hidden_layers=len(attentions),
        num_attention_heads=count * width // attention_width,
        max_position_embeddings=heads.MAX_PIECES,
        attention_probs_dropout_prob=0.0,
        **options,
    )
    encoder = BertModel(config, add_pooling_layer=False)
    # A pruned encoder's layers each have widths of their own.
    for name, module in list(encoder.encoder.layer.named_modules()):
        if isinstance(module, torch.nn.Linear):
            shape = tensors[f"{layers}.{name}.weight"].shape
            encoder.encoder.layer.set_submodule(name, torch.nn.Linear(*shape))
    return tensors, encoder


def _parameter(name: str, tensors: dict[str, np.ndarray]) -> np.ndarray:
    module, _, kind = name.rpartition(".")
    if name == "distance_bias":
        middle = heads.MAX_PIECES // 2
        return tensors["link_bias"][middle, middle - LINK_REACH : middle + LINK_REACH + 1]
    if name not in tensors:
        attention, _, part = module.rpartition(".")
        return np.split(tensors[f"{attention}.bias"], 3)[("query", "key", "value").index(part)]
    value = tensors[name]
    if kind == "weight" and f"{module}.scale" in tensors:
        value = value * tensors[f"{module}.scale"]
    return value if "embeddings" in name else value.T
