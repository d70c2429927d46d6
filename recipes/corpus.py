"""The first stage: everything that is learnt from, as words, and with nothing that is held out."""

import csv
import gzip
import json
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from aspectlens.labels.formats import read_labelled
from aspectlens.records import Review
from aspectlens.text.sentences import Splitter, split_sentences
from aspectlens.training.examples import Example, Supervision, sentence_examples
from aspectlens.training.topics.batches import Sentence, topic_sentences
from recipes import held_out, sources
from recipes.config import Config
from recipes.held_out import overlap_key
from recipes.paraphrases import Group, read_paraphrases
from recipes.point_labels import (
    RealSentence,
    real_sentences,
    review_key,
    written_examples,
)
from recipes.schemes import Scheme, read_schemes

WRITTEN = "model-labelled"
_OPINIONS = Supervision(judged=True, mentions=True, evidence=True)
_WRITTEN_POINT_WEIGHT = 3
_MOST_WORDS = 60
KIND_DEV_EVERY = 4


class Pool(NamedTuple):
    """Sentences of one source. `weight` is how often each is drawn, relatively."""

    name: str
    weight: float
    examples: list[Example]


@dataclass
class Corpus:
    labelled: list[Pool]
    dev: dict[str, list[Example]]
    unlabelled: dict[str, list[str]]  # by domain, each sentence's words joined by spaces
    real: list[RealSentence]
    topic_sets: dict[str, list[Sentence]]
    schemes: list[tuple[Scheme, list[Sentence]]]
    paraphrases: list[list[Group]]
    intents: list[list[str]]

    def sentence_counts(self) -> dict[str, int]:
        counts = counts_by_source(self.labelled, self.topic_sets)
        counts[WRITTEN] += sum(len(sentences) for _, sentences in self.schemes)
        counts[WRITTEN] += sum(len(group.quotes) for some in self.paraphrases for group in some)
        counts[sources.INTENT_SET] = sum(map(len, self.intents))
        return counts | {"unlabelled": sum(map(len, self.unlabelled.values()))}


def counts_by_source(pools: list[Pool], topic_sets: dict[str, list[Sentence]]) -> dict[str, int]:
    counts = {name: len(sentences) for name, sentences in topic_sets.items()}
    for name in {pool.name for pool in pools}:
        counts[name] = sum(len(pool.examples) for pool in pools if pool.name == name)
    return counts


def is_dev_review(key: str) -> bool:
    """One in sixteen of the reviews with model-labelled points is never learnt from."""
    return key.startswith("0")


def unlabelled_reviews(data: Path) -> dict[str, dict[str, str]]:
    """Each domain's texts, by their keys."""
    reviews = {}
    for domain in sources.UNLABELLED:
        with gzip.open(sources.unlabelled_file(data, domain), "rt", encoding="utf-8") as file:
            texts = (json.loads(line)["text"] for line in file)
            reviews[domain] = {review_key(text): text for text in texts}
    return reviews


def dev_sentences(config: Config) -> list[RealSentence]:
    sentences = real_sentences(config.labels, ChainMap(*unlabelled_reviews(config.data).values()))
    return [sentence for sentence in sentences if is_dev_review(sentence.review)]


def kind_reviews(data: Path) -> tuple[list[Review], list[Review]]:
    """Mini-BAR's training reviews, and those of them that stand in for its missing dev file."""
    files = sources.set_files(data, sources.KIND_SET, "train")
    reviews = [review for path in files for review in read_labelled(path).reviews]
    return [r for i, r in enumerate(reviews) if i % KIND_DEV_EVERY], reviews[::KIND_DEV_EVERY]


def semeval_dev(data: Path) -> dict[str, list[Review]]:
    """SemEval-2014 has no dev file, but other sets' dev files keep some of it out of training."""
    unseen = held_out.dev_keys(data)
    return {
        name: [review for review in _reviews(data, name) if overlap_key(review.text) in unseen]
        for name in ("semeval14-restaurant", "semeval14-laptop")
    }


class Filter:
    """Turns reviews into sentences, without those that are held out."""

    def __init__(self, keys: set[str], split: Splitter = split_sentences) -> None:
        self._keys, self._split = keys, split

    def allows(self, words: str | Iterable[str]) -> bool:
        return overlap_key(words) not in self._keys

    def examples(self, reviews: Iterable[Review], supervision: Supervision) -> list[Example]:
        allowed = (review for review in reviews if self.allows(review.text))
        return [e for e in _examples(allowed, supervision, self._split) if self.allows(e.words)]

    def topics(self, reviews: Iterable[Review]) -> list[Sentence]:
        sentences = (
            s for r in reviews if self.allows(r.text) for s in topic_sentences(r, self._split)
        )
        return [s for s in sentences if len(s.words) <= _MOST_WORDS and self.allows(s.words)]

    def plain(self, texts: Iterable[str]) -> list[str]:
        sentences = {
            overlap_key(forms): " ".join(forms)
            for text in texts
            for words in self._split(text)
            if len(forms := [word.form for word in words]) <= _MOST_WORDS
        }
        return [sentence for key, sentence in sentences.items() if key not in self._keys]


def read_corpus(config: Config) -> Corpus:
    data, labels = config.data, config.labels
    reviews = unlabelled_reviews(data)
    real = list(real_sentences(labels, ChainMap(*reviews.values())))
    kinds, kinds_dev = kind_reviews(data)
    dev = {"points": [s.example for s in real if is_dev_review(s.review)]}
    for name, some in (
        semeval_dev(data) | {"mams-terms": _reviews(data, "mams-terms", "dev")}
    ).items():
        dev[name] = list(_examples(some, Supervision(mentions=True)))
    keep = Filter(
        held_out.dev_keys(data)
        | held_out.test_keys(data)
        | {overlap_key(example.words) for example in dev["points"]}
        | {overlap_key(review.text) for review in kinds_dev}
    )
    real = [sentence for sentence in real if keep.allows(sentence.example.words)]
    written = {
        path: read_labelled(path).reviews
        for pattern in ("*.txt", "faults/*.txt")
        for path in sorted(labels.glob(pattern))
    }
    labelled = [
        *(
            Pool(s.name, s.weight, keep.examples(_reviews(data, s.name), s.supervision))
            for s in sources.OPINION_SETS
        ),
        *(Pool(WRITTEN, 1.2, keep.examples(some, _OPINIONS)) for some in written.values()),
        Pool(WRITTEN, 1, [sentence.example for sentence in real]),
        *(
            Pool(WRITTEN, _WRITTEN_POINT_WEIGHT, [e for e in examples if keep.allows(e.words)])
            for examples in map(written_examples, sorted(labels.glob("points/written/*.txt")))
        ),
        Pool(sources.KIND_SET, 1, [whole_text(r) for r in kinds if keep.allows(r.text)]),
    ]
    topic_sets = {name: keep.topics(_reviews(data, name)) for name in sources.TOPIC_SETS}
    topic_sets[WRITTEN] = keep.topics(r for p in written if p.parent == labels for r in written[p])
    return Corpus(
        labelled,
        dev,
        {domain: keep.plain(texts.values()) for domain, texts in reviews.items()},
        real,
        topic_sets,
        [(scheme, keep.topics(scheme.reviews)) for scheme in read_schemes(labels)[0]],
        [
            [group._replace(quotes=list(filter(keep.allows, group.quotes))) for group in domain]
            for domain in read_paraphrases(labels)
        ],
        [list(filter(keep.allows, texts)) for texts in _intents(data)],
    )


def _reviews(data: Path, name: str, split: str = "train") -> list[Review]:
    return [r for path in sources.set_files(data, name, split) for r in read_labelled(path).reviews]


def _examples(
    reviews: Iterable[Review], supervision: Supervision, split: Splitter = split_sentences
) -> Iterator[Example]:
    for review in reviews:
        if supervision.mentions and not supervision.judged:
            # SemEval-2014 labels its categories apart from its terms; they are not implicit ones.
            review = Review(review.text, [opinion for opinion in review.opinions if opinion.target])
        yield from sentence_examples(review, supervision, split)


def whole_text(review: Review, split: Splitter = split_sentences) -> Example:
    words = [word.form for sentence in split(review.text) for word in sentence]
    present = {opinion.kind for opinion in review.opinions}
    kinds = tuple((kind, kind in present) for kind in ("problem", "request"))
    return Example(words or ["."], [], Supervision(), kinds=kinds)


def _intents(data: Path) -> list[list[str]]:
    by_intent = defaultdict(list)
    for path in sources.set_files(data, sources.INTENT_SET, "train"):
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                by_intent[row["category"]].append(row["text"])
    return list(by_intent.values())
