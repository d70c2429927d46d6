"""A trained network as an ONNX graph for one query, so that using it needs no PyTorch."""

import io
import warnings

import torch
from torch import Tensor, nn

from aspectlens.papers.training.network import Inputs, Network

_FREE_AXES = {
    "words": {1: "word"},
    "target": {1: "word"},
    "clause": {1: "word"},
    "aspect": {1: "aspect_word"},
    "entities": {0: "topic", 1: "entity_word"},
    "attributes": {0: "topic", 1: "attribute_word"},
}


class _Positional(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.network(Inputs(*inputs)).values())


def to_onnx(network: Network) -> bytes:
    sample = Inputs(
        words=torch.tensor([[1, 2, 3, 4, 5]]),
        target=torch.tensor([[0, 1, 1, 0, 0]]),
        clause=torch.tensor([[0, 0, 0, 1, 1]]),
        aspect=torch.tensor([[2, 3]]),
        entities=torch.tensor([[1, 2], [3, 0], [4, 0]]),
        attributes=torch.tensor([[1, 2], [3, 0], [4, 0]]),
    )
    graph = io.BytesIO()
    # The tracing exporter is deprecated, but keeps a recurrent layer's length free, in a moment.
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _Positional(network).eval(),
            tuple(sample),
            graph,  # type: ignore[arg-type]
            input_names=list(Inputs._fields),
            output_names=list(network(sample)),
            dynamic_axes=_FREE_AXES,
            opset_version=17,
            dynamo=False,
        )
    return graph.getvalue()
