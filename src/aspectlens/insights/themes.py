"""Themes for results that name no topics: a few names that the key points stand under.

The candidates are the reviews' own commonest targets, and the presets' topics. One by one, the
candidate is chosen that surely fits the most opinions not yet covered, so a synonym of a chosen
theme has nothing left to add. A key point goes to one theme as a whole.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from aspectlens.inference.graph import Floats
from aspectlens.inference.model import Model
from aspectlens.inference.tagging import sigmoid
from aspectlens.inference.topics.definitions import MAX_TOPICS, PRESETS, Topic, as_topics, name_key
from aspectlens.insights.corpus import KINDS, NONE, Corpus, Integers
from aspectlens.insights.key_points.assignment import OTHER, Assignment
from aspectlens.insights.key_points.wordings import LONGEST_QUOTE
from aspectlens.text.cleanup import plain_words

_MOST_THEMES, _OWN_CANDIDATES = 20, 100
# The model reads only so many quotes. A rarer one goes with the point that is nearest to it.
_QUOTES_OF_A_POINT, _MOST_OTHERS, _MOST_VERDICTS = 4, 1_000, 150
_FITS, _SURELY_FITS = 1.0, 2.0  # as logits
_PRESET_BONUS = 1.3
_LEAST_SHARE, _FEWEST_OPINIONS = 0.0025, 2
# A name that fits verdicts about as often as other quotes is one for the whole, such as "app".
_AS_COMMON_IN_VERDICTS = 0.5
_PHRASES_KEPT, _EXAMPLES_KEPT = 8, 4
_LONGEST_TARGET, _MOST_WORDS_OF_A_NAME = 40, 3


@dataclass(frozen=True)
class Theme:
    """A discovered topic. `phrases` are its commonest targets, `examples` its largest points."""

    name: str
    phrases: tuple[str, ...]
    examples: tuple[str, ...]

    def as_topic(self) -> Topic:
        others = [phrase for phrase in self.phrases if phrase != self.name]
        return Topic(self.name, description=", ".join(others), examples=self.examples)


def with_themes(corpus: Corpus, assignment: Assignment, model: Model) -> tuple[Corpus, list[Theme]]:
    """The corpus with a theme, where one fits, as each opinion's topic.

    The topics that a points file names are themes, and their points stand under them.
    """
    quotes, sayings = _sayings(corpus, assignment)
    if not (rows := np.flatnonzero(sayings != NONE)).size:
        return corpus, []
    weights = np.bincount(sayings[rows], minlength=len(quotes)).astype(np.float32)
    least = max(_FEWEST_OPINIONS, _LEAST_SHARE * len(rows))
    targets = _plain(corpus, "target", rows, _LONGEST_TARGET)
    kept = [point.topic for point in assignment.points if point.topic]
    candidates = _candidates(kept, targets, least, assignment.product_names)
    fit = _mean_fit(quotes, list(candidates.values()), model)
    is_whole = _fits_verdicts(corpus, list(candidates.values()), weights, fit, model)
    wholes = {key for key, whole in zip(candidates, is_whole, strict=True) if whole}
    columns = {key: column for column, key in enumerate(candidates)}
    given = {n: columns.get(name_key(point.topic)) for n, point in enumerate(assignment.points)}
    given_columns = {n: column for n, column in given.items() if column is not None}
    appeal = np.array([_PRESET_BONUS if key in _presets() else 1 for key in candidates]) * ~is_whole
    best = _choose(fit, weights, appeal, least, given_columns)

    chosen, theme_of = np.unique(np.r_[NONE, best], return_inverse=True)
    names = [topic.name for topic in map(list(candidates.values()).__getitem__, chosen[1:])]
    opinions = corpus.opinions.copy()
    opinions["topic"][rows] = theme_of[1:][sayings[rows]] - 1
    sure = np.array([1 if c == NONE else sigmoid(fit[n, c] - _FITS) for n, c in enumerate(best)])
    opinions["confidence_percent"][rows] = (
        opinions["confidence_percent"][rows] * sure[sayings[rows]]
    )
    themes = []
    for number, name in enumerate(names):
        own = np.flatnonzero(opinions["topic"][rows] == number).tolist()
        named = Counter(targets[n] for n in own if targets[n] and targets[n] not in wholes)
        largest = Counter(sayings[rows[own]].tolist()).most_common(_EXAMPLES_KEPT)
        examples = tuple(quotes[saying][0] for saying, _ in largest)
        phrases = tuple(target for target, _ in named.most_common(_PHRASES_KEPT))
        themes.append(Theme(name, phrases or examples, examples))
    return replace(corpus, opinions=opinions, topics=names), themes


def _sayings(corpus: Corpus, assignment: Assignment) -> tuple[list[Sequence[str]], Integers]:
    """The quotes of each point, then of the commonest others; and each opinion's place in them."""
    quotes: list[Sequence[str]] = [p.quotes[:_QUOTES_OF_A_POINT] for p in assignment.points]
    others = np.flatnonzero(assignment.point_of == OTHER)
    wordings = _plain(corpus, "quote", others, LONGEST_QUOTE)
    counts, nearest = Counter(wordings), assignment.nearest[others].tolist()
    near = {wording for wording, point in zip(wordings, nearest, strict=True) if point != NONE}
    read = sorted(counts, key=lambda w: (-counts[w], w in near, len(w), w))[:_MOST_OTHERS]
    places = {wording: len(quotes) + n for n, wording in enumerate(read)}
    sayings = np.maximum(assignment.point_of, NONE)
    sayings[others] = list(map(places.get, wordings, nearest))
    return quotes + [[wording] for wording in read], sayings


def _plain(corpus: Corpus, span: str, rows: Integers, longest: int) -> list[str]:
    return list(
        map(cache(lambda words: plain_words(words[:longest])), corpus.words_one_by_one(span, rows))
    )


@cache
def _presets() -> dict[str, Topic]:
    """A name that several presets have is taken without any one's description."""
    topics: dict[str, Topic] = {}
    for topic in (topic for path in PRESETS.values() for topic in as_topics(path)):
        topics[topic.name] = Topic(topic.name) if topic.name in topics else topic
    return topics


def _candidates(
    kept: list[str], targets: list[str], least: float, product: Sequence[str]
) -> dict[str, Topic]:
    own = [
        target
        for target, count in sorted(Counter(targets).items(), key=lambda pair: (-pair[1], pair[0]))
        if count >= least / 2
        and any(map(str.isalpha, target))
        and len(target.split()) <= _MOST_WORDS_OF_A_NAME
        and set(target.split()).isdisjoint(product)
    ]
    candidates = {name_key(name): Topic(name) for name in own[:_OWN_CANDIDATES]} | _presets()
    for name in list(dict.fromkeys(kept))[: MAX_TOPICS - _MOST_THEMES]:
        key = name_key(name)
        candidates[key] = replace(candidates.get(key, Topic(name)), name=name)
    return candidates


def _mean_fit(quotes: list[Sequence[str]], candidates: list[Topic], model: Model) -> Floats:
    fit = model.phrase_fit([quote for some in quotes for quote in some], candidates)
    sizes = np.array(list(map(len, quotes)), np.float32)
    starts = (sizes.cumsum() - sizes).astype(int)
    return (np.add.reduceat(fit, starts) / sizes[:, None]).astype(np.float32)


def _fits_verdicts(
    corpus: Corpus, candidates: list[Topic], weights: Floats, fit: Floats, model: Model
) -> np.ndarray:
    rows = np.flatnonzero(corpus.opinions["kind"] == KINDS.index("verdict"))
    counts = Counter(_plain(corpus, "quote", rows, LONGEST_QUOTE))
    read = sorted(counts, key=lambda quote: (-counts[quote], len(quote), quote))[:_MOST_VERDICTS]
    in_verdicts = (model.phrase_fit(read, candidates) > _SURELY_FITS).sum(0) / max(len(read), 1)
    in_others = weights @ (fit > _SURELY_FITS) / weights.sum()
    is_whole: np.ndarray = in_verdicts > _AS_COMMON_IN_VERDICTS * in_others
    return is_whole


def _choose(
    fit: Floats, weights: Floats, appeal: Floats, least: float, given: dict[int, int]
) -> Integers:
    """For each row of `fit` the column of its theme, or none. Some rows' columns are `given`."""
    chosen, sure = list(dict.fromkeys(given.values())), (fit > _SURELY_FITS).astype(np.float32)
    uncovered = weights * ~(fit[:, chosen] > _FITS).any(1)
    uncovered[list(given)] = 0
    while len(chosen) < _MOST_THEMES:
        gains = uncovered @ sure
        if not (gains := gains * appeal * (gains >= least)).any():
            break
        chosen.append(int(gains.argmax()))
        uncovered[fit[:, chosen[-1]] > _FITS] = 0
    scores = np.c_[np.full(len(fit), _FITS), fit[:, chosen]]
    best: Integers = np.array([NONE, *chosen])[scores.argmax(1)]
    best[list(given)] = list(given.values())
    return best
