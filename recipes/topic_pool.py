"""The topic network's batches. Each is from one scheme, whose names change every time."""

import re
from dataclasses import replace
from random import Random

from aspectlens.inference.heads import POINT_KINDS
from aspectlens.inference.topics.definitions import Topic
from aspectlens.text.sentences import split_sentences
from aspectlens.training.examples import Point
from aspectlens.training.topics.batches import Sentence, TopicBatch, TopicLabel
from recipes.corpus import WRITTEN, Corpus
from recipes.point_labels import RealSentence
from recipes.schemes import Scheme

_MANY_NEUTRALS = ("mams-categories", "semeval14-restaurant")
# Each sentence's states are computed once and kept, so a short run draws on fewer sentences.
_PER_SET_AND_STEP, _PER_DOMAIN_AND_STEP = 0.55, 1.0
_BATCH, _STRANGERS, _UNLABELLED, _VERDICTS = 32, 8, 32, 5
_PRONOUNS = ("it", "they", "this", "them", "he", "she", "here", "there")


class TopicPool:
    def __init__(self, corpus: Corpus, steps: int, random: Random) -> None:
        self._random, self._schemes, self._paraphrases = random, corpus.schemes, corpus.paraphrases
        self._names = [
            name
            for scheme, _ in self._schemes
            for first, topic in scheme.topics.items()
            for name in (first, *topic.other_names)
        ]
        self._public = {
            name: self._some(sentences, round(_PER_SET_AND_STEP * steps))
            for name, sentences in corpus.topic_sets.items()
        }
        self._targeted = [
            s for some in self._public.values() for s in some if any(a.target for a in s.labels)
        ]
        self._freely_named = self._public.pop(WRITTEN)
        self._public_names = {name: list(_named(some)) for name, some in self._public.items()}
        named = [s for s in corpus.real if s.names and _is_wholly_named(s)]
        self._real = [[_with_names(sentence, part) for sentence in named] for part in range(2)]
        self._verdicts = [
            Sentence(tuple(sentence.example.words))
            for sentence in corpus.real
            if sentence.example.points and all(map(_is_verdict, sentence.example.points))
        ]
        self._unlabelled = [
            Sentence(tuple(words))
            for sentences in corpus.unlabelled.values()
            for sentence in self._some(sentences, round(_PER_DOMAIN_AND_STEP * steps))
            if len(words := sentence.split(" ")) < 30
        ]

    def imitation(self) -> TopicBatch:
        """A batch with no labels: the network only learns to read like the untouched encoder."""
        names = self._some(self._names, 40)
        return TopicBatch([], {}, list(map(Topic, names)), self._batch(self._unlabelled, 160))

    def batch(self) -> TopicBatch:
        kinds = {
            self._of_a_scheme: 42,
            self._public_set: 24,
            self._real_quotes: 18,
            self._specific: 8,
            self._free: 4,
            self._literal: 4,
        }
        batch = self._random.choices(list(kinds), list(kinds.values()))[0]()
        longest = max(len(sentence.words) for sentence in batch.sentences)
        short = [
            s for s in self._some(self._unlabelled, 4 * _UNLABELLED) if len(s.words) <= longest
        ]
        strangers = list(map(Topic, self._some(self._names, _STRANGERS)))
        return replace(batch, strangers=strangers, unlabelled=short[:_UNLABELLED])

    def _of_a_scheme(self) -> TopicBatch:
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
        return TopicBatch(
            [self._coded(s, names) if random.random() < 0.1 else s for s in batch], topics
        )

    def _public_set(self) -> TopicBatch:
        weights = [len(sentences) ** 0.5 for sentences in self._public.values()]
        [name] = self._random.choices(list(self._public), weights)
        batch = self._batch(self._public[name], _BATCH)
        absent = self._some(self._public_names[name], 14)
        topics = _named(batch) | {other: Topic(other) for other in absent}
        return TopicBatch(batch, topics, many_neutrals=name in _MANY_NEUTRALS)

    def _real_quotes(self) -> TopicBatch:
        """Real sentences under their topics or, less often, their titles. Verdicts have neither."""
        batch = self._batch(self._real[self._random.random() < 0.3], _BATCH)
        return TopicBatch(
            batch + self._some(self._verdicts, _VERDICTS), _named(batch), complete=False
        )

    def _specific(self) -> TopicBatch:
        """Topics such as "will not charge", which praise for the same thing does not belong to."""
        groups, broad = self._random.choice(self._paraphrases), self._random.random() < 0.3
        batch = []
        for group in groups:
            for quote in self._some(group.quotes, 3):
                words = tuple(word.form for some in split_sentences(quote) for word in some)
                name, polarity = group.topic if broad else group.title, POINT_KINDS[group.kind]
                label = TopicLabel(name, polarity, range(0), range(len(words)))
                batch.append(Sentence(words, (label,)))
        topics = {
            name: topic for name, topic in _named(batch).items() if self._random.random() < 0.7
        }
        return TopicBatch(
            batch + self._some(self._verdicts, 2 * _VERDICTS), topics or _named(batch)
        )

    def _free(self) -> TopicBatch:
        batch = self._batch(self._freely_named, _BATCH)
        return TopicBatch(batch, _named(batch), complete=False)

    def _literal(self) -> TopicBatch:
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
        return TopicBatch(batch, _named(batch), complete=False)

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

    def _some(self, items: list, most: int) -> list:
        return self._random.sample(items, min(len(items), most))


def _by_parents(scheme: Scheme, batch: list[Sentence]) -> TopicBatch:
    parents = {name: topic.parent for name, topic in scheme.topics.items()}
    sentences = [
        s._replace(labels=tuple(label._replace(topic=parents[label.topic]) for label in s.labels))
        for s in batch
    ]
    return TopicBatch(sentences, {parent: Topic(parent) for parent in parents.values()})


def _is_verdict(point: Point) -> bool:
    return point.kind.startswith("verdict")


def _is_wholly_named(sentence: RealSentence) -> bool:
    return all(
        point.quote in sentence.names or _is_verdict(point) for point in sentence.example.points
    )


def _with_names(sentence: RealSentence, part: int) -> Sentence:
    """The sentence with each quote's topic (0) or title (1)."""
    labels = (
        TopicLabel(
            sentence.names[quote][part], POINT_KINDS[kind], next(iter(subjects), range(0)), quote
        )
        for kind, quote, subjects in sentence.example.points
        if quote in sentence.names
    )
    return Sentence(tuple(sentence.example.words), tuple(labels))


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
