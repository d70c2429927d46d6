"""Prunes a finished model's encoder, and lets it imitate the whole one."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple, Self

from aspectlens.inference.evaluation import evaluate, takes_mention_style
from aspectlens.inference.folder import ModelFolder
from aspectlens.inference.model import Model
from aspectlens.labels.formats import LabelledFile
from aspectlens.training.export import to_onnx
from aspectlens.training.network import OnePassNetwork
from aspectlens.training.restore import from_onnx
from recipes.config import Config
from recipes.sampling import Stream
from recipes.shrinking.imitation import Imitation
from recipes.shrinking.pruning import product_weights, prune

PROBES = 50
_KEPT_SHARE = 0.85  # docs/accuracy.md has the curve
# A dev file has so few neutral labels that one of them moves its macro F1 by up to 30 points.
_LEFT_OUT = ("calibration_error", "polarity_macro_f1")
_MOST_MEAN_LOSS, _MOST_WORST_LOSS = 0.7, 1.5

Scores = dict[str, float]

_log = logging.getLogger(__name__)


class Loss(NamedTuple):
    """Points lost: the mean of the scores, and the worst one."""

    mean: float
    worst: float

    @classmethod
    def between(cls, before: Scores, after: Scores) -> Self:
        losses = [before[name] - after.get(name, 0) for name in before]
        return cls(round(fmean(losses), 2), round(max(losses), 2))


def shrunk(
    config: Config, folder: ModelFolder, streams: list[Stream], files: Mapping[str, LabelledFile]
) -> ModelFolder:
    """The smaller model, or the model as it is if the smaller loses too much on the `files`."""
    network, imitation = restored(folder), Imitation(folder, streams)
    cut(network, imitation, _KEPT_SHARE, config.scaled(PROBES))
    steps = config.scaled(config.budget.shrinking_steps)
    imitation.train(network, steps, config.work / "shrunk.checkpoint")
    smaller = with_network(folder, network)
    loss = Loss.between(*(dev_scores(Model(each), files) for each in (folder, smaller)))
    _log.info("Shrunk, on dev: %s", loss)
    return smaller if loss.mean <= _MOST_MEAN_LOSS and loss.worst <= _MOST_WORST_LOSS else folder


def cut(network: OnePassNetwork, imitation: Imitation, share: float, probes: int) -> None:
    """Leaves the encoder a `share` of the weights that it has."""
    most = round(share * product_weights(network.encoder))
    prune(network.encoder, most, imitation.probes(network, probes, str(share)))


def restored(folder: ModelFolder) -> OnePassNetwork:
    """Without dropout, which would only blur what is to be imitated."""
    network = from_onnx(folder.graph, folder.heads).eval().requires_grad_(False)
    for module in network.modules():
        if hasattr(module, "dropout"):
            module.dropout.p = 0.0
    return network


def with_network(folder: ModelFolder, network: OnePassNetwork) -> ModelFolder:
    return replace(folder, graph=to_onnx(network).SerializeToString())


def dev_scores(model: Model, files: Mapping[str, LabelledFile]) -> Scores:
    return {
        f"{name} {score.name}": score.value
        for name, gold in files.items()
        for score in evaluate(model, gold, takes_mention_style(gold)).scores
        if score.name not in _LEFT_OUT
    }
