"""Labelled reviews as tensors, and those in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from aspectlens.papers.runtime.questions import Passages, Question, to_arrays
from aspectlens.papers.runtime.topic_words import topic_words
from aspectlens.papers.runtime.vocabulary import Vocabulary
from aspectlens.papers.training.corpus import Corpus
from aspectlens.papers.training.network import Inputs
from aspectlens.records import Review

# Sorting within so many batches spares most of the padding, and leaves the order random.
_BATCHES_PER_POOL = 16


@dataclass(frozen=True)
class Lessons:
    """For each question and row of the output: how many labels say each polarity, and if any."""

    inputs: Inputs
    label_counts: Tensor
    present: Tensor

    def __len__(self) -> int:
        return len(self.present)

    def shuffled_batches(self, size: int) -> Iterator["Lessons"]:
        lengths = self.inputs.mask.sum(1)
        pools = torch.randperm(len(self)).split(size * _BATCHES_PER_POOL)
        batches = [
            b for pool in pools for b in pool[lengths[pool].argsort(stable=True)].split(size)
        ]
        return (self._select(batches[i]) for i in torch.randperm(len(batches)))

    def batches(self, size: int) -> Iterator["Lessons"]:
        return map(self._select, self.inputs.mask.sum(1).argsort(stable=True).split(size))

    def _select(self, rows: Tensor) -> "Lessons":
        whole = self.inputs
        length = int(whole.words[rows].count_nonzero(1).max())
        aspect_length = int(whole.aspect[rows].count_nonzero(1).max())
        inputs = whole._replace(
            words=whole.words[rows, :length],
            target=whole.target[rows, :length],
            clause=whole.clause[rows, :length],
            aspect=whole.aspect[rows, :aspect_length],
        )
        return Lessons(inputs, self.label_counts[rows], self.present[rows])


def make_lessons(
    reviews: Sequence[Review], corpus: Corpus, vocabulary: Vocabulary, detects: bool
) -> Lessons:
    """A model that detects gets each passage once, with all topics; others get each opinion."""
    row_of = {name: row for row, name in enumerate(corpus.topics)}
    topics = [topic_words(name, corpus.language) for name in corpus.topics if detects]
    questions: list[Question] = []
    labels = []
    for review in reviews:
        passages = Passages(review.text)
        place = {words: i for i, words in enumerate(passages.forms, len(questions))}
        if detects:
            questions += [Question(words, range(0), topics[0]) for words in passages.forms]
        for opinion in review.opinions:
            for question in passages.questions(opinion, corpus.subject, corpus.language):
                if detects and opinion.topic in row_of:
                    labels.append((place[question.words], row_of[opinion.topic], opinion.polarity))
                elif not detects and opinion.polarity in corpus.labels:
                    labels.append((len(questions), 0, opinion.polarity))
                    questions.append(question)
    label_counts = torch.zeros(len(questions), len(topics) or 1, len(corpus.labels))
    present = torch.zeros(label_counts.shape[:2])
    for number, row, polarity in labels:
        present[number, row] = 1
        if polarity in corpus.labels:
            label_counts[number, row, corpus.labels.index(polarity)] += 1
    arrays = to_arrays(questions, topics, vocabulary)
    inputs = Inputs(**{name: torch.from_numpy(array) for name, array in arrays.items()})
    return Lessons(inputs, label_counts, present)
