"""The loss of each head on labels. A sentence trains only the heads that its data set labels."""

import torch
from torch import Tensor
from torch.nn import functional

from aspectlens.inference import heads
from aspectlens.training.batches import IGNORED, TAGGERS, Labels
from aspectlens.training.network import Scores

_SMOOTHING = 0.03


def head_losses(scores: Scores, labels: Labels) -> dict[str, Tensor]:
    """Weighted sums over the batch, so that a label counts the same in any batch."""
    by_head = scores.by_head
    taggers = [tagger for tagger in TAGGERS if tagger in by_head]
    tag_scores = torch.stack([by_head[tagger] for tagger in taggers], 2)
    of_targets = labels.targets @ by_head[heads.TARGET_POLARITY]
    of_evidence = labels.evidence @ by_head[heads.EVIDENCE_POLARITY]
    of_pairs = of_evidence[:, :, None] + of_targets[:, None, :]
    possible_pairs = labels.evidence.sum(-1)[:, :, None] * labels.targets.sum(-1)[:, None, :]
    links = labels.evidence @ scores.links @ labels.targets.mT
    implicit = by_head[heads.IMPLICIT][:, heads.WHOLE_SENTENCE, 0]
    losses = {
        "tags": 0.5 * _classes(tag_scores, labels.tags[..., : len(taggers)]),
        "target": _polarity(of_targets[:, 1:], labels.target_polarity[:, 1:]),
        "sentence": 0.3 * _polarity(of_targets[:, 0], labels.target_polarity[:, 0]),
        "pair": 0.5 * _polarity(of_pairs, labels.pair_polarity),
        "pairing": 0.4 * _binary(links, labels.pair_polarity.sum(-1), possible_pairs),
        "implicit": 0.3 * _binary(implicit, labels.implicit.clamp(0), labels.implicit != IGNORED),
    }
    if heads.KIND in by_head:
        losses["kind"] = 0.3 * _classes(by_head[heads.KIND], labels.word_kinds)
        losses["text"] = _somewhere(scores, labels.text_kinds)
    return losses


def within(tag_scores: Tensor) -> Tensor:
    """The probability that each position is in one of a tagger's spans."""
    return 1 - tag_scores.softmax(-1)[..., heads.OUTSIDE]


def _somewhere(scores: Scores, truth: Tensor) -> Tensor:
    """A text has a kind as surely as its three surest words do."""
    in_quote = within(scores.by_head[heads.QUOTE]) * scores.words
    by_word = in_quote[..., None] * scores.by_head[heads.KIND].softmax(-1)
    surest = by_word.topk(min(3, by_word.shape[1]), dim=1).values.mean(1)
    return _binary(surest.logit(1e-4), truth.clamp(0), truth != IGNORED)


def _classes(scores: Tensor, truth: Tensor) -> Tensor:
    return functional.cross_entropy(
        scores.flatten(0, -2), truth.flatten(), ignore_index=IGNORED, reduction="sum"
    )


def _polarity(scores: Tensor, shares: Tensor) -> Tensor:
    smoothed = shares * (1 - _SMOOTHING) + shares.mean(-1, keepdim=True) * _SMOOTHING
    return -(smoothed * scores.log_softmax(-1)).sum()


def _binary(scores: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        scores, truth, weight.float(), reduction="sum"
    )
