"""Everything that is learnt from in other languages, with nothing that is held out."""

import ast
import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from aspectlens.inference.pieces import PieceEncoder
from aspectlens.labels.formats import LabelledFile, read_labelled
from aspectlens.records import Opinion, Review, Span
from aspectlens.training.examples import Example, Label, Supervision, positions
from aspectlens.training.topics.batches import Sentence, TopicLabel
from recipes import held_out
from recipes.config import Config
from recipes.corpus import KIND_DEV_EVERY, WRITTEN, Filter, Pool, whole_text
from recipes.multilingual import sources
from recipes.point_labels import written_examples
from recipes.sources import unlabelled_file

_MOST_WORDS, _MOST_DEV_REVIEWS = 70, 500
_CHINESE_REVIEWS = 12_000
_WRITTEN_DEV_EVERY = 12
_TRANSLATED = Supervision(judged=True, style=7)
_POLARITIES = {"pos": "positive", "neu": "neutral", "neg": "negative"}


class Translation(NamedTuple):
    english: tuple[str, ...]
    words: tuple[str, ...]


@dataclass
class ForeignCorpus:
    labelled: list[Pool]
    dev: dict[str, list[Example]]
    topic_sets: dict[str, list[Sentence]]
    translations: list[Translation]
    unlabelled: list[str]  # each sentence's words, joined by spaces


def is_dev_review(name: str, number: int) -> bool:
    """Where a set has no dev file, every so many of its training reviews stand in for one."""
    every = KIND_DEV_EVERY if name == sources.KIND_SET else 10
    return name in sources.WITHOUT_DEV and number % every == 0


def train_and_dev(data: Path, name: str) -> tuple[list[Review], list[Review]]:
    train, dev = (
        [review for path in sources.set_files(data, name, split) for review in _read(path)]
        for split in ("train", "dev")
    )
    dev += [review for number, review in enumerate(train) if is_dev_review(name, number)]
    return [review for number, review in enumerate(train) if not is_dev_review(name, number)], dev


def foreign_dev_files(data: Path) -> dict[str, LabelledFile]:
    def dev(name: str) -> LabelledFile:
        family = read_labelled(sources.set_files(data, name)[0]).family
        return LabelledFile(family, train_and_dev(data, name)[1][:_MOST_DEV_REVIEWS])

    return {name: dev(name) for name in sources.TUNING_SETS} | {"kinds": dev(sources.KIND_SET)}


def read_foreign_corpus(data: Path, encoder: PieceEncoder) -> ForeignCorpus:
    sets = {name: train_and_dev(data, name) for name in sources.TRAINED_SETS}
    keep = Filter(_unseen_keys(data), encoder.sentences)
    labelled = [
        Pool(s.name, s.weight, keep.examples(sets[s.name][0], s.supervision))
        for s in sources.OPINION_SETS
    ]
    kinds = [review for review in sets[sources.KIND_SET][0] if keep.allows(review.text)]
    labelled.append(Pool(sources.KIND_SET, 2, [whole_text(r, encoder.sentences) for r in kinds]))
    topic_sets = {name: keep.topics(sets[name][0]) for name in sources.TOPIC_SETS}
    translations = []
    for domain, weight in sources.PARALLEL_DOMAINS.items():
        lines = list(_translated_lines(data, domain, keep, encoder))
        translations += [Translation(english, line.words) for english, line, _ in lines]
        whole = [line for _, line, has_labels in lines if has_labels]
        labelled.append(Pool(sources.PARALLEL_SET, weight, list(map(_example, whole))))
        topic_sets[f"{sources.PARALLEL_SET} {domain}"] = whole
    with gzip.open(unlabelled_file(data, sources.CHINESE), "rt", encoding="utf-8") as file:
        chinese = [json.loads(line)["text"] for line in islice(file, 0, None, 5)]
    everything = Filter(set(), encoder.sentences)
    return ForeignCorpus(
        labelled,
        {
            name: everything.examples(sets[name][1], Supervision(judged=True))
            for name in sets
            if name.startswith("semeval16-restaurant")
        },
        topic_sets,
        translations,
        keep.plain([*chinese[:_CHINESE_REVIEWS], *(r.text for t, _ in sets.values() for r in t)]),
    )


def read_written(config: Config, encoder: PieceEncoder) -> tuple[Pool, list[Example]]:
    """The model-labelled sentences of other languages: those to learn from, and those for dev."""
    paths = sorted(config.labels.glob("points/languages/*.txt"))
    examples = [example for path in paths for example in written_examples(path, encoder.sentences)]
    dev = examples[::_WRITTEN_DEV_EVERY]
    keep = Filter(_unseen_keys(config.data) | {held_out.overlap_key(e.words) for e in dev})
    return Pool(WRITTEN, 1, [example for example in examples if keep.allows(example.words)]), dev


def _unseen_keys(data: Path) -> set[str]:
    unseen = [r.text for name in sources.TRAINED_SETS for r in train_and_dev(data, name)[1]]
    unseen += [review.text for path in sources.test_files(data) for review in _read(path)]
    return held_out.keys_of(unseen) | held_out.dev_keys(data) | held_out.test_keys(data)


def _read(path: Path) -> list[Review]:
    return read_labelled(path).reviews


def _translated_lines(
    data: Path, domain: str, keep: Filter, encoder: PieceEncoder
) -> Iterator[tuple[tuple[str, ...], Sentence, bool]]:
    """Each line's English words, its translation, and whether all of its labels could be read."""
    files = {
        language: sources.parallel_file(data, domain, language) for language in sources.LANGUAGES
    }
    lines = {language: path.read_text("utf-8").split("\n") for language, path in files.items()}
    for line, *others in zip(lines.pop("en"), *lines.values(), strict=False):
        english, _ = _sentence(line, encoder)
        text = line.partition("####")[0]
        if english.words and all(map(keep.allows, [text, *map(_forms, encoder.sentences(text))])):
            for other in others:
                sentence, has_labels = _sentence(other, encoder)
                if 0 < len(sentence.words) <= _MOST_WORDS and keep.allows(sentence.words):
                    yield english.words, sentence, has_labels and bool(sentence.labels)


def _forms(words: list) -> list[str]:
    return [word.form for word in words]


def _sentence(line: str, encoder: PieceEncoder) -> tuple[Sentence, bool]:
    text, _, tuples = line.partition("####")
    words = [word for sentence in encoder.sentences(text) for word in sentence]
    try:
        opinions = [_opinion(text, *labels) for labels in ast.literal_eval(tuples.strip())]
    except (SyntaxError, ValueError, TypeError, KeyError):
        return Sentence(tuple(_forms(words))), False
    labels = (
        TopicLabel(opinion.topic, opinion.polarity, positions(opinion.target, words), range(0))
        for opinion in opinions
    )
    return Sentence(tuple(_forms(words)), tuple(dict.fromkeys(labels))), True


def _opinion(text: str, target: str, category: str, polarity: str) -> Opinion:
    span = None
    if target.upper() != "NULL":
        start = text.lower().index(target.lower())
        span = Span(text[start : start + len(target)], start, start + len(target))
    topic = " ".join(category.lower().replace("#", " ").replace("_", " ").split())
    return Opinion(target=span, topic=topic, polarity=_POLARITIES[polarity[:3].lower()])


def _example(sentence: Sentence) -> Example:
    labels = (Label(a.target, a.evidence, a.polarity, True, False) for a in sentence.labels)
    return Example(list(sentence.words), list(dict.fromkeys(labels)), _TRANSLATED)
