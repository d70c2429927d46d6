"""Labelled reviews, checked and split, as one kind of model learns from them."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from aspectlens.errors import AspectlensError
from aspectlens.inference.status import status_of
from aspectlens.papers.runtime.passages import word_forms
from aspectlens.papers.runtime.queries import Subject
from aspectlens.papers.runtime.topic_words import topic_words
from aspectlens.records import POLARITIES, Opinion, Polarity, Review
from aspectlens.text.language import language_of

MAX_TOPICS = 500
_DEV_EVERY = 5


@dataclass(frozen=True)
class LabelledSet:
    """A file's labelled reviews. `name` is for messages, and `digest` is the file's hash."""

    name: str
    reviews: Sequence[Review]
    digest: str = ""


@dataclass(frozen=True)
class Corpus:
    """The training and dev reviews, with the labels and topics that a model will know."""

    subject: Subject
    language: str
    labels: tuple[Polarity, ...]
    topics: tuple[str, ...]
    train: list[Review]
    dev: list[Review]

    def word_counts(self) -> Counter[str]:
        reviews = [*self.train, *self.dev]
        counts = Counter(form for review in reviews for form in word_forms(review.text))
        for name in sorted(_topics(reviews)) if self.subject == "topic" else ():
            counts.update(topic_words(name, self.language).together())
        return counts

    def count_known(self, reviews: Sequence[Review]) -> int:
        """Counts the opinions whose polarity, and topic if that is the subject, training has."""
        return sum(
            opinion.polarity in self.labels and (not self.topics or opinion.topic in self.topics)
            for review in reviews
            for opinion in review.opinions
        )


def choose_subject(possible: Sequence[Subject], reviews: Sequence[Review]) -> Subject:
    """What a model learns. One that can do both takes topics, unless some targets lack one."""
    if len(possible) == 1:
        return possible[0]
    opinions = (opinion for review in reviews for opinion in review.opinions)
    return "target" if any(o.target and not o.topic for o in opinions) else "topic"


def make_corpus(train: LabelledSet, dev: LabelledSet | None, subject: Subject) -> Corpus:
    spellings: dict[str, str] = {}
    kept = _spelt_alike(usable_reviews(train, subject), spellings)
    if len(labels := _labels(kept)) < 2:
        raise AspectlensError(
            f"{train.name}: it has {labels[0]} opinions only. "
            "A model needs examples of at least two polarities: add more."
        )
    if dev:
        aside = _spelt_alike(usable_reviews(dev, subject), spellings)
    else:
        kept, aside = _split(kept)
    topics = tuple(sorted(_topics(kept))) if subject == "topic" else ()
    if len(topics) > MAX_TOPICS:
        raise AspectlensError(
            f"{train.name}: it has {len(topics):,} topics, and the limit is {MAX_TOPICS}. "
            "Merge some."
        )
    language = language_of([review.text for review in kept])
    corpus = Corpus(subject, language, _labels(kept), topics, kept, aside)
    if len(corpus.labels) < 2 or not corpus.count_known(aside):
        raise AspectlensError(
            f"{dev.name}: none of its labels occurs in {train.name}. Give one that is like it."
            if dev
            else f"{train.name}: it has too few labels to keep 20% aside. Add more, or give --dev."
        )
    return corpus


def usable_reviews(labelled: LabelledSet, subject: Subject) -> list[Review]:
    def is_usable(opinion: Opinion) -> bool:
        return bool(opinion.target if subject == "target" else opinion.topic)

    reviews = [
        replace(review, opinions=list(filter(is_usable, review.opinions)))
        for review in labelled.reviews
        if status_of(review.text) == "ok"
    ]
    if not _labels(reviews):
        raise AspectlensError(
            f"{labelled.name}: no opinion in it has both a {subject} and a polarity, which this "
            "architecture learns from. Add them, or choose another architecture."
        )
    return reviews


def _spelt_alike(reviews: list[Review], spellings: dict[str, str]) -> list[Review]:
    """Gives topics that differ only in letter case or spacing the first one's spelling."""

    def respelt(opinion: Opinion) -> Opinion:
        if not opinion.topic:
            return opinion
        key = "".join(opinion.topic.casefold().split())
        return replace(opinion, topic=spellings.setdefault(key, opinion.topic))

    return [replace(review, opinions=list(map(respelt, review.opinions))) for review in reviews]


def _split(reviews: list[Review]) -> tuple[list[Review], list[Review]]:
    """Keeps a fifth of the texts with labels, and of those without, aside for any seed."""
    labelled = {review.text for review in reviews if _labels([review])}
    aside: set[str] = set()
    for texts in (labelled, {review.text for review in reviews} - labelled):
        shuffled = sorted(texts, key=lambda text: hashlib.sha256(ascii(text).encode()).digest())
        aside.update(shuffled[::_DEV_EVERY])
    return [r for r in reviews if r.text not in aside], [r for r in reviews if r.text in aside]


def _labels(reviews: Sequence[Review]) -> tuple[Polarity, ...]:
    seen = {opinion.polarity for review in reviews for opinion in review.opinions}
    return tuple(label for label in POLARITIES if label in seen)


def _topics(reviews: Sequence[Review]) -> set[str]:
    return {opinion.topic for review in reviews for opinion in review.opinions if opinion.topic}
