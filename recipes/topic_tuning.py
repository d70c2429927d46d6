"""The topic threshold and its kin, chosen on dev data of schemes that were left out of training."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

from aspectlens.inference.folder import ModelFolder, TopicSettings
from aspectlens.inference.model import Model
from aspectlens.inference.request import Request
from aspectlens.inference.topics.definitions import Topic
from aspectlens.labels.formats import read_labelled
from aspectlens.labels.scoring import metrics, rules
from aspectlens.records import Opinion, Review
from recipes.schemes import Scheme, read_schemes
from recipes.tuning import LEAST_GAIN

_PUBLIC_DEV_FILES = [
    "labelled/oats-courses/dev.txt",
    "never-train/sentihood/dev.json",
    "never-train/shoes/dev.txt",
]
_EXAMPLE_SOURCES = 30  # a scheme's first sentences give its examples, and the others are scored
# The best of a small grid on the threshold's dev data. The offset brings the threshold near 0.5.
_SHARING = {
    "rivalry": 2.0,
    "unlisted_fit": 5.0,
    "unlisted_decay": 0.5,
    "separation": 0.5,
    "offset": 2.0,
}
_SHORT_LISTS = [slice(0, 1), slice(1, 3), slice(3, 6), slice(6, 11)]
_THRESHOLDS = [0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7]
_LENGTHS = [0.85, 0.9, 0.95, 1.0]
_WEIGHTS = [0.6, 0.9, 1.2, 1.6]
_NEUTRAL_BIASES = [0.0, 0.5, 1.0, 1.5, 2.0, 3.0]


class Trial(NamedTuple):
    reviews: list[Review]
    topics: tuple[Topic, ...]


def scheme_trials(described: bool = False, exemplified: bool = False) -> list[Trial]:
    return [_trial(scheme, described, exemplified) for scheme in read_schemes()[1]]


def _trial(scheme: Scheme, described: bool, exemplified: bool) -> Trial:
    def examples(name: str) -> tuple[str, ...]:
        return tuple(
            review.text[min(span.start for span in spans) : max(span.end for span in spans)]
            for review in scheme.reviews[:_EXAMPLE_SOURCES]
            for opinion in review.opinions
            if opinion.topic == name
            and (spans := [*filter(None, (opinion.target, opinion.evidence))])
        )[:3]

    topics = tuple(
        Topic(name, "", topic.description * described, examples(name) * exemplified)
        for name, topic in scheme.topics.items()
    )
    return Trial(scheme.reviews[_EXAMPLE_SOURCES:], topics)


def analysed(model: Model, trials: list[Trial], threshold: float | None = None) -> list[Review]:
    return [r for t in trials for r in model.analyze(t.reviews, Request(t.topics, threshold))]


def f1(
    trials: list[Trial], found: list[Review], unit: Callable[[Opinion], Hashable | None]
) -> float:
    def items(review: Review) -> list[Hashable]:
        return list({unit(opinion) for opinion in review.opinions if opinion.topic} - {None})

    gold = [review for trial in trials for review in trial.reviews]
    return metrics.overlap(zip(map(items, gold), map(items, found), strict=True)).f1


def topic_of(opinion: Opinion) -> Hashable:
    return opinion.topic


def topic_and_polarity(opinion: Opinion) -> Hashable:
    return opinion.topic, opinion.polarity


def tuned(data: Path, folder: ModelFolder) -> ModelFolder:
    folder = _with(folder, **_SHARING)
    folder = _with(folder, threshold=_threshold(data, Model(folder)))
    for name, values, trials, unit in (
        ("described_length", _LENGTHS, scheme_trials(described=True), topic_of),
        ("example_weight", _WEIGHTS, scheme_trials(True, exemplified=True), topic_of),
        ("exemplified_length", _LENGTHS, scheme_trials(True, exemplified=True), topic_of),
        ("neutral_bias", _NEUTRAL_BIASES, scheme_trials(), topic_and_polarity),
    ):
        models = (Model(_with(folder, **{name: value})) for value in values)
        scores = [f1(trials, analysed(model, trials), unit) for model in models]
        folder = _with(folder, **{name: _best(name, values, scores)})
    return folder


def _threshold(data: Path, model: Model) -> float:
    """Each public scheme counts as much as the model-labelled ones, whole or in short lists."""
    public = [read_labelled(data / name).reviews for name in _PUBLIC_DEV_FILES]
    groups = [[Trial(gold, tuple(map(Topic, rules.topics_in(gold))))] for gold in public]
    table = []
    for trials in [*groups, scheme_trials(), _in_short_lists(scheme_trials())]:
        found = analysed(model, trials, min(_THRESHOLDS))
        table.append([f1(trials, [_above(r, t) for r in found], topic_of) for t in _THRESHOLDS])
        _best("  one scheme", _THRESHOLDS, table[-1])
    means = list(map(fmean, zip(*table, strict=True)))
    _best("threshold", _THRESHOLDS, means)
    # The curve is flat on top, and the schemes with the most abstract names gain from its low end.
    return min(t for t, f1 in zip(_THRESHOLDS, means, strict=True) if f1 > max(means) - LEAST_GAIN)


def _in_short_lists(trials: list[Trial]) -> list[Trial]:
    """Users often ask for a few topics only."""
    random, short = Random(0), []
    for reviews, topics in trials:
        shuffled = random.sample(topics, len(topics))
        for some in (tuple(shuffled[part]) for part in _SHORT_LISTS):
            names = {topic.name for topic in some}
            kept = [
                replace(r, opinions=[o for o in r.opinions if o.topic in names]) for r in reviews
            ]
            short.append(Trial(kept, some))
    return short


def _above(review: Review, threshold: float) -> Review:
    kept = [opinion for opinion in review.opinions if opinion.detection_confidence > threshold]
    return replace(review, opinions=kept)


def _best(name: str, values: Sequence[float], scores: list[float]) -> float:
    pairs = list(zip(scores, values, strict=True))
    print(name, *(f"{value}: {score:.1f}" for score, value in pairs), sep="  ", flush=True)
    return max(pairs)[1]


def _with(folder: ModelFolder, **changes: float) -> ModelFolder:
    settings: TopicSettings = replace(folder.topics.settings, **changes)
    return replace(folder, topics=folder.topics._replace(settings=settings))
