"""The loss of each head against a teacher's scores, for sentences with or without labels."""

import torch
from torch import Tensor
from torch.nn import functional

from aspectlens.inference import heads
from aspectlens.training.batches import TAGGERS
from aspectlens.training.loss import within
from aspectlens.training.network import Scores

_TEMPERATURE = 1.5


def teacher_losses(student: Scores, teacher: Scores) -> dict[str, Tensor]:
    """Sums over the batch, for the heads that the teacher has.

    A word's score counts as far as the teacher would ever read it.
    """
    words = teacher.words.float()
    taggers = [tagger for tagger in TAGGERS if tagger in teacher.by_head]
    in_span = {tagger: within(teacher.by_head[tagger]) * words for tagger in taggers}
    sentence = functional.pad(words.amax(1, keepdim=True), (0, words.shape[1] - 1))
    targets = [in_span[tagger] for tagger in taggers if tagger not in (heads.EVIDENCE, heads.QUOTE)]
    as_target = torch.stack(targets).amax(0) + sentence

    def divergence(head: str, weights: Tensor) -> Tensor:
        ours, theirs = (
            scores.by_head[head].div(_TEMPERATURE).log_softmax(-1) for scores in (student, teacher)
        )
        return _TEMPERATURE**2 * ((theirs.exp() * (theirs - ours)).sum(-1) * weights).sum()

    # These scores are added to a target's, so their size matters and not only their order.
    gap = student.by_head[heads.EVIDENCE_POLARITY] - teacher.by_head[heads.EVIDENCE_POLARITY]
    pairs = in_span[heads.EVIDENCE][:, :, None] * (in_span[heads.JUDGED] + sentence)[:, None, :]
    implicit = [s.by_head[heads.IMPLICIT][..., 0] for s in (student, teacher)]
    losses = {
        "taught tags": 0.5 * torch.stack([divergence(t, words) for t in taggers]).sum(),
        "taught target": divergence(heads.TARGET_POLARITY, as_target + 0.05 * words),
        "taught evidence": 0.05 * (gap.var(-1) * (in_span[heads.EVIDENCE] + 0.02 * words)).sum(),
        "taught pairing": 0.2 * _binary(student.links, teacher.links, pairs),
        "taught implicit": 0.3 * _binary(implicit[0], implicit[1], sentence),
    }
    if heads.KIND in teacher.by_head:
        losses["taught kind"] = 0.3 * divergence(heads.KIND, in_span[heads.QUOTE] + 0.1 * words)
    return losses


def _binary(ours: Tensor, theirs: Tensor, weights: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        ours, theirs.sigmoid(), weights, reduction="sum"
    )
