"""The topic network's losses on labelled sentences, by word."""

from collections import defaultdict

import torch
from torch import Tensor
from torch.nn import functional

from aspectlens.inference import heads
from aspectlens.records import POLARITIES
from aspectlens.training.topics.batches import TopicBatch
from aspectlens.training.topics.network import TopicNetwork, TopicStates

_TARGET_GIVEN_SHARE = 0.6
_FAR_BELOW = -1e4


def detection_losses(
    batch: TopicBatch, fit: Tensor, mask: Tensor, alike: Tensor
) -> dict[str, Tensor]:
    """A sentence fits a topic as its best word does, and an opinion as its words do on average."""
    columns = {name: column for column, name in enumerate(batch.topics)}
    present = torch.zeros(len(fit), fit.shape[-1])
    opinions = defaultdict(list)
    for row, sentence in enumerate(batch.sentences):
        for label in sentence.labels:
            if label.topic in columns:
                present[row, columns[label.topic]] = 1
                if label.target or label.evidence:
                    opinions[row, label.target, label.evidence].append(columns[label.topic])
    known = (present > 0) | (present @ alike.float().cpu() == 0)
    known[:, : len(columns)] |= batch.complete
    weights, wanted = (
        torch.zeros(len(opinions), fit.shape[1]),
        torch.zeros(len(opinions), len(alike)),
    )
    for number, ((_, *spans), topics) in enumerate(opinions.items()):
        wanted[number, topics] = 1
        for span in filter(None, spans):
            weights[number, span.start : span.stop] += 1 / len(span)
    rows = [row for row, _, _ in opinions]
    present, known, weights, wanted = (t.to(fit.device) for t in (present, known, weights, wanted))
    of_opinions = (functional.normalize(weights, p=1)[..., None] * fit[rows]).sum(1)
    of_sentences = fit.masked_fill(~mask[..., None], _FAR_BELOW).amax(1)
    binary = functional.binary_cross_entropy_with_logits
    return {
        "sentence": binary(of_sentences, present, known.float(), reduction="sum"),
        "opinion": binary(of_opinions, wanted, known[rows].float(), reduction="sum"),
    }


def polarity_loss(
    batch: TopicBatch, fit: Tensor, states: TopicStates, mask: Tensor, network: TopicNetwork
) -> Tensor:
    columns = {name: column for column, name in enumerate(batch.topics)}
    labels = [
        (row, label)
        for row, sentence in enumerate(batch.sentences)
        for label in sentence.labels
        if label.topic in columns and label.polarity in POLARITIES
    ]
    rows = [row for row, _ in labels]
    topic_fit = fit[rows, :, [columns[label.topic] for _, label in labels]]
    attention = (topic_fit * network.focus).masked_fill(~mask[rows], _FAR_BELOW).softmax(-1)
    targets = torch.zeros(attention.shape)
    for number, (_, label) in enumerate(labels):
        if label.target and torch.rand(()) < _TARGET_GIVEN_SHARE:
            targets[number, label.target.start : label.target.stop] = 1 / len(label.target)
    polarity = (attention[..., None] * states.head(heads.TOPIC_POLARITY)[rows]).sum(1)
    of_targets = states.head(heads.TOPIC_TARGET_POLARITY)[rows]
    polarity += (targets.to(fit.device)[..., None] * of_targets).sum(1)
    polarity += 3 * network.neutral_style * batch.many_neutrals
    wanted = torch.tensor(
        [POLARITIES.index(label.polarity) for _, label in labels],
        dtype=torch.long,
        device=fit.device,
    )
    return functional.cross_entropy(polarity, wanted, reduction="sum", label_smoothing=0.03) / 2
