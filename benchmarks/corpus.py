"""Distinct English text from the unlabelled reviews."""

import gzip
import json
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from pathlib import Path
from random import Random

from aspectlens.text.language import is_other_language
from aspectlens.text.sentences import split_sentences


def reviews(data: Path) -> list[str]:
    texts = []
    for path in sorted(data.glob("unlabelled/*.jsonl.gz")):
        if "-zh" not in path.name:
            with gzip.open(path, "rt", encoding="utf-8") as file:
                texts += [json.loads(line)["text"] for line in file]
    Random(0).shuffle(texts)
    return texts


def english(texts: Iterable[str]) -> Iterator[str]:
    """About one review in a hundred is in another language, and would load the second model."""
    return filterfalse(is_other_language, texts)


def distinct_sentences(texts: list[str]) -> Iterator[str]:
    """Distinct to the model too, which reads neither case nor spacing: no pass can be saved."""
    seen = set()
    for text in texts:
        for words in split_sentences(text):
            key = "".join(word.form for word in words).lower()
            if key not in seen:
                seen.add(key)
                yield text[words[0].start : words[-1].end]
