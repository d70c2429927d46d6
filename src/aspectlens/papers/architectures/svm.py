"""A linear SVM (Kiritchenko et al. 2014) on n-grams and counts of a sentiment lexicon's words."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from scipy import sparse
from sklearn.svm import LinearSVC
from torch import Tensor, nn
from vaderSentiment.vaderSentiment import NEGATE, SentimentIntensityAnalyzer

from aspectlens.papers.runtime.vocabulary import FIRST_WORD_ROW
from aspectlens.papers.training import layers
from aspectlens.papers.training.network import Inputs, Network, NetworkConfig, Outputs

_WINDOW = 5
_NEGATION_REACH = 3
_NEGATIONS = frozenset([*NEGATE, "n't", "no"])
_HASHED = 262_139  # a prime, so that n-grams spread evenly over the columns
_COUNTS = 8
_PRIME = 1_000_003


@cache
def lexicon() -> dict[str, float]:
    """VADER's lexicon (Hutto and Gilbert 2014), from -4 to 4. Negations have an entry too."""
    return dict(SentimentIntensityAnalyzer().lexicon) | dict.fromkeys(sorted(_NEGATIONS), 0.0)


def word_table(words: Sequence[str]) -> Tensor:
    """In place of vectors: each word's sentiment, and whether it negates."""
    rows = [(lexicon().get(word, 0.0), word in _NEGATIONS) for word in words]
    return torch.tensor([(0.0, False)] * FIRST_WORD_ROW + rows, dtype=torch.float16)


class Svm(Network):
    needs_vectors = False

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config, _COUNTS + _HASHED)
        self.cost = config.setting.cost

    def forward(self, inputs: Inputs) -> Outputs:
        columns, values = self._sparse_features(inputs)
        weights = nn.functional.embedding(columns, self.output.weight.T)
        return {"polarity": values[:, None] @ weights + self.output.bias}

    @torch.no_grad()
    def fit(self, inputs: Inputs, label_counts: Tensor) -> None:
        columns, values = self._sparse_features(inputs)
        rows = torch.arange(len(columns))[:, None].expand_as(columns)
        used = values != 0
        places = (rows[used].int().numpy(), columns[used].int().numpy())
        shape = (len(columns), _COUNTS + _HASHED)
        matrix = sparse.csr_array((values[used].numpy(), places), shape)
        examples, labels = np.nonzero(counts := label_counts[:, 0].numpy())
        svm = LinearSVC(C=self.cost, max_iter=10_000, random_state=0)
        svm.fit(matrix[examples], labels, sample_weight=counts[examples, labels])
        weights, bias = torch.tensor(svm.coef_), torch.tensor(svm.intercept_)
        if len(weights) == 1:  # two classes get one boundary
            weights, bias = torch.cat([-weights, weights]), torch.cat([-bias, bias])
        self.output.weight.copy_(weights)
        self.output.bias.copy_(bias)

    def _sparse_features(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """The column and the value of every feature, in a row for each query."""
        words, mask = inputs.words, inputs.mask
        distances = layers.target_distances(inputs.target)
        in_target, in_window = mask & (distances == 0), mask & (distances <= _WINDOW)
        pairs = words * _PRIME + layers.neighbours(words)[1]
        grams = [(words, mask), (words, in_target), (words, in_window), (pairs, in_window)]
        columns = [
            _COUNTS + (gram * len(grams) + kind) * _PRIME % _HASHED
            for kind, (gram, _) in enumerate(grams)
        ]
        sentiment = self._sentiment(words)
        counts = [
            (measure * scope).sum(1, keepdim=True)
            for scope in (mask, in_window)
            for measure in (sentiment > 0, sentiment < 0, sentiment.relu(), (-sentiment).relu())
        ]
        count_columns = torch.arange(_COUNTS).expand(words.shape[0], -1)
        values = [value.float() for value in (*counts, *(scope for _, scope in grams))]
        return torch.cat([count_columns, *columns], 1), torch.cat(values, 1)

    def _sentiment(self, words: Tensor) -> Tensor:
        """Each word's sentiment, with its sign turned shortly after a negation."""
        sentiment, negates = self.vectors.plain(words).unbind(-1)
        negated = torch.zeros_like(negates)
        for _ in range(_NEGATION_REACH):
            negates = layers.neighbours(negates)[0]
            negated = negated + negates
        return torch.where(negated > 0, -sentiment, sentiment)
