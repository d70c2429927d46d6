"""Average-link clustering of unit vectors, and the arithmetic of their centres."""

import numpy as np

from aspectlens.inference.graph import Floats
from aspectlens.insights.corpus import Integers

_NEVER = np.float32(-9)  # below any cosine


def unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
    return units


def average_link(vectors: Floats, least: float) -> list[Integers]:
    """Joins groups, the most alike first, while the mean cosine between them is `least` or more.

    It follows chains of nearest neighbours, so time and memory grow with the square of the rows.
    """
    likeness = vectors @ vectors.T
    np.fill_diagonal(likeness, _NEVER)
    groups = {row: [row] for row in range(len(vectors))}
    closed = np.zeros(len(vectors), np.float32)
    done: list[list[int]] = []
    chain: list[int] = []
    while groups:
        chain = chain or [next(iter(groups))]
        row = chain[-1]
        choices = likeness[row] + closed
        best = int(choices.argmax())
        if choices[best] < least:  # and no later join can bring a group nearer
            closed[chain.pop()] = _NEVER
            done.append(groups.pop(row))
        elif best in chain:
            chain = chain[: chain.index(best)]
            weight = len(groups[row]) / (len(groups[row]) + len(groups[best]))
            joined = weight * likeness[row] + (1 - weight) * likeness[best]
            joined[best] = closed[row] = _NEVER
            likeness[best] = likeness[:, best] = joined
            groups[best] += groups.pop(row)
        else:
            chain.append(best)
    return [np.array(sorted(group)) for group in sorted(done, key=min)]


def representatives(vectors: Floats, weights: Floats, most: int) -> list[int]:
    """A few rows whose mean comes nearest to the weighted mean of all: the most typical first."""
    centre = unit(weights @ vectors)
    total, chosen = np.zeros_like(centre), list[int]()
    for _ in range(min(most, len(vectors))):
        fit = unit(total + vectors) @ centre
        fit[chosen] = _NEVER
        chosen.append(int(fit.argmax()))
        total += vectors[chosen[-1]]
    return chosen
