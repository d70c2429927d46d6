"""Changes to a drawn sentence: how people type, and the questions and headings they write under."""

from collections import defaultdict
from random import Random

from aspectlens.inference import heads
from aspectlens.training.augmentation import augment, joined, with_another_target
from aspectlens.training.examples import Example, Point
from recipes.corpus import Corpus
from recipes.point_labels import with_points

MARKERS = heads.ASKS[:3]
_KIND_UNDER = {"good": "praise", "bad": "problem", "wishes": "request"}
_LONGEST_HEADING = 4
_SPEAKS_FOR_ITSELF = 5  # a sentence of this many words means the same under any question


class Variation:
    def __init__(self, corpus: Corpus) -> None:
        self._headings: dict[str, list[list[str]]] = defaultdict(list)
        for example in (e for pool in corpus.labelled for e in pool.examples):
            for kind, quote, _ in example.points:
                in_a_review = example.marker != heads.QUESTION_MARKER or kind != heads.KINDS[-1]
                if kind not in heads.POINT_KINDS and in_a_review and len(quote) <= _LONGEST_HEADING:
                    words = example.words[quote.start : quote.stop]
                    self._headings[kind.partition(":")[2]].append(words)
        self._subjects = [
            sentence.example.words[subject.start : subject.stop]
            for sentence in corpus.real
            for kind, _, subjects in sentence.example.points
            if kind in ("problem", "praise")
            for subject in subjects
        ]

    def labelled(self, example: Example, others: list[Example], random: Random) -> Example:
        if not example.supervision.points:
            if random.random() < 0.15:
                example = with_another_target(example, others, random)
            return augment(example, others, random)
        if example.marker == heads.QUESTION_MARKER:
            return example
        chance = random.random()
        if chance < 0.04 and self._subjects:
            return self._bare_answer(random)
        example = augment(example, others, random)
        if example.points and all(point.kind in heads.POINT_KINDS for point in example.points):
            if chance < 0.2:
                example = example._replace(marker=example.marker or _marker_for(example, random))
            if chance < 0.08 or (example.marker and chance > 0.9):
                return self._under_a_heading(example, random.choice(others), random)
        return example

    def unlabelled(
        self, example: Example, other: Example, marked_share: float, random: Random
    ) -> Example:
        """The teacher says what the sentence then means."""
        if random.random() < 0.5:
            example = augment(example, [other], random)
        if random.random() >= marked_share:
            return example
        example = example._replace(marker=random.choice(MARKERS))
        return self._under_a_heading(example, other, random) if random.random() < 0.1 else example

    def _bare_answer(self, random: Random) -> Example:
        """One to three things, which only their question makes good, bad or wished for."""
        marker, words, points = random.choice(MARKERS), [], []
        for number in range(random.choice([1, 1, 2, 3])):
            words += random.choice([[","], ["and"]]) if number else []
            article, subject = random.choice([[], ["the"]]), random.choice(self._subjects)
            quote = range(len(words), len(words) + len(article) + len(subject))
            words += article + subject
            points.append(Point(_KIND_UNDER[marker], quote, (quote[len(article) :],)))
        return with_points(words, points, marker)

    def _under_a_heading(self, example: Example, other: Example, random: Random) -> Example:
        """With a heading in place of its marker, and now and then another sentence before it."""
        asks = example.marker or heads.ASKS[-1]
        if not self._headings[asks]:
            return example
        words = random.choice(self._headings[asks])
        heading = with_points(words, [Point(f"heading:{asks}", range(len(words)))], None)
        if random.random() < 0.1:
            return joined(heading, [":"], heading._replace(words=[], points=()))
        headed = joined(heading, [random.choice(":::-")], example._replace(marker=None))
        return joined(other, [], headed) if not other.marker and random.random() < 0.25 else headed


def _marker_for(example: Example, random: Random) -> str | None:
    kinds = {point.kind for point in example.points}
    suited = [marker for marker, kind in _KIND_UNDER.items() if kind in kinds]
    if len(example.words) >= _SPEAKS_FOR_ITSELF * len(example.points) and random.random() < 0.5:
        return random.choice(MARKERS)
    return random.choice(suited) if suited else None
