"""Runs the ONNX graph, on the calling thread."""

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aspectlens.inference.pieces import Ids

Floats = NDArray[np.float32]
_PIECES_PER_BATCH = 384


def open_session(onnx_model: bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # The one-pass graph is fused already, and the runtime's own fusions make it slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    return onnxruntime.InferenceSession(onnx_model, options, ["CPUExecutionProvider"])


class Graph:
    def __init__(self, onnx_model: bytes) -> None:
        self._session = open_session(onnx_model)

    def run(self, inputs: Iterable[Ids]) -> dict[Ids, tuple[Floats, Floats]]:
        """The scores and links of each distinct input.

        A batch holds inputs of one length. With no padding, each gets the same result, to the
        bit, as it would alone.
        """
        by_length = defaultdict(list)
        for ids in dict.fromkeys(inputs):
            by_length[len(ids)].append(ids)
        outputs: dict[Ids, tuple[Floats, Floats]] = {}
        for length, alike in by_length.items():
            size = _PIECES_PER_BATCH // length
            for start in range(0, len(alike), size):
                batch = alike[start : start + size]
                feed = {"ids": np.array(batch, np.int64)}
                scores, links = self._session.run(["scores", "links"], feed)
                outputs.update(zip(batch, zip(scores, links, strict=True), strict=True))
        return outputs
