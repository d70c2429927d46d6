"""The loss of each head. A sentence trains only the heads that its data set labels."""

from torch import Tensor
from torch.nn import functional

from aspectlens.inference import heads
from aspectlens.training.batches import IGNORED, Batch

_SMOOTHING = 0.03


def head_losses(scores: Tensor, links: Tensor, batch: Batch) -> dict[str, Tensor]:
    """Weighted sums over the batch, so that a label counts the same in any batch."""
    tag_scores = scores[..., : heads.EVIDENCE_TAGS.stop].reshape(-1, 3)
    tags = functional.cross_entropy(
        tag_scores, batch.tags.flatten(), ignore_index=IGNORED, reduction="sum"
    )
    of_targets = batch.targets @ scores[..., heads.TARGET_POLARITY]
    of_evidence = batch.evidence @ scores[..., heads.EVIDENCE_POLARITY]
    of_pairs = of_evidence[:, :, None] + of_targets[:, None, :]
    possible_pairs = batch.evidence.sum(-1)[:, :, None] * batch.targets.sum(-1)[:, None, :]
    pairing = _binary(
        batch.evidence @ links @ batch.targets.mT, batch.pair_polarity.sum(-1), possible_pairs
    )
    implicit_scores = scores[:, heads.WHOLE_SENTENCE, heads.IMPLICIT]
    implicit = _binary(implicit_scores, batch.implicit.clamp(0), batch.implicit != IGNORED)
    return {
        "tags": 0.5 * tags,
        "target": _polarity(of_targets[:, 1:], batch.target_polarity[:, 1:]),
        "sentence": 0.3 * _polarity(of_targets[:, 0], batch.target_polarity[:, 0]),
        "pair": 0.5 * _polarity(of_pairs, batch.pair_polarity),
        "pairing": 0.4 * pairing,
        "implicit": 0.3 * implicit,
    }


def _polarity(scores: Tensor, shares: Tensor) -> Tensor:
    smoothed = shares * (1 - _SMOOTHING) + shares.mean(-1, keepdim=True) * _SMOOTHING
    return -(smoothed * scores.log_softmax(-1)).sum()


def _binary(scores: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        scores, truth, weight.float(), reduction="sum"
    )
