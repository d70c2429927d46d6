"""Runs the ONNX graphs, on the calling thread."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectlens.inference import heads
from aspectlens.inference.pieces import Ids

Floats = NDArray[np.float32]
_PIECES_PER_BATCH = 384
_NOTHING = np.zeros((0, 0), np.float32)


def open_session(onnx_model: bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # The one-pass graph is fused already, and the runtime's own fusions make it slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    return onnxruntime.InferenceSession(onnx_model, options, ["CPUExecutionProvider"])


class Outputs(NamedTuple):
    """Each has a row per piece. The last two are empty where no topics were given."""

    scores: Floats
    links: Floats
    topic_scores: Floats = _NOTHING
    fit: Floats = _NOTHING


class Graph:
    def __init__(self, onnx_model: bytes, topic_model: bytes | None = None) -> None:
        self._session = open_session(onnx_model)
        self._topic_session: Any = topic_model and open_session(topic_model)

    @cached_property
    def axes(self) -> Floats:
        """Given as the topics, these make `fit` each piece's own vector."""
        return np.eye(self._topic_session.get_inputs()[0].shape[-1], dtype=np.float32)

    def run(self, inputs: Iterable[Ids], topics: Floats | None = None) -> dict[Ids, Outputs]:
        """The outputs for each distinct input. `topics` has a column for each topic's vector."""
        outputs: dict[Ids, Outputs] = {}
        names = ["scores", "links", *(heads.TOPIC_INPUTS if topics is not None else [])]
        for batch in unpadded_batches(inputs):
            scores, links, *states = self._session.run(names, {"ids": np.array(batch, np.int64)})
            results = [scores, links]
            if states:
                feed = dict(zip(heads.TOPIC_INPUTS, states, strict=True), topics=topics)
                results += self._topic_session.run(["topic_scores", "fit"], feed)
            outputs.update(zip(batch, map(Outputs, *results), strict=True))
        return outputs


def unpadded_batches(inputs: Iterable[Ids]) -> Iterator[list[Ids]]:
    """Distinct inputs of one length: so each gets the result, to the bit, that it would alone."""
    by_length = defaultdict(list)
    for ids in dict.fromkeys(inputs):
        by_length[len(ids)].append(ids)
    for length, alike in by_length.items():
        size = _PIECES_PER_BATCH // length
        for start in range(0, len(alike), size):
            yield alike[start : start + size]
