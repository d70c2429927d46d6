"""A network as it was trained, in PyTorch, and decoded as the bundled model is."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext

import numpy as np
import torch

from aspectlens.inference.decoding import Decoder
from aspectlens.inference.folder import Thresholds
from aspectlens.inference.graph import Outputs, unpadded_batches
from aspectlens.inference.model import Model
from aspectlens.inference.pieces import Ids, PieceEncoder
from aspectlens.training.network import OnePassNetwork

Precision = Callable[[], AbstractContextManager]
_UNTUNED = Decoder(Thresholds(), temperature=1)


class Unrounded(Model):
    def __init__(
        self,
        network: OnePassNetwork,
        encoder: PieceEncoder,
        decoder: Decoder = _UNTUNED,
        precision: Precision = nullcontext,
    ) -> None:
        super().__init__("unrounded", _TorchGraph(network.eval(), precision), encoder, decoder)


class _TorchGraph:
    def __init__(self, network: OnePassNetwork, precision: Precision) -> None:
        self._network, self._precision = network, precision

    def run(self, inputs: Iterable[Ids], topics: None = None) -> dict[Ids, Outputs]:
        outputs = {}
        # Outside inference mode, and in one block, autocast converts each weight only once.
        with torch.no_grad(), self._precision():
            for batch in unpadded_batches(inputs):
                ids = torch.tensor(batch)
                results = self._network(ids, torch.ones_like(ids), ids.new_zeros(len(ids), 3))
                outputs.update(zip(batch, map(Outputs, *map(np.asarray, results)), strict=True))
        return outputs
