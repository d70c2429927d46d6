"""Layers that the architectures share. None lets padding change a result."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from aspectlens.papers.runtime.passages import MAX_WORDS
from aspectlens.papers.runtime.vocabulary import PADDING

# The width of every model's word states: LGAJM's 100 units each way. AARCNN's is its vectors'.
WIDTH = 200
_NEVER = -1e9


class WordVectors(nn.Module):
    """Word vectors, kept fixed so that unseen words stay comparable with those trained on."""

    table: Tensor

    def __init__(self, table: Tensor, dropout: float, word_dropout: float) -> None:
        super().__init__()
        self.register_buffer("table", table, persistent=False)
        self.width = table.shape[1]
        self.dropout, self.word_dropout = dropout, word_dropout

    def forward(self, words: Tensor) -> Tensor:
        vectors = self.plain(words)
        if self.training:
            vectors *= torch.rand(*words.shape, 1) >= self.word_dropout
        return self._dropout(vectors)

    def mean(self, words: Tensor) -> Tensor:
        """The mean vector, with dropout so that no target's usual polarity is learnt by heart."""
        return self._dropout(self.plain_mean(words))

    def plain(self, words: Tensor) -> Tensor:
        return nn.functional.embedding(words, self.table).float()

    def plain_mean(self, words: Tensor) -> Tensor:
        return masked_mean(self.plain(words), words != PADDING)

    def _dropout(self, vectors: Tensor) -> Tensor:
        """Applies dropout. On a CPU, PyTorch's own is slower to draw its mask."""
        if not self.training:
            return vectors
        return vectors * (torch.rand_like(vectors) >= self.dropout) / (1 - self.dropout)


class DistanceVectors(nn.Embedding):
    """A learnt vector for each word's distance from the target."""

    def __init__(self, width: int) -> None:
        super().__init__(MAX_WORDS, width)
        nn.init.uniform_(self.weight, -0.1, 0.1)  # PyTorch's own start would drown the words

    def forward(self, target: Tensor) -> Tensor:
        return super().forward(target_distances(target))


class Recurrent(nn.Module):
    """An LSTM or GRU that reads from left to right, and so meets the padding last."""

    def __init__(self, cell: type[nn.LSTM | nn.GRU], inputs: int, width: int) -> None:
        super().__init__()
        self.cells = cell(inputs, width, batch_first=True)

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = self.cells(values)[0]
        return states * mask[..., None]


class BiRecurrent(nn.Module):
    """A Bi-LSTM or Bi-GRU. Reversing each row is faster on a CPU than packing the batch."""

    def __init__(self, cell: type[nn.LSTM | nn.GRU], inputs: int, width: int) -> None:
        super().__init__()
        self.onward = Recurrent(cell, inputs, width - width // 2)
        self.backward = Recurrent(cell, inputs, width // 2)

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        order = (mask.sum(1, keepdim=True) - 1 - positions(mask)).clamp(min=0)
        backward = pick(self.backward(pick(values, order), mask), order) * mask[..., None]
        return torch.cat([self.onward(values, mask), backward], -1)


class AdditiveAttention(nn.Module):
    """The mean of the memory, weighted by softmax(w · tanh(W [memory; query]))."""

    def __init__(self, memory: int, query: int) -> None:
        super().__init__()
        self.of_memory = nn.Linear(memory, WIDTH)
        self.of_query = nn.Linear(query, WIDTH, bias=False)
        self.score = nn.Linear(WIDTH, 1, bias=False)

    def forward(self, memory: Tensor, mask: Tensor, query: Tensor) -> Tensor:
        joined = torch.tanh(self.of_memory(memory) + self.of_query(query)[:, None])
        return attend(self.score(joined).transpose(1, 2), memory, mask)[:, 0]


class BilinearAttention(nn.Module):
    """For each query, the mean of the memory weighted by softmax(tanh(memory W query + b))."""

    def __init__(self) -> None:
        super().__init__()
        self.form = nn.Linear(WIDTH, WIDTH, bias=False)
        self.bias = nn.Parameter(torch.zeros(()))

    def forward(self, memory: Tensor, mask: Tensor, queries: Tensor) -> Tensor:
        scores = torch.tanh(self.form(queries) @ memory.transpose(1, 2) + self.bias)
        return attend(scores, memory, mask)


class Trigrams(nn.Module):
    """A convolution over each word and its two neighbours."""

    def __init__(
        self, inputs: int, filters: int, activation: Callable[[Tensor], Tensor] = torch.relu
    ) -> None:
        super().__init__()
        self.activation = activation
        self.filters = nn.Linear(3 * inputs, filters)

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        before, after = neighbours(values * mask[..., None])
        return self.over(before, values, after) * mask[..., None]

    def over(self, before: Tensor, values: Tensor, after: Tensor) -> Tensor:
        return self.activation(self.filters(torch.cat([before, values, after], -1)))


def neighbours(values: Tensor) -> tuple[Tensor, Tensor]:
    """What stands before and after each position, with zeros past the ends."""
    edge = torch.zeros_like(values[:, :1])
    framed = torch.cat([edge, values, edge], 1)
    return framed[:, :-2], framed[:, 2:]


def positions(row_per_sentence: Tensor) -> Tensor:
    return torch.arange(row_per_sentence.shape[1])[None]


def pick(values: Tensor, order: Tensor) -> Tensor:
    """Gathers `values[sentence, order[sentence, i]]`."""
    rows = order + torch.arange(values.shape[0])[:, None] * values.shape[1]
    return nn.functional.embedding(rows, values.flatten(0, 1))


def last_state(states: Tensor, mask: Tensor) -> Tensor:
    return pick(states, mask.sum(1, keepdim=True) - 1)[:, 0]


def joined_to_each(values: Tensor, vector: Tensor) -> Tensor:
    return torch.cat([values, vector[:, None].expand(-1, values.shape[1], -1)], -1)


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1)


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    return scores.masked_fill(~mask, _NEVER).softmax(-1) * mask


def masked_max(scores: Tensor, mask: Tensor) -> Tensor:
    return scores.masked_fill(~mask, _NEVER).max(-1).values


def attend(scores: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
    """The memory's weighted mean for each row of `scores`."""
    return masked_softmax(scores, mask[:, None]) @ memory


def target_bounds(target: Tensor) -> tuple[Tensor, Tensor]:
    """The position of the target's first word, and that of its last."""
    first = target.argmax(1, keepdim=True)
    return first, first + target.sum(1, keepdim=True) - 1


def target_offsets(target: Tensor) -> Tensor:
    """How many words each position is after the target; below 0 before it, and 0 inside."""
    first, last = target_bounds(target)
    return (positions(target) - first).clamp(max=0) + (positions(target) - last).clamp(min=0)


def target_distances(target: Tensor) -> Tensor:
    return target_offsets(target).abs().clamp(max=MAX_WORDS - 1)


def nearness(target: Tensor, mask: Tensor) -> Tensor:
    """1 - distance / length, by each sentence's own length."""
    return 1 - target_distances(target) / mask.sum(1, keepdim=True)
