"""The topic network's lessons. Each is a batch from one scheme, whose names change every time."""

import gzip
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from aspectlens.inference.topics.definitions import Topic
from aspectlens.labels.formats import read_labelled
from aspectlens.records import Review
from aspectlens.training.examples import Supervision
from aspectlens.training.topics.lessons import Lesson, Sentence, topic_sentences
from recipes.pool import MODEL_LABELLED, Source, held_out_keys, overlap_key, unlabelled_domains
from recipes.schemes import Scheme, read_schemes

# oats-courses is left out, so that a public scheme has a say in the threshold.
PUBLIC_SETS = ["semeval1?-restaurant", "semeval16-laptop", "asqp-*", "mams-categories", "memd-*"]
PUBLIC_SETS += ["oats-food", "oats-hotels", "phone"]
# What the topic network learns from and the one-pass network does not, for the manifest.
TOPIC_SOURCES = [
    Source("mams-categories", 1, Supervision(), "Jiang et al. 2019", "Apache-2.0"),
    Source("unlabelled", 1, Supervision(), "public reviews of 11 domains, text only"),
]
_MANY_NEUTRALS = ("mams-categories", "semeval14-restaurant")
_MOST_PER_SET, _UNLABELLED_PER_DOMAIN = 3_500, 2_500
_BATCH, _STRANGERS, _UNLABELLED, _MOST_WORDS = 32, 8, 8, 55
_PRONOUNS = ("it", "they", "this", "them", "he", "she", "here", "there")


class TopicPool:
    def __init__(self, data: Path, random: Random) -> None:
        self._random, self._held_out = random, held_out_keys(data)
        self._schemes = [(s, self._sentences(s.reviews)) for s in read_schemes()[0]]
        self._names = [
            name
            for scheme, _ in self._schemes
            for first, topic in scheme.topics.items()
            for name in (first, *topic.other_names)
        ]
        files = sorted(p for name in PUBLIC_SETS for p in data.glob(f"labelled/{name}/train.*"))
        self._public = {path.parent.name: self._from_files([path]) for path in files}
        self._freely_named = self._from_files(sorted(MODEL_LABELLED.glob("*.txt")))
        everything = [s for some in (*self._public.values(), self._freely_named) for s in some]
        self._targeted = [s for s in everything if any(label.target for label in s.labels)]
        self._unlabelled = [
            sentence
            for path in unlabelled_domains(data).values()
            for sentence in islice(self._plain_sentences(path), _UNLABELLED_PER_DOMAIN)
        ]

    def imitation(self) -> Lesson:
        """With no labels: the network only learns to read like the untouched encoder."""
        names = self._random.sample(self._names, 20)
        return Lesson([], {}, list(map(Topic, names)), self._batch(self._unlabelled, 48))

    def lesson(self) -> Lesson:
        kinds = {self._of_a_scheme: 55, self._public_set: 32, self._free: 8, self._literal: 5}
        lesson = self._random.choices(list(kinds), list(kinds.values()))[0]()
        longest = max(len(sentence.words) for sentence in lesson.sentences)
        short = [s for s in self._random.sample(self._unlabelled, 40) if len(s.words) <= longest]
        strangers = list(map(Topic, self._random.sample(self._names, _STRANGERS)))
        return replace(lesson, strangers=strangers, unlabelled=short[:_UNLABELLED])

    def _of_a_scheme(self) -> Lesson:
        random = self._random
        scheme, sentences = random.choice(self._schemes)
        batch = self._batch(sentences, _BATCH)
        if random.random() < 0.12:
            return _by_parents(scheme, batch)
        richness, with_parents = random.random(), random.random() < 0.2
        others = [sentence for sentence in sentences if sentence not in batch]
        topics = {}
        for key, topic in scheme.topics.items():
            if random.random() < 0.9:
                phrases = _phrases(others, key) if richness < 0.2 else []
                topics[key] = Topic(
                    random.choice([key, key, *topic.other_names]),
                    topic.parent if with_parents else "",
                    topic.description if 0.1 < richness < 0.3 else "",
                    tuple(random.sample(phrases, min(len(phrases), random.randint(1, 3)))),
                )
        names = [topic.name for topic in topics.values()]
        return Lesson(
            [self._coded(s, names) if random.random() < 0.1 else s for s in batch], topics
        )

    def _public_set(self) -> Lesson:
        weights = [len(sentences) ** 0.5 for sentences in self._public.values()]
        [name] = self._random.choices(list(self._public), weights)
        batch, names = self._batch(self._public[name], _BATCH), list(_named(self._public[name]))
        absent = self._random.sample(names, min(len(names), 14))
        topics = _named(batch) | {other: Topic(other) for other in absent}
        return Lesson(batch, topics, dialect=name in _MANY_NEUTRALS)

    def _free(self) -> Lesson:
        batch = self._batch(self._freely_named, _BATCH)
        return Lesson(batch, _named(batch), complete=False)

    def _literal(self) -> Lesson:
        """A target's own words stand as its topic, since users also ask for "pizza" or "hinge"."""
        batch = [
            sentence._replace(
                labels=tuple(
                    label._replace(topic=_text(sentence, label.target).lower())
                    for label in sentence.labels
                    if label.target
                )
            )
            for sentence in self._batch(self._targeted, _BATCH // 2)
        ]
        return Lesson(batch, _named(batch), complete=False)

    def _coded(self, sentence: Sentence, names: list[str]) -> Sentence:
        """With a code, user name or anonymised name that is spelt like a topic, as in DRIVER1."""
        random, words = self._random, sentence.words
        letters = random.choice(re.findall("[a-z]+", random.choice(names).lower()) or ["x"])
        code = f"{letters}{random.choice([1, 1, 2, 2, 3, random.randrange(100)])}"
        if places := [i for i, word in enumerate(words) if word.lower() in _PRONOUNS]:
            return Sentence(
                (*words[: places[0]], code, *words[places[0] + 1 :]), sentence.labels, places[0]
            )
        if random.random() < 0.5:
            kept = words if words[-1].isalnum() else words[:-1]
            return Sentence(
                (*kept, random.choice(["in", "at", "with"]), code), sentence.labels, len(kept) + 1
            )
        opening = (code, *random.choice([["-"], ["is", "one", ","], ["is"], ["has"]]))
        labels = tuple(
            label._replace(
                target=_moved(label.target, len(opening)),
                evidence=_moved(label.evidence, len(opening)),
            )
            for label in sentence.labels
        )
        return Sentence((*opening, *words), labels, 0)

    def _batch(self, sentences: list[Sentence], size: int) -> list[Sentence]:
        """Of like length, to save padding."""
        drawn = self._random.sample(sentences, min(len(sentences), 3 * size))
        start = max(min(self._random.randrange(3) * size, len(drawn) - size), 0)
        return sorted(drawn, key=lambda sentence: len(sentence.words))[start : start + size]

    def _from_files(self, paths: list[Path]) -> list[Sentence]:
        sentences = self._sentences(r for path in paths for r in read_labelled(path).reviews)
        return self._random.sample(sentences, min(len(sentences), _MOST_PER_SET))

    def _sentences(self, reviews: Iterable[Review]) -> list[Sentence]:
        return [
            sentence
            for review in reviews
            if overlap_key(review.text) not in self._held_out
            for sentence in topic_sentences(review)
            if len(sentence.words) <= _MOST_WORDS
            and overlap_key("".join(sentence.words)) not in self._held_out
        ]

    def _plain_sentences(self, path: Path) -> Iterator[Sentence]:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            lines = file.readlines()
        for line in self._random.sample(lines, len(lines)):
            sentences = self._sentences([Review(json.loads(line)["text"])])
            yield from (sentence for sentence in sentences if 4 < len(sentence.words) < 30)


def _by_parents(scheme: Scheme, batch: list[Sentence]) -> Lesson:
    parents = {name: topic.parent for name, topic in scheme.topics.items()}
    sentences = [
        s._replace(labels=tuple(label._replace(topic=parents[label.topic]) for label in s.labels))
        for s in batch
    ]
    return Lesson(sentences, {parent: Topic(parent) for parent in parents.values()})


def _named(sentences: list[Sentence]) -> dict[str, Topic]:
    names = dict.fromkeys(label.topic for sentence in sentences for label in sentence.labels)
    return {name: Topic(name) for name in names}


def _phrases(sentences: list[Sentence], topic: str) -> list[str]:
    """From target to evidence, for each label with the topic."""
    return [
        _text(sentence, range(min(words), max(words) + 1))
        for sentence in sentences
        for label in sentence.labels
        if label.topic == topic and (words := [*label.target, *label.evidence])
    ]


def _text(sentence: Sentence, words: range) -> str:
    return " ".join(sentence.words[words.start : words.stop])


def _moved(span: range, by: int) -> range:
    return range(span.start + by, span.stop + by) if span else span
