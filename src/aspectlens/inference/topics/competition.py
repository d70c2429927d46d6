"""How the topics of one list compete for a word.

Each formula is written once, for NumPy and PyTorch alike: `library` is the one or the other.
"""

from types import ModuleType
from typing import Any, TypeVar

from aspectlens.inference.topics.settings import TopicSettings

Array = TypeVar("Array", bound=Any)


def set_apart(vectors: Array, settings: TopicSettings, library: ModuleType) -> Array:
    """Topics' vectors, a row each, with less of what they share: "course" in "course value"."""
    products = vectors @ vectors.T
    identity = library.diag(library.ones_like(products[0]))
    apart = library.linalg.solve(identity + settings.separation * products, vectors)
    lengths, new_lengths = (library.sqrt((rows * rows).sum(1)) for rows in (vectors, apart))
    rescaled: Array = apart * (lengths / new_lengths.clip(1e-9))[:, None]
    return rescaled


def competition(likeness: Array, settings: TopicSettings, library: ModuleType) -> Array:
    """What a word's fit with each topic gains or loses by its likeness to the others.

    The topics share the word out, with one more that stands for all that are not listed.
    """
    total = library.exp(likeness).sum(-1)[..., None] + settings.unlisted(likeness.shape[-1])
    change: Array = settings.competition * (likeness - library.log(total)) + settings.offset
    return change
