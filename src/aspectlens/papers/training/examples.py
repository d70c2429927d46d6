"""Labelled reviews as tensors, and those in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from aspectlens.papers.runtime.queries import Passages, Query, to_arrays
from aspectlens.papers.runtime.topic_words import topic_words
from aspectlens.papers.runtime.vocabulary import Vocabulary
from aspectlens.papers.training.corpus import Corpus
from aspectlens.papers.training.network import Inputs
from aspectlens.records import Review

# Sorting within so many batches spares most of the padding, and leaves the order random.
_BATCHES_PER_POOL = 16


@dataclass(frozen=True)
class Examples:
    """Queries with their labels: for each row of output, the count of each polarity, and if any."""

    inputs: Inputs
    label_counts: Tensor
    present: Tensor

    def __len__(self) -> int:
        return len(self.present)

    def shuffled_batches(self, size: int) -> Iterator["Examples"]:
        lengths = self.inputs.mask.sum(1)
        pools = torch.randperm(len(self)).split(size * _BATCHES_PER_POOL)
        batches = [
            b for pool in pools for b in pool[lengths[pool].argsort(stable=True)].split(size)
        ]
        return (self._select(batches[i]) for i in torch.randperm(len(batches)))

    def batches(self, size: int) -> Iterator["Examples"]:
        return map(self._select, self.inputs.mask.sum(1).argsort(stable=True).split(size))

    def _select(self, rows: Tensor) -> "Examples":
        whole = self.inputs
        length = int(whole.words[rows].count_nonzero(1).max())
        aspect_length = int(whole.aspect[rows].count_nonzero(1).max())
        inputs = whole._replace(
            words=whole.words[rows, :length],
            target=whole.target[rows, :length],
            clause=whole.clause[rows, :length],
            aspect=whole.aspect[rows, :aspect_length],
        )
        return Examples(inputs, self.label_counts[rows], self.present[rows])


def make_examples(
    reviews: Sequence[Review], corpus: Corpus, vocabulary: Vocabulary, detects: bool
) -> Examples:
    """An example for each opinion or, for a model that detects, for each passage."""
    row_of = {name: row for row, name in enumerate(corpus.topics)}
    topics = [topic_words(name, corpus.language) for name in corpus.topics if detects]
    queries: list[Query] = []
    labels = []
    for review in reviews:
        passages = Passages(review.text)
        place = {words: i for i, words in enumerate(passages.forms, len(queries))}
        if detects:
            queries += [Query(words, range(0), topics[0]) for words in passages.forms]
        for opinion in review.opinions:
            for query in passages.queries(opinion, corpus.subject, corpus.language):
                if detects and opinion.topic in row_of:
                    labels.append((place[query.words], row_of[opinion.topic], opinion.polarity))
                elif not detects and opinion.polarity in corpus.labels:
                    labels.append((len(queries), 0, opinion.polarity))
                    queries.append(query)
    label_counts = torch.zeros(len(queries), len(topics) or 1, len(corpus.labels))
    present = torch.zeros(label_counts.shape[:2])
    for number, row, polarity in labels:
        present[number, row] = 1
        if polarity in corpus.labels:
            label_counts[number, row, corpus.labels.index(polarity)] += 1
    arrays = to_arrays(queries, topics, vocabulary)
    inputs = Inputs(**{name: torch.from_numpy(array) for name, array in arrays.items()})
    return Examples(inputs, label_counts, present)
