"""The teacher's labels on unlabelled sentences. They are stored by a hash, without the text."""

import gzip
import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from aspectlens.records import POLARITIES
from aspectlens.text.sentences import split_sentences
from aspectlens.training.examples import Example, Label, Supervision
from recipes.pool import MODEL_LABELLED, Source, held_out_keys, overlap_key, unlabelled_domains

LABELS = MODEL_LABELLED / "teacher.jsonl.gz"
_EVERY_HEAD = Supervision(judged=True, mentions=True, evidence=True)
TEACHER_SOURCE = Source("unlabelled", 0.7, _EVERY_HEAD, "public reviews, labelled by a model")


def sentences_of(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each as its text and as its words."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for text in (json.loads(line)["text"] for line in file):
            for words in split_sentences(text):
                yield text[words[0].start : words[-1].end], [word.form for word in words]


def key_of(words: list[str]) -> str:
    """It changes with the way that words are split, as the labels' positions would."""
    spelt = "\0".join(words).encode("utf-8", "replace")
    return hashlib.sha256(spelt).hexdigest()[:12]


def to_line(words: list[str], labels: Iterable[Label]) -> str:
    rows = [
        [
            *(edge for span in (label.target, label.evidence) for edge in (span.start, span.stop)),
            int(label.mention),
            *(round(100 * share) for share in label.shares),
        ]
        for label in labels
    ]
    return json.dumps([key_of(words), *rows], separators=(",", ":")) + "\n"


def teacher_examples(data: Path, labels: Path = LABELS) -> list[Example]:
    with gzip.open(labels, "rt", encoding="utf-8") as file:
        stored = {key: rows for key, *rows in map(json.loads, file)}
    held_out = held_out_keys(data)
    return [
        Example(words, [_label(*row) for row in rows], _EVERY_HEAD)
        for path in unlabelled_domains(data).values()
        for _, words in sentences_of(path)
        if (rows := stored.pop(key_of(words), None)) is not None
        and overlap_key("".join(words)) not in held_out
    ]


def _label(start: int, stop: int, first: int, end: int, mention: int, *percents: int) -> Label:
    shares = tuple(percent / sum(percents) for percent in percents)
    polarity = POLARITIES[shares.index(max(shares))]
    return Label(
        range(start, stop), range(first, end), polarity, not mention, bool(mention), shares
    )
