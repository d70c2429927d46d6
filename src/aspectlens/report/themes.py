"""Themes for results that name no topics.

The candidates are the reviews' own most common targets, and some plain names for what people
mostly imply. One by one, the candidate is chosen that fits the most opinions not yet covered,
so a synonym of a chosen theme has nothing left to add.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from aspectlens.formats.topics import Topic
from aspectlens.inference.graph import Floats
from aspectlens.inference.loading import load_bundled
from aspectlens.report.corpus import NONE, Corpus, Integers
from aspectlens.report.vague import is_vague, names_of_the_product
from aspectlens.text.cleanup import plain_words

_COMMON_THEMES = Path(__file__).with_name("common_themes.txt")
_MOST_THEMES = 20
_OWN_CANDIDATES = 150
# The model reads only so many phrases. A rarer one goes by its words.
_MOST_PHRASES, _MOST_WORDS = 6_000, 2_000
_FITS = 0.0  # as a logit
_LEAST_SHARE = 0.004  # of the opinions
_PHRASES_KEPT, _EXAMPLES_KEPT = 8, 3
_LONGEST_PHRASE, _LONGEST_EXAMPLE = 80, 45
_DETERMINER = re.compile(r"^(?:(?:the|an?|my|our|your|their|its|this|these|that) )+")


@dataclass(frozen=True)
class Theme:
    """`phrases` are the commonest words for it, and `examples` whole judgements."""

    name: str
    phrases: tuple[str, ...]
    examples: tuple[str, ...]

    def as_topic(self) -> Topic:
        others = [phrase for phrase in self.phrases if phrase != self.name]
        return Topic(self.name, description=", ".join(others), examples=self.examples)


def with_themes(corpus: Corpus) -> tuple[Corpus, list[Theme]]:
    """The corpus with a theme, where one fits, as each opinion's topic."""
    if not len(corpus.opinions):
        return corpus, []
    model = load_bundled()
    plain = cache(lambda words: _DETERMINER.sub("", plain_words(words[:_LONGEST_PHRASE])))
    targets, evidence = (list(map(plain, corpus.words(span))) for span in ("target", "evidence"))
    products = names_of_the_product(corpus, targets, model)
    specific = {t for t in set(targets) if not (is_vague(t) or t in products)}
    # What is said of the product as a whole has its theme in the words that judge it.
    phrases = [
        target if target in specific else "" if is_vague(words) else words
        for target, words in zip(targets, evidence, strict=True)
    ]
    least = max(2 if len(phrases) > 100 else 1, _LEAST_SHARE * len(phrases))
    own = Counter(filter(specific.__contains__, targets)).most_common(_OWN_CANDIDATES)
    candidates = [name for name, count in own if count >= least / 2 and len(name.split()) <= 3]
    candidates = list(dict.fromkeys([*candidates, *_COMMON_THEMES.read_text("utf-8").splitlines()]))
    counts = Counter(filter(None, phrases))
    read = _phrases_to_read(counts)
    fit = model.phrase_fit(read, list(map(Topic, candidates)))
    rows = {phrase: row for row, phrase in enumerate(read)}
    chosen = _cover(fit, np.array([counts[phrase] for phrase in read]), least)
    theme_of = {phrase: _best_theme(phrase, rows, fit, chosen) for phrase in counts}
    opinions = corpus.opinions.copy()
    opinions["topic"] = [theme_of.get(phrase, NONE) for phrase in phrases]
    corpus = replace(corpus, opinions=opinions, topics=[candidates[column] for column in chosen])
    return corpus, [_described(corpus, number, phrases) for number in range(len(chosen))]


def _phrases_to_read(counts: Counter[str]) -> list[str]:
    ranked = [phrase for phrase, _ in counts.most_common()]
    words = Counter(word for phrase in ranked[_MOST_PHRASES:] for word in phrase.split())
    common_words = [word for word, _ in words.most_common(_MOST_WORDS) if not is_vague(word)]
    return list(dict.fromkeys([*ranked[:_MOST_PHRASES], *common_words]))


def _cover(fit: Floats, weights: Integers, least: float) -> list[int]:
    chosen: list[int] = []
    chances = (0.5 + 0.5 * np.tanh(fit / 2)) * (fit > _FITS)
    open_weights = weights.astype(np.float32)
    while len(chosen) < _MOST_THEMES:
        best = int((open_weights @ chances).argmax())
        if open_weights[fit[:, best] > _FITS].sum() < least:
            break
        chosen.append(best)
        open_weights[fit[:, best] > _FITS] = 0
    return chosen


def _best_theme(phrase: str, rows: dict[str, int], fit: Floats, chosen: list[int]) -> int:
    known = [rows[phrase]] if phrase in rows else [rows[w] for w in phrase.split() if w in rows]
    if not (known and chosen):
        return NONE
    scores = fit[known].max(0)[chosen]
    return int(scores.argmax()) if scores.max() > _FITS else NONE


def _described(corpus: Corpus, number: int, phrases: Sequence[str]) -> Theme:
    members = np.flatnonzero(corpus.opinions["topic"] == number)
    common = [
        p for p, _ in Counter(phrases[n] for n in members.tolist()).most_common(_PHRASES_KEPT)
    ]
    surest = members[np.argsort(-corpus.opinions["percent_sure"][members], kind="stable")]
    examples = (
        next(_judgements(corpus, (n for n in surest if phrases[n] == phrase)), None)
        for phrase in common
    )
    kept = tuple(dict.fromkeys(filter(None, examples)))[:_EXAMPLES_KEPT]
    return Theme(corpus.topics[number], tuple(common), kept)


def _judgements(corpus: Corpus, positions: Iterable[int]) -> Iterator[str]:
    """The words from target to evidence, where they are few."""
    for opinion in map(corpus.opinions.__getitem__, positions):
        edges = [
            int(edge) for key in ("target", "evidence") if opinion[key][1] for edge in opinion[key]
        ]
        if opinion["evidence"][1] and max(edges) - min(edges) <= _LONGEST_EXAMPLE:
            yield plain_words(corpus.texts[opinion["review"]][min(edges) : max(edges)])
