"""A large table of word vectors at one byte for every three numbers."""

from functools import cache
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

NUMBERS_PER_CODE = 3
_CODES = 256
_ROWS_AT_ONCE = 512


class CodedTable(NamedTuple):
    """Each code names three numbers of the codebook. Rows and columns have scales of their own."""

    codes: Tensor
    codebook: Tensor
    row_scales: Tensor
    column_scales: Tensor
    column_means: Tensor

    @classmethod
    def of(cls, table: Tensor) -> Self:
        """Coding a decoded table again gives all but the same codes, so fine-tuning loses none."""
        means, spreads, codebook = table.mean(0), table.std(0), _codebook()
        rows = (table - means) / spreads
        plain = rows / rows.square().mean(1, keepdim=True).sqrt()
        codes = torch.cat([_nearest(some, codebook) for some in plain.split(_ROWS_AT_ONCE)])
        chosen = codebook[codes.view(len(table), -1)].flatten(1)
        sizes = rows.norm(dim=1, keepdim=True) / chosen.norm(dim=1, keepdim=True)
        return cls(codes.view(len(table), -1).byte(), codebook, sizes, spreads, means)

    def decoded(self) -> Tensor:
        rows = self.codebook[self.codes.long()].flatten(1) * self.row_scales
        return rows * self.column_scales + self.column_means


@cache
def _codebook() -> Tensor:
    """The k-means of normal noise, which scaled word vectors are much like."""
    noise = np.random.default_rng(0).standard_normal((100_000, NUMBERS_PER_CODE), np.float32)
    points = torch.from_numpy(noise)
    centres = points[:_CODES]
    for _ in range(30):
        nearest = _nearest(points, centres)
        sums = torch.zeros_like(centres).index_add(0, nearest, points)
        centres = sums / nearest.bincount(minlength=_CODES)[:, None]
    return centres


def _nearest(numbers: Tensor, codebook: Tensor) -> Tensor:
    triples = numbers.reshape(-1, NUMBERS_PER_CODE)
    distances = torch.addmm(codebook.square().sum(1), triples, codebook.T, alpha=-2)
    return torch.from_numpy(distances.numpy().argmin(1))
