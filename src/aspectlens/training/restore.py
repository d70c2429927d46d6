"""The one-pass network, read back from its exported graph so that training can go on from it."""

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from transformers import BertConfig, BertModel

from aspectlens.inference import heads
from aspectlens.training.network import LINK_REACH, OnePassNetwork, with_pooled_dropout

_WORDS = "encoder.embeddings.word_embeddings.weight"


def from_onnx(graph: bytes) -> OnePassNetwork:
    """Its weights stay rounded, and its dialects, which no graph holds, start again from zero."""
    model = onnx.load_from_string(graph)
    tensors = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    attentions = [node for node in model.graph.node if node.op_type == "MultiHeadAttention"]
    config = BertConfig(
        vocab_size=tensors[_WORDS].shape[0],
        hidden_size=tensors[_WORDS].shape[1],
        intermediate_size=len(tensors["encoder.encoder.layer.0.intermediate.dense.bias"]),
        num_hidden_layers=len(attentions),
        num_attention_heads=onnx.helper.get_node_attr_value(attentions[0], "num_heads"),
        max_position_embeddings=heads.MAX_PIECES,
        attention_probs_dropout_prob=0.0,
        attn_implementation="eager",
    )
    network = OnePassNetwork(BertModel(config, add_pooling_layer=False))
    weights = {name: torch.zeros_like(value) for name, value in network.state_dict().items()}
    for name in weights:
        if name != "dialects" and "token_type" not in name:
            weights[name] = torch.tensor(_parameter(name, tensors))
    network.load_state_dict(weights)
    return with_pooled_dropout(network)


def _parameter(name: str, tensors: dict[str, np.ndarray]) -> np.ndarray:
    module, _, kind = name.rpartition(".")
    if name == "distance_bias":
        middle = heads.MAX_PIECES // 2
        return tensors["link_bias"][middle, middle - LINK_REACH : middle + LINK_REACH + 1]
    if ".attention.self." in name and kind == "bias":
        attention, _, part = module.rpartition(".")
        return np.split(tensors[f"{attention}.bias"], 3)[("query", "key", "value").index(part)]
    value = tensors[name]
    if kind == "weight" and f"{module}.scale" in tensors:
        value = value * tensors[f"{module}.scale"]
    return value if "embeddings" in name else value.T
