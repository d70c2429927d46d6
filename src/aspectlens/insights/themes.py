"""Themes for results that name no topics.

The candidates are the reviews' own most common targets, and some plain names with other words for
them. One by one, the candidate is chosen that surely fits the most opinions not yet covered, so a
synonym of a chosen theme has nothing left to add.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from aspectlens.inference.graph import Floats
from aspectlens.inference.model import Model
from aspectlens.inference.tagging import sigmoid
from aspectlens.inference.topics.definitions import Topic
from aspectlens.insights.corpus import NONE, Corpus
from aspectlens.insights.vague import is_vague, names_of_the_product
from aspectlens.text.cleanup import plain_words

_COMMON_THEMES = Path(__file__).with_name("common_themes.txt")
_MOST_THEMES = 20
_OWN_CANDIDATES = 150
# The model reads only so many phrases. A rarer one goes by its words.
_MOST_PHRASES, _MOST_WORDS = 6_000, 2_000
_FITS, _SURELY_FITS = 1.5, 3.0  # as logits
_PLAIN_NAME_BONUS = 1.3
_LEAST_SHARE = 0.0025  # of the opinions
_PHRASES_KEPT, _EXAMPLES_KEPT = 8, 3
_LONGEST_PHRASE, _LONGEST_EXAMPLE = 80, 45
_DETERMINER = re.compile(r"^(?:(?:the|an?|my|our|your|their|its|this|these|that) )+")


@dataclass(frozen=True)
class Theme:
    """A discovered topic. `phrases` are its commonest words, and `examples` whole judgements."""

    name: str
    phrases: tuple[str, ...]
    examples: tuple[str, ...]

    def as_topic(self) -> Topic:
        others = [phrase for phrase in self.phrases if phrase != self.name]
        return Topic(self.name, description=", ".join(others), examples=self.examples)


class _Assignment(NamedTuple):
    number: int
    confidence: float


_NO_THEME = _Assignment(NONE, 1.0)


def with_themes(corpus: Corpus, model: Model) -> tuple[Corpus, list[Theme]]:
    """The corpus with a theme, where one fits, as each opinion's topic."""
    if not len(corpus.opinions):
        return corpus, []
    plain = cache(lambda words: _DETERMINER.sub("", plain_words(words[:_LONGEST_PHRASE])))
    targets, evidence = (list(map(plain, corpus.words(span))) for span in ("target", "evidence"))
    common = _common_themes()
    plain_names = {word for theme in common for word in theme.words}
    products = names_of_the_product(corpus, targets, model) - plain_names
    specific = {t for t in set(targets) if not (is_vague(t) or t in products)}
    # What is said of the product as a whole has its theme in the words that judge it.
    phrases = [
        target if target in specific else "" if is_vague(words) else words
        for target, words in zip(targets, evidence, strict=True)
    ]
    least = max(2 if len(phrases) > 100 else 1, _LEAST_SHARE * len(phrases))
    frequent = Counter(filter(specific.__contains__, targets)).most_common(_OWN_CANDIDATES)
    own = [name for name, count in frequent if count >= least / 2 and len(name.split()) <= 3]
    candidates = [*common, *(_Candidate([name]) for name in own if name not in plain_names)]
    chosen, theme_of = _choose(Counter(filter(None, phrases)), candidates, least, model)
    # "Blue light" may fit the most phrases, but "light" is the name that people use.
    usual = {theme_of[name].number: name for name in reversed(own) if name not in plain_names}
    names = [c.words[0] if c.is_common else usual.get(n, c.words[0]) for n, c in enumerate(chosen)]
    opinions = corpus.opinions.copy()
    assignments = np.array([theme_of.get(phrase, _NO_THEME) for phrase in phrases])
    opinions["topic"] = assignments[:, 0]
    opinions["confidence_percent"] = opinions["confidence_percent"] * assignments[:, 1]
    corpus = replace(corpus, opinions=opinions, topics=names)
    return corpus, [_described(corpus, number, phrases) for number in range(len(chosen))]


class _Candidate(NamedTuple):
    """A possible theme, named by its first word. `loose_words` add to it but cannot found it."""

    words: Sequence[str]
    loose_words: Sequence[str] = ()
    is_common: bool = False


def _common_themes() -> list[_Candidate]:
    """Reads the plain names. A line is `name: word, word; loose word, loose word`."""
    lines = (line.partition("; ") for line in _COMMON_THEMES.read_text("utf-8").splitlines())
    return [
        _Candidate(re.split("[:,] ", words), loose.split(", ") if loose else (), is_common=True)
        for words, _, loose in lines
    ]


def _choose(
    counts: Counter[str], candidates: list[_Candidate], least: float, model: Model
) -> tuple[list[_Candidate], dict[str, _Assignment]]:
    """The themes, and each phrase's assignment to one."""
    read = _phrases_to_read(counts)
    words = list(dict.fromkeys(w for c in candidates for w in (*c.words, *c.loose_words)))
    by_word = dict(zip(words, model.phrase_fit(read, list(map(Topic, words))).T, strict=True))

    def best_fit(groups: Iterable[Sequence[str]]) -> Floats:
        return np.stack([np.max([by_word[w] for w in group], axis=0) for group in groups], axis=1)

    sure = (best_fit(c.words for c in candidates) > _SURELY_FITS).astype(np.float32)
    fit = best_fit([*c.words, *c.loose_words] for c in candidates)
    bonus = np.array([_PLAIN_NAME_BONUS if c.is_common else 1 for c in candidates])
    uncovered = np.array([counts[phrase] for phrase in read], np.float32)
    chosen: list[int] = []
    while len(chosen) < _MOST_THEMES and (gains := uncovered @ sure).max() >= least:
        chosen.append(int((gains * bonus * (gains >= least)).argmax()))
        uncovered[fit[:, chosen[-1]] > _FITS] = 0
    rows = {phrase: row for row, phrase in enumerate(read)}
    theme_of = {phrase: _best_theme(phrase, rows, fit, chosen) for phrase in counts}
    return [candidates[column] for column in chosen], theme_of


def _phrases_to_read(counts: Counter[str]) -> list[str]:
    ranked = [phrase for phrase, _ in counts.most_common()]
    words = Counter(word for phrase in ranked[_MOST_PHRASES:] for word in phrase.split())
    common_words = [word for word, _ in words.most_common(_MOST_WORDS) if not is_vague(word)]
    return list(dict.fromkeys([*ranked[:_MOST_PHRASES], *common_words]))


def _best_theme(phrase: str, rows: dict[str, int], fit: Floats, chosen: list[int]) -> _Assignment:
    known = [rows[phrase]] if phrase in rows else [rows[w] for w in phrase.split() if w in rows]
    if not (known and chosen):
        return _NO_THEME
    scores = fit[known].max(0)[chosen]
    confidence = sigmoid(scores.max() - _FITS)
    return _Assignment(int(scores.argmax()), confidence) if scores.max() > _FITS else _NO_THEME


def _described(corpus: Corpus, number: int, phrases: Sequence[str]) -> Theme:
    members = np.flatnonzero(corpus.opinions["topic"] == number)
    common = [
        p for p, _ in Counter(phrases[n] for n in members.tolist()).most_common(_PHRASES_KEPT)
    ]
    surest = members[np.argsort(-corpus.opinions["confidence_percent"][members], kind="stable")]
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
