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
    """Sums over the batch. A word's score counts as far as the teacher would ever read it."""
    words = teacher.words.float()
    in_span = {tagger: within(teacher.by_head[tagger]) * words for tagger in TAGGERS}
    sentence = functional.pad(torch.ones_like(words[:, :1]), (0, words.shape[1] - 1))
    targets = torch.stack([in_span[t] for t in (heads.JUDGED, heads.MENTION, heads.SUBJECT)])
    as_target = targets.amax(0) + sentence

    def divergence(head: str, weights: Tensor) -> Tensor:
        ours, theirs = (
            s.by_head[head].div(_TEMPERATURE).log_softmax(-1) for s in (student, teacher)
        )
        return _TEMPERATURE**2 * ((theirs.exp() * (theirs - ours)).sum(-1) * weights).sum()

    # These scores are added to a target's, so their size matters and not only their order.
    gap = student.by_head[heads.EVIDENCE_POLARITY] - teacher.by_head[heads.EVIDENCE_POLARITY]
    pairs = in_span[heads.EVIDENCE][:, :, None] * (in_span[heads.JUDGED] + sentence)[:, None, :]
    implicit = [s.by_head[heads.IMPLICIT][..., 0] for s in (student, teacher)]
    return {
        "taught tags": 0.5 * torch.stack([divergence(t, words) for t in TAGGERS]).sum(),
        "taught kind": 0.3 * divergence(heads.KIND, in_span[heads.QUOTE] + 0.1 * words),
        "taught target": divergence(heads.TARGET_POLARITY, as_target + 0.05 * words),
        "taught evidence": 0.05 * (gap.var(-1) * (in_span[heads.EVIDENCE] + 0.02 * words)).sum(),
        "taught pairing": 0.2 * _binary(student.links, teacher.links, pairs),
        "taught implicit": 0.3 * _binary(implicit[0], implicit[1], sentence),
    }


def _binary(ours: Tensor, theirs: Tensor, weights: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        ours, theirs.sigmoid(), weights, reduction="sum"
    )
