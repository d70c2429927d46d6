"""A study's data set, read and checked, with the vectors that suit it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from aspectlens.errors import Notify
from aspectlens.labels.formats import LabelledFile, read_labelled
from aspectlens.papers.runtime.questions import Subject
from aspectlens.papers.training.corpus import Corpus, Labelled, make_corpus, usable_reviews
from aspectlens.papers.training.vectors import Vectors, load_vectors


@dataclass(frozen=True)
class Material:
    """`digest` is that of the two files."""

    name: str
    corpus: Corpus
    test: LabelledFile
    vectors: Vectors | None
    digest: str


def read_material(
    folder: Path, subject: Subject, vector_paths: Sequence[Path], notify: Notify
) -> Material:
    train, test = folder / "train.xml", folder / "test.xml"
    corpus = make_corpus(Labelled(str(train), read_labelled(train).reviews), None, subject)
    gold = read_labelled(test)
    usable_reviews(Labelled(str(test), gold.reviews), subject)  # refuses a file with no labels
    vectors = load_vectors(vector_paths, corpus.word_counts()) if vector_paths else None
    if vectors:
        notify(f"{folder.name}: {vectors.notice()}")
    digest = hashlib.sha256(train.read_bytes() + test.read_bytes()).hexdigest()
    return Material(folder.name, corpus, gold, vectors, digest)
