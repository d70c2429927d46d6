"""The topic threshold and its kin, chosen on dev data of schemes that were left out of training."""

from collections.abc import Callable, Hashable
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from aspectlens.inference import heads
from aspectlens.inference.folder import ModelFolder
from aspectlens.inference.graph import Floats, Graph
from aspectlens.inference.model import Model
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.inference.request import Request
from aspectlens.inference.topics.competition import competition, set_apart
from aspectlens.inference.topics.definitions import Topic
from aspectlens.inference.topics.settings import TopicSettings
from aspectlens.inference.topics.vectors import TopicVectors
from aspectlens.labels.formats import read_labelled
from aspectlens.labels.scoring import metrics, rules
from aspectlens.records import Opinion, Review
from recipes.config import MODEL_LABELLED, Config
from recipes.corpus import dev_sentences
from recipes.point_labels import RealSentence
from recipes.schemes import Scheme, read_schemes
from recipes.search import Values, search
from recipes.sources import set_files

_PUBLIC_DEV_SETS = ["oats-courses", "sentihood", "shoes"]
_MOST_REVIEWS = 750
_EXAMPLE_SOURCES = 30  # a scheme's first sentences give its examples, and the others are scored
_SHORT_LISTS = [slice(0, 1), slice(1, 3), slice(3, 6), slice(6, 11)]
# The offset does the threshold's work, so that a topic is found where its confidence is above 0.5.
_OFFSETS = np.arange(-4, 10, 0.25)
_COMPETITION = {
    "competition": [0.5, 1.0, 1.5, 2.0, 3.0],
    "unlisted_fit": [2.0, 3.0, 4.0, 5.0, 6.0, 7.0],
    "separation": [0.0, 0.25, 0.5, 1.0, 2.0],
    "unlisted_decay": [0.0, 0.25, 0.5, 1.0],
}
_LENGTHS = [0.85, 0.9, 0.95]
_LIKENESSES = [0.3, 0.35, 0.4, 0.45, 0.55, 0.6]


class Trial(NamedTuple):
    reviews: list[Review]
    topics: tuple[Topic, ...]


def scheme_trials(
    described: bool = False, exemplified: bool = False, labels: Path = MODEL_LABELLED
) -> list[Trial]:
    return [_trial(scheme, described, exemplified) for scheme in read_schemes(labels)[1]]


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


class _Detection:
    """Topic F1 under any settings, from one pass over each review."""

    def __init__(self, folder: ModelFolder) -> None:
        self._reader, self._graph = Model(folder).reader, Graph(folder)
        self._encoder = PieceEncoder(folder.tokenizer.decode())
        self._words = cache(self._read)
        self._vectors = cache(lambda settings: TopicVectors(self._graph, self._encoder, settings))

    def f1(self, trials: list[Trial], settings: TopicSettings, offsets: Floats) -> Floats:
        """A score for each of the offsets."""
        peaks, gold = [], []
        uncontested = replace(settings, offset=0, **dict.fromkeys(_COMPETITION, 0))
        for reviews, topics in trials:
            vectors = set_apart(self._vectors(uncontested).matrix(topics).T, settings, np)
            meanings, salience, starts = self._words(tuple(review.text for review in reviews))
            likeness = meanings @ vectors.T.astype(np.float32)
            fit = likeness + salience + competition(likeness, replace(settings, offset=0), np)
            peaks += np.maximum.reduceat(fit, starts).ravel().tolist()
            gold += [any(o.topic == t.name for o in r.opinions) for r in reviews for t in topics]
        found = np.array(peaks) + offsets[:, None] > 0
        return 200 * (found & gold).sum(1) / (found.sum(1) + sum(gold)).clip(1)

    def _read(self, texts: tuple[str, ...]) -> tuple[Floats, Floats, list[int]]:
        """Each word's vector and salience, and where each text's words start."""
        meanings, salience, starts = [], [], []
        for parts in self._reader.as_written(texts, self._graph.axes):
            starts.append(len(meanings))
            for part in parts:
                meanings += list(part.outputs.likeness[part.window.encoded.first_pieces])
                salience += list(part.by_word(heads.SALIENCE))
        return np.array(meanings), np.array(salience), starts


def tuned(config: Config, folder: ModelFolder) -> ModelFolder:
    detection, plain = _Detection(folder), scheme_trials(labels=config.labels)
    public = (
        read_labelled(*set_files(config.data, name, "dev")).reviews for name in _PUBLIC_DEV_SETS
    )
    # Each public scheme counts as much as the model-labelled ones, whole or in short lists.
    groups = [[Trial(r[:_MOST_REVIEWS], tuple(map(Topic, rules.topics_in(r))))] for r in public]
    groups += [plain, _in_short_lists(plain)]

    def by_offset(values: Values) -> Floats:
        return np.mean([detection.f1(g, TopicSettings(**values), _OFFSETS) for g in groups], 0)

    def in_use(described: bool, exemplified: bool) -> Callable[[Values], float]:
        trials, offset = scheme_trials(described, exemplified, config.labels), values["offset"]
        return lambda values: detection.f1(trials, TopicSettings(**values), np.array([offset]))[0]

    def with_polarity(values: Values) -> float:
        return f1(plain, analysed(Model(_with(folder, values)), plain), topic_and_polarity)

    values = asdict(folder.topics.settings) | {"unlisted_fit": 4.0, "unlisted_decay": 0.5}
    values = search(values, _COMPETITION, lambda values: by_offset(values).max(), rounds=2)
    values["offset"] = float(_OFFSETS[by_offset(values).argmax()])
    values = search(values, {"described_length": _LENGTHS}, in_use(True, False))
    examples = {"example_weight": [0.6, 1.2], "exemplified_length": _LENGTHS}
    values = search(values, examples, in_use(True, True))
    telling = _telling_statements(Model(folder), dev_sentences(config))
    values = search(values, {"statement_likeness": _LIKENESSES}, telling)
    return _with(folder, search(values, {"neutral_bias": [0.5, 1.5]}, with_polarity))


def _telling_statements(model: Model, sentences: list[RealSentence]) -> Callable[[Values], float]:
    """How well likeness tells a quote's own title from the other titles under its topic."""
    named = [
        (" ".join(sentence.example.words[quote.start : quote.stop]), topic, title)
        for sentence in sentences
        for quote, (topic, title) in sentence.names.items()
    ]
    quotes, topics, titles = map(np.array, zip(*named, strict=True))
    likeness = model.quote_vectors(quotes.tolist()) @ model.quote_vectors(titles.tolist()).T
    own, others = (
        likeness.diagonal(),
        likeness[(topics == topics[:, None]) & (titles != titles[:, None])],
    )

    def score(values: Values) -> float:
        least = values["statement_likeness"]
        return 50 * ((own > least).mean() + (others <= least).sum() / max(len(others), 1))

    return score


def _in_short_lists(trials: list[Trial]) -> list[Trial]:
    """Users often ask for a few topics only."""
    random, short = Random(0), []
    for reviews, topics in trials:
        shuffled = random.sample(topics, len(topics))
        for some in filter(None, (tuple(shuffled[part]) for part in _SHORT_LISTS)):
            names = {topic.name for topic in some}
            kept = [
                replace(r, opinions=[o for o in r.opinions if o.topic in names]) for r in reviews
            ]
            short.append(Trial(kept, some))
    return short


def _with(folder: ModelFolder, values: Values) -> ModelFolder:
    return replace(folder, topics=folder.topics._replace(settings=TopicSettings(**values)))
