"""Examples as tensors, grouped by length so that little time goes to padding."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from aspectlens.inference import heads
from aspectlens.inference.pieces import Encoded, PieceEncoder
from aspectlens.training.examples import Example

IGNORED = -100
EncodedExample = tuple[Example, Encoded]

_POLARITY_SHARES = {
    "positive": (1, 0, 0),
    "neutral": (0, 1, 0),
    "negative": (0, 0, 1),
    "conflict": (0.5, 0, 0.5),
}


@dataclass
class Batch:
    """`targets` and `evidence` average each gold span's pieces. Target 0 is the whole sentence.

    A polarity is a share for each class, all zero where there is nothing to learn.
    """

    ids: Tensor  # sentence, piece
    mask: Tensor
    dialect: Tensor  # sentence, tagger
    tags: Tensor  # sentence, piece, tagger
    implicit: Tensor  # sentence
    targets: Tensor  # sentence, target, piece
    evidence: Tensor  # sentence, evidence, piece
    target_polarity: Tensor  # sentence, target, class
    pair_polarity: Tensor  # sentence, evidence, target, class


def group_by_length(
    examples: list[Example], encoder: PieceEncoder, pieces_per_batch: int, random: Random
) -> list[list[EncodedExample]]:
    encoded = [(example, encoder.encode(example.words)) for example in examples]
    encoded = [item for item in encoded if len(item[1].ids) <= heads.MAX_PIECES]
    random.shuffle(encoded)
    encoded.sort(key=lambda item: len(item[1].ids))
    groups = list(_fill(encoded, pieces_per_batch))
    random.shuffle(groups)
    return groups


def _fill(encoded: list[EncodedExample], pieces_per_batch: int) -> Iterator[list[EncodedExample]]:
    group: list[EncodedExample] = []
    for item in encoded:
        if group and (len(group) + 1) * len(item[1].ids) > pieces_per_batch:
            yield group
            group = []
        group.append(item)
    yield group


def to_batch(group: list[EncodedExample]) -> Batch:
    rows = [_arrays(example, encoded) for example, encoded in group]
    fields = {name: _stacked([row[name] for row in rows], name) for name in rows[0]}
    return Batch(**fields)


def _stacked(arrays: list[NDArray[np.generic]], name: str) -> Tensor:
    shape = [max(sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
    stack = np.full([len(arrays), *shape], IGNORED if name == "tags" else 0, arrays[0].dtype)
    for row, array in enumerate(arrays):
        stack[row, ...][tuple(slice(size) for size in array.shape)] = array
    return torch.from_numpy(stack)


def _arrays(example: Example, encoded: Encoded) -> dict[str, NDArray[np.generic]]:
    labels, supervision = example.labels, example.supervision
    targets = list(dict.fromkeys([range(0), *(label.target for label in labels)]))
    evidence = list(dict.fromkeys(label.evidence for label in labels if label.evidence))
    target_polarity = np.zeros((len(targets), 3), np.float32)
    pair_polarity = np.zeros((len(evidence), len(targets), 3), np.float32)
    for label in labels:
        shares = label.shares or _POLARITY_SHARES[label.polarity]
        target = targets.index(label.target)
        target_polarity[target] += shares
        if label.evidence:
            pair_polarity[evidence.index(label.evidence), target] += shares
    if not target_polarity[0].any():
        # With no implicit opinion of its own, the sentence stands for the sum of its targets.
        unjudged = _POLARITY_SHARES["neutral"] if supervision.judged else 0
        target_polarity[0] = target_polarity.sum(0) if labels else unjudged
    implicit = any(label.judged and not label.target for label in labels)
    return {
        "ids": np.array(encoded.ids),
        "mask": np.ones(len(encoded.ids), np.int64),
        "dialect": np.array(supervision.dialects),
        "tags": _tags(example, encoded),
        "implicit": np.array(implicit if supervision.judged else IGNORED, np.float32),
        "targets": _averaging(targets, encoded),
        "evidence": _averaging(evidence, encoded),
        "target_polarity": target_polarity / target_polarity.sum(-1, keepdims=True).clip(1),
        "pair_polarity": pair_polarity / pair_polarity.sum(-1, keepdims=True).clip(1),
    }


def _tags(example: Example, encoded: Encoded) -> NDArray[np.int64]:
    labels, supervision = example.labels, example.supervision
    taggers = [
        (supervision.judged, [label.target for label in labels if label.judged]),
        (supervision.mentions, [label.target for label in labels if label.mention]),
        (supervision.evidence, [label.evidence for label in labels]),
    ]
    tags = np.full((len(encoded.ids), len(taggers)), IGNORED)
    for column, (supervised, spans) in enumerate(taggers):
        if supervised:
            word_tags = np.full(len(example.words), heads.OUTSIDE)
            for span in sorted(filter(None, spans), key=len):
                word_tags[span.start : span.stop] = heads.INSIDE
                word_tags[span.start] = heads.BEGIN
            tags[encoded.first_pieces, column] = word_tags
    return tags


def _averaging(spans: list[range], encoded: Encoded) -> NDArray[np.float32]:
    weights = np.zeros((len(spans), len(encoded.ids)), np.float32)
    for row, span in enumerate(spans):
        pieces = encoded.first_pieces[span.start : span.stop] or [heads.WHOLE_SENTENCE]
        weights[row, pieces] = 1 / len(pieces)
    return weights
