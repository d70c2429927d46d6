"""Examples as tensors. Labels are by word, so networks with different tokenizers can share them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from aspectlens.inference import heads
from aspectlens.inference.pieces import Encoded
from aspectlens.training.examples import Example

IGNORED = -100
TAGGERS = (heads.JUDGED, heads.MENTION, heads.EVIDENCE, heads.QUOTE, heads.SUBJECT)
Arrays = dict[str, NDArray[Any]]

_POLARITY_SHARES = {
    "positive": (1, 0, 0),
    "neutral": (0, 1, 0),
    "negative": (0, 0, 1),
    "conflict": (0.5, 0, 0.5),
}
_PADDED_AS_IGNORED = ("tags", "word_kinds")


class Inputs(NamedTuple):
    """The encoder's input. A *position* is the sentence as a whole (0), or a word after that."""

    ids: Tensor  # sentence, piece
    mask: Tensor
    pieces: Tensor  # sentence, position: where each one's state is read

    @classmethod
    def of(cls, arrays: Arrays, device: torch.device | str = "cpu") -> Self:
        return cls(**_tensors(arrays, device))


@dataclass
class Labels:
    """A batch's labels. `targets` and `evidence` average each gold span's positions.

    Target 0 is the whole sentence. A polarity is a share for each class, all zero where there is
    nothing to learn.
    """

    styles: Tensor  # sentence, tagger that has styles
    tags: Tensor  # sentence, position, tagger
    word_kinds: Tensor  # sentence, position
    text_kinds: Tensor  # sentence, kind
    implicit: Tensor  # sentence
    targets: Tensor  # sentence, target, position
    evidence: Tensor  # sentence, evidence, position
    target_polarity: Tensor  # sentence, target, class
    pair_polarity: Tensor  # sentence, evidence, target, class

    @classmethod
    def of(cls, arrays: Arrays, device: torch.device | str = "cpu") -> Self:
        return cls(**_tensors(arrays, device))


def input_arrays(encoded: Sequence[Encoded]) -> Arrays:
    rows = [
        {
            "ids": np.array(ids),
            "mask": np.ones(len(ids), np.int64),
            "pieces": np.array([heads.WHOLE_SENTENCE, *first_pieces]),
        }
        for ids, first_pieces in encoded
    ]
    return _stacked(rows)


def label_arrays(examples: Sequence[Example]) -> Arrays:
    return _stacked([_arrays(example) for example in examples])


def _tensors(arrays: Arrays, device: torch.device | str) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


def _stacked(rows: Sequence[Arrays]) -> Arrays:
    stacks = {}
    for name, first in rows[0].items():
        arrays = [row[name] for row in rows]
        shape = [max(sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
        padding = IGNORED if name in _PADDED_AS_IGNORED else 0
        stacks[name] = np.full([len(rows), *shape], padding, first.dtype)
        for row, array in enumerate(arrays):
            stacks[name][row, ...][tuple(slice(size) for size in array.shape)] = array
    return stacks


def _arrays(example: Example) -> Arrays:
    labels, supervision = example.labels, example.supervision
    targets = list(dict.fromkeys([range(0), *(label.target for label in labels)]))
    evidence = list(dict.fromkeys(label.evidence for label in labels if label.evidence))
    target_polarity = np.zeros((len(targets), 3), np.float32)
    pair_polarity = np.zeros((len(evidence), len(targets), 3), np.float32)
    for label in labels:
        shares, target = _POLARITY_SHARES[label.polarity], targets.index(label.target)
        target_polarity[target] += shares
        if label.evidence:
            pair_polarity[evidence.index(label.evidence), target] += shares
    if not target_polarity[0].any():
        # With no implicit opinion of its own, the sentence stands for the sum of its targets.
        unjudged = _POLARITY_SHARES["neutral"] if supervision.judged else 0
        target_polarity[0] = target_polarity.sum(0) if labels else unjudged
    implicit = any(label.judged and not label.target for label in labels)
    word_kinds = np.full(1 + len(example.words), IGNORED)
    for kind, quote, _ in example.points:
        if kind in heads.KINDS:
            word_kinds[1:][quote.start : quote.stop] = heads.KINDS.index(kind)
    text_kinds = dict(example.kinds)
    return {
        "styles": np.array(supervision.styles),
        "tags": _tags(example),
        "word_kinds": word_kinds,
        "text_kinds": np.array([text_kinds.get(kind, IGNORED) for kind in heads.KINDS], np.float32),
        "implicit": np.array(implicit if supervision.judged else IGNORED, np.float32),
        "targets": _averaging(targets, len(example.words)),
        "evidence": _averaging(evidence, len(example.words)),
        "target_polarity": target_polarity / np.maximum(target_polarity.sum(-1, keepdims=True), 1),
        "pair_polarity": pair_polarity / np.maximum(pair_polarity.sum(-1, keepdims=True), 1),
    }


def _tags(example: Example) -> NDArray[np.int64]:
    labels, points, supervision = example.labels, example.points, example.supervision
    taggers = [
        (supervision.judged, [label.target for label in labels if label.judged]),
        (supervision.mentions, [label.target for label in labels if label.mention]),
        (supervision.evidence, [label.evidence for label in labels]),
        (supervision.points, [point.quote for point in points]),
        (supervision.points, [subject for point in points for subject in point.subjects]),
    ]
    tags = np.full((1 + len(example.words), len(TAGGERS)), IGNORED)
    for word_tags, (supervised, spans) in zip(tags[1:].T, taggers, strict=True):
        if supervised:
            word_tags[:] = heads.OUTSIDE
            for span in sorted(filter(None, spans), key=len):
                word_tags[span.start : span.stop] = heads.INSIDE
                word_tags[span.start] = heads.BEGIN
    return tags


def _averaging(spans: list[range], words: int) -> NDArray[np.float32]:
    weights = np.zeros((len(spans), 1 + words), np.float32)
    for row, span in enumerate(spans):
        if span:
            weights[row, 1 + span.start : 1 + span.stop] = 1 / len(span)
        else:
            weights[row, heads.WHOLE_SENTENCE] = 1
    return weights
