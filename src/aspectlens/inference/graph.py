"""Runs the ONNX graphs, on the calling thread."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectlens.inference import heads
from aspectlens.inference.folder import ModelFolder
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
    session = onnxruntime.InferenceSession(onnx_model, options, ["CPUExecutionProvider"])
    session._model_bytes = None  # a second copy of the weights, kept only to change providers
    return session


class Outputs(NamedTuple):
    """One input's results, each with a row per piece.

    `scores` is by head. Only where topics were given does it have the topic graph's heads, and
    `likeness` a column for each topic.
    """

    scores: dict[str, Floats]
    links: Floats
    likeness: Floats = _NOTHING


class Graph:
    def __init__(self, folder: ModelFolder) -> None:
        self._session, self._heads = open_session(folder.graph), folder.heads
        if folder.topics:
            self._topic_session = open_session(folder.topics.graph)
            self._topic_heads = folder.topics.heads

    @cached_property
    def axes(self) -> Floats:
        """The topics that make `likeness` each piece's own vector."""
        return np.eye(self._topic_session.get_inputs()[0].shape[-1], dtype=np.float32)

    def run(self, inputs: Iterable[Ids], topics: Floats | None = None) -> dict[Ids, Outputs]:
        """The outputs for each distinct input. `topics` has a column for each topic's vector."""
        outputs: dict[Ids, Outputs] = {}
        names = ["scores", "links", *(heads.TOPIC_INPUTS if topics is not None else [])]
        for batch in unpadded_batches(inputs):
            scores, links, *states = self._session.run(names, {"ids": np.array(batch, np.int64)})
            by_head, results = self._heads.split(scores), [links]
            if states:
                feed = dict(zip(heads.TOPIC_INPUTS, states, strict=True), topics=topics)
                topic_scores, likeness = self._topic_session.run(["topic_scores", "fit"], feed)
                by_head |= self._topic_heads.split(topic_scores)
                results.append(likeness)
            for row, ids in enumerate(batch):
                own = {head: values[row] for head, values in by_head.items()}
                outputs[ids] = Outputs(own, *(result[row] for result in results))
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
