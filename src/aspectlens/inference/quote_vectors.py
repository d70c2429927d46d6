"""Vectors for quotes: those that say the same point the same way."""

from collections.abc import Sequence

import numpy as np

from aspectlens.inference.graph import Floats, open_session, unpadded_batches
from aspectlens.inference.pieces import Ids, PieceEncoder
from aspectlens.inference.topics.vectors import encode_phrase


class QuoteVectors:
    """The quote graph, ready to run. Threads may share it."""

    def __init__(self, graph: bytes, encoder: PieceEncoder) -> None:
        self._session, self._encoder = open_session(graph), encoder
        self._width: int = self._session.get_outputs()[0].shape[-1]

    def of(self, quotes: Sequence[str]) -> Floats:
        """A row of unit length for each quote. It does not depend on the other quotes."""
        inputs = [encode_phrase(quote, self._encoder).ids for quote in quotes]
        means: dict[Ids, Floats] = {}
        for batch in unpadded_batches(inputs):
            [meanings] = self._session.run(["meanings"], {"ids": np.array(batch, np.int64)})
            means.update(zip(batch, meanings.mean(1), strict=True))
        vectors = np.array([means[ids] for ids in inputs], np.float32).reshape(-1, self._width)
        units: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        return units
