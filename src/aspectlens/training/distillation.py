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
    """Sums over the batch, for the heads that the teacher has."""
    in_span, sentence, weights = _in_spans(teacher), _whole_sentence(teacher), _heeded(teacher)

    def divergence(head: str) -> Tensor:
        ours, theirs = (_softened(scores.by_head[head]) for scores in (student, teacher))
        return _TEMPERATURE**2 * ((theirs.exp() * (theirs - ours)).sum(-1) * weights[head]).sum()

    # These scores are added to a target's, so their size matters and not only their order.
    gap = student.by_head[heads.EVIDENCE_POLARITY] - teacher.by_head[heads.EVIDENCE_POLARITY]
    in_evidence = in_span[heads.EVIDENCE]
    pairs = in_evidence[:, :, None] * (in_span[heads.JUDGED] + sentence)[:, None, :]
    implicit = [s.by_head[heads.IMPLICIT][..., 0] for s in (student, teacher)]
    losses = {
        "taught tags": torch.stack([divergence(tagger) for tagger in in_span]).sum(),
        "taught target": divergence(heads.TARGET_POLARITY),
        "taught evidence": 0.05 * (gap.var(-1) * (in_evidence + 0.02 * teacher.words)).sum(),
        "taught pairing": 0.2 * _binary(student.links, teacher.links, pairs),
        "taught implicit": 0.3 * _binary(implicit[0], implicit[1], sentence),
    }
    if heads.KIND in weights:
        losses["taught kind"] = divergence(heads.KIND)
    return losses


def fisher_probe(scores: Scores) -> Tensor:
    """A random sum whose squared gradients are, on average, the curvature of the divergences."""
    with torch.no_grad():
        weights = _heeded(scores)
    terms = []
    for head, weight in weights.items():
        softened = _softened(scores.by_head[head])
        spread = (softened.detach().exp() * weight[..., None]).sqrt()
        terms.append((softened * spread * torch.randn_like(spread)).sum())
    return _TEMPERATURE * torch.stack(terms).sum()


def _heeded(teacher: Scores) -> dict[str, Tensor]:
    """For each head of classes, a word's weight: it counts as far as decoding would read it."""
    in_span, words = _in_spans(teacher), teacher.words.float()
    targets = [in_span[t] for t in in_span if t not in (heads.EVIDENCE, heads.QUOTE)]
    as_target = torch.stack(targets).amax(0) + _whole_sentence(teacher)
    weights = dict.fromkeys(in_span, 0.5 * words)
    weights[heads.TARGET_POLARITY] = as_target + 0.05 * words
    if heads.KIND in teacher.by_head:
        weights[heads.KIND] = 0.3 * (in_span[heads.QUOTE] + 0.1 * words)
    return weights


def _in_spans(scores: Scores) -> dict[str, Tensor]:
    return {t: within(scores.by_head[t]) * scores.words for t in TAGGERS if t in scores.by_head}


def _whole_sentence(scores: Scores) -> Tensor:
    words = scores.words.float()
    return functional.pad(words.amax(1, keepdim=True), (0, words.shape[1] - 1))


def _softened(scores: Tensor) -> Tensor:
    return scores.div(_TEMPERATURE).log_softmax(-1)


def _binary(ours: Tensor, theirs: Tensor, weights: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        ours, theirs.sigmoid(), weights, reduction="sum"
    )
