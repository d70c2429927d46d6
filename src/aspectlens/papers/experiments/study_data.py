"""A study's data set, read and checked, with the vectors that suit it."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from aspectlens.errors import Notify
from aspectlens.labels.formats import LabelledFile, read_labelled
from aspectlens.papers.runtime.queries import Subject
from aspectlens.papers.training.corpus import Corpus, LabelledSet, make_corpus, usable_reviews
from aspectlens.papers.training.vectors import Vectors, load_vectors


@dataclass(frozen=True)
class StudyData:
    """A data set, ready to train and test on. `digest` is the hash of its two files."""

    name: str
    corpus: Corpus
    test: LabelledFile
    vectors: Vectors | None
    digest: str


def read_study_data(
    folder: Path,
    subject: Subject,
    vector_paths: Sequence[Path],
    notify: Notify,
    own_vectors: Callable[[], Path | None] = lambda: None,
) -> StudyData:
    """`own_vectors` take the place of general ones, but not of a file that suits the set."""
    train, test = folder / "train.xml", folder / "test.xml"
    corpus = make_corpus(LabelledSet(str(train), read_labelled(train).reviews), None, subject)
    gold = read_labelled(test)
    usable_reviews(LabelledSet(str(test), gold.reviews), subject)  # refuses a file with no labels
    vectors = load_vectors(vector_paths, corpus.word_counts()) if vector_paths else None
    is_chosen = (
        vectors
        and vectors.suits
        and any(p.is_file() and p.name == vectors.name for p in vector_paths)
    )
    if vectors and not is_chosen and (own := own_vectors()):
        vectors = load_vectors([own], corpus.word_counts())
    if vectors:
        notify(f"{folder.name}: {vectors.notice()}")
    digest = hashlib.sha256(train.read_bytes() + test.read_bytes()).hexdigest()
    return StudyData(folder.name, corpus, gold, vectors, digest)
