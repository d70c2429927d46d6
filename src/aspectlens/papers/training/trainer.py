"""The one trainer of the papers' models. It stops early, and keeps the best epoch on dev."""

import copy
import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from aspectlens.papers.architectures.svm import Svm
from aspectlens.papers.training.examples import Examples
from aspectlens.papers.training.network import Network, Outputs
from aspectlens.papers.training.settings import Setting

MAX_EPOCHS = 200
# An epoch of a small set is too few steps to judge progress by.
_LEAST_PATIENCE_IN_STEPS = 150
_LEAST_LOSS_GAIN = 0.005
_THRESHOLDS = torch.arange(1, 20, dtype=torch.float64) / 20
_SCORING_BATCH = 64


class DevScore(NamedTuple):
    """A checkpoint's scores on dev, in percent. The last two are for a model that detects."""

    accuracy: float
    loss: float
    detection_f1: float | None = None
    threshold: float | None = None

    @property
    def criterion(self) -> float:
        """The score that checkpoints and settings are chosen by."""
        if self.detection_f1 is None:
            return self.accuracy
        return (self.accuracy + self.detection_f1) / 2


@dataclass
class Progress:
    epoch: int = 0
    last_gain: int = 0
    least_loss: float = math.inf
    best_epoch: int = 0
    best: DevScore = field(default=DevScore(-math.inf, math.inf))


class Trainer:
    def __init__(self, network: Network, setting: Setting, seed: int) -> None:
        self.network, self.setting, self.seed = network, setting, seed
        self.progress = Progress()
        self.best_network = _copy(network)
        self._averaged = _copy(network)
        self._optimizer = (torch.optim.Adam if setting.optimizer == "adam" else torch.optim.SGD)(
            network.parameters(), setting.rate, fused=True
        )

    def epochs(self, train: Examples, dev: Examples) -> Iterator[DevScore]:
        """Trains an epoch at a time, until neither the dev score nor the dev loss improves."""
        steps = math.ceil(len(train) / self.setting.batch_size)
        patience = max(self.setting.patience, _LEAST_PATIENCE_IN_STEPS // steps)
        last_epoch = 1 if isinstance(self.network, Svm) else MAX_EPOCHS
        while self.progress.epoch < min(self.progress.last_gain + patience, last_epoch):
            self.progress.epoch += 1
            yield self._validate(self.run_epoch(train), dev)

    def run_epoch(self, train: Examples) -> Network:
        """Trains for one epoch, and gives its checkpoint."""
        if isinstance(self.network, Svm):
            self.network.fit(train.inputs, train.label_counts)
            return self.network
        # Seeded by the epoch, a continued run draws what an unbroken one would.
        torch.manual_seed(self.seed * (MAX_EPOCHS + 1) + self.progress.epoch)
        self.network.train()
        weights, means = list(self.network.parameters()), list(self._averaged.parameters())
        for step, batch in enumerate(train.shuffled_batches(self.setting.batch_size), 1):
            # AARCNN's (11) has its penalty once for the whole set, so a batch bears its share.
            strength = self.setting.output_penalty * len(batch) / len(train)
            penalty = strength * self.network.output.weight.square().sum()
            torch.autograd.backward(loss(self.network(batch.inputs), batch) + penalty)
            self._optimizer.step()
            self._optimizer.zero_grad()
            with torch.no_grad():
                for mean, weight in zip(means, weights, strict=True):
                    mean.lerp_(weight, 1 / step)
        return self._averaged if self.setting.averaged else self.network

    def state(self) -> dict[str, Any]:
        return {
            "network": self.network.state_dict(),
            "best_network": self.best_network.state_dict(),
            "optimizer": self._optimizer.state_dict(),
            "progress": asdict(self.progress) | {"best": tuple(self.progress.best)},
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        self.best_network.load_state_dict(state["best_network"])
        self._optimizer.load_state_dict(state["optimizer"])
        self.progress = Progress(
            **state["progress"] | {"best": DevScore(*state["progress"]["best"])}
        )

    def _validate(self, checkpoint: Network, dev: Examples) -> DevScore:
        score, progress = dev_score(checkpoint, dev), self.progress
        if score.criterion > progress.best.criterion:
            progress.last_gain = progress.epoch
        if score.loss < progress.least_loss - _LEAST_LOSS_GAIN:
            progress.least_loss, progress.last_gain = score.loss, progress.epoch
        if (score.criterion, -score.loss) > (progress.best.criterion, -progress.best.loss):
            progress.best, progress.best_epoch = score, progress.epoch
            self.best_network.load_state_dict(checkpoint.state_dict())
        return score


def loss(outputs: Outputs, batch: Examples) -> Tensor:
    """Cross-entropy, summed as in LGAJM's (23) and AARCNN's (11), plus a term for detection."""
    total = -(batch.label_counts * outputs["polarity"].log_softmax(-1)).sum()
    if "detection" in outputs:
        total = total + functional.binary_cross_entropy_with_logits(
            outputs["detection"], batch.present, reduction="sum"
        )
    return total


@torch.no_grad()
def dev_score(network: Network, dev: Examples) -> DevScore:
    network.eval()
    answered = [(network(batch.inputs), batch) for batch in dev.batches(_SCORING_BATCH)]
    labels = max(float(dev.label_counts.sum()), 1)
    right = sum(
        float(batch.label_counts.gather(-1, outputs["polarity"].argmax(-1, keepdim=True)).sum())
        for outputs, batch in answered
    )
    score = DevScore(100 * right / labels, sum(float(loss(*pair)) for pair in answered) / labels)
    if not network.detects:
        return score
    shares = torch.cat([outputs["detection"] for outputs, _ in answered]).flatten().sigmoid()
    present = torch.cat([batch.present for _, batch in answered]).flatten()
    detected = shares >= _THRESHOLDS[:, None]
    f1 = 200 * (detected * present).sum(1) / (detected.sum(1) + present.sum()).clamp(min=1)
    # Of thresholds that tie, the one nearest to a half is the safest.
    best = int((f1 - 1e-3 * (_THRESHOLDS - 0.5).abs()).argmax())
    return score._replace(detection_f1=float(f1[best]), threshold=float(_THRESHOLDS[best]))


def _copy(network: Network) -> Network:
    """A copy that shares the table of vectors."""
    table = network.vectors.table
    return copy.deepcopy(network, {id(table): table})
