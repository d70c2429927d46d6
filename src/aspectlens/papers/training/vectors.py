"""The vectors that a model keeps: those of its training words, and of the most common others."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aspectlens.inference.graph import Floats
from aspectlens.papers.runtime.vocabulary import UNKNOWN_ROWS, word_hash
from aspectlens.papers.training.vector_files import read_entries, vector_sources

VECTORS_HINT = (
    "To get some into the folder vectors, run: micromamba create -y -p ./vectors -c conda-forge "
    "--no-deps spacy-model-en_core_web_lg spacy-model-zh_core_web_md"
)
COMMON_WORDS = 50_000
# Files differ in scale by a factor of six. All get GloVe's, so that one setting suits any.
_GLOVE_SCALE = 0.4
_UNKNOWN_RANGE = 0.1
_DOUBTFUL_COVERAGE = 0.6


@dataclass(frozen=True)
class Vectors:
    """A table of word vectors. `coverage` is the share of the training text that it has."""

    name: str
    words: tuple[str, ...]
    table: NDArray[np.float16]
    coverage: float

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.table.tobytes() + ascii(self.words).encode()).hexdigest()

    @property
    def suits(self) -> bool:
        return self.coverage >= _DOUBTFUL_COVERAGE

    def notice(self) -> str:
        doubt = "" if self.suits else " Are they for another language?"
        return f"{self.name} has vectors for {self.coverage:.1%} of the training text.{doubt}"


def load_vectors(paths: Iterable[Path], needed: Counter[str]) -> Vectors:
    """The vectors of the source that has most of the needed words."""
    offered = (_load(source, needed) for path in paths for source in vector_sources(path))
    return max(offered, key=lambda vectors: vectors.coverage)


def _load(path: Path, needed: Counter[str]) -> Vectors:
    found = _kept_vectors(path, needed)
    known = np.stack(list(found.values()))
    known *= _GLOVE_SCALE / (np.sqrt(np.mean(np.square(known, dtype=np.float64))) or 1)
    width = known.shape[1]
    missing = sorted(needed.keys() - found.keys())
    rows: list[NDArray[np.floating]] = [
        np.zeros((1, width)),
        _random_rows(0, UNKNOWN_ROWS, width),
        known,
        *(_random_rows(word_hash(word), 1, width) for word in missing),
    ]
    return Vectors(
        path.parent.name if path.is_dir() else path.name,
        (*found, *missing),
        np.concatenate(rows, dtype=np.float16, casting="same_kind"),
        1 - sum(needed[word] for word in missing) / needed.total(),
    )


def _kept_vectors(path: Path, needed: Counter[str]) -> dict[str, Floats]:
    """The vectors to keep, by lower-case word; failing that, its first other spelling's."""
    found: dict[str, Floats] = {}
    for word, vector in read_entries(path):
        form = word.lower()
        is_wanted = form in found or form in needed or len(found) < COMMON_WORDS
        if is_wanted and (word == form or form not in found):
            found[form] = vector()
    return found


def _random_rows(seed: int, count: int, width: int) -> NDArray[np.float64]:
    return np.random.default_rng(seed).uniform(-_UNKNOWN_RANGE, _UNKNOWN_RANGE, (count, width))
