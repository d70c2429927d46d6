"""The sentences that no stage may learn from."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from aspectlens.files.reading.reviews import Selection, open_reviews
from aspectlens.files.reading.source import open_source
from aspectlens.labels.datasets import catalog
from aspectlens.labels.formats import read_labelled
from aspectlens.text.sentences import split_sentences
from recipes.behaviour_cases import as_review, marked_cases
from recipes.sources import INTENT_SET, OTHER_SETS, TRAINED_SETS, set_files


def overlap_key(text: str | Iterable[str]) -> str:
    """What two spellings of one sentence share: its letters and digits."""
    return "".join(filter(str.isalnum, "".join(text).lower()))


def dev_keys(data: Path) -> set[str]:
    """Every text and sentence of the dev files of the sets that may be trained on."""
    names = [name for name in TRAINED_SETS + OTHER_SETS if catalog()[name].group == "labelled"]
    return keys_of(_texts(path for name in names for path in set_files(data, name, "dev")))


def test_keys(data: Path) -> set[str]:
    """The same for test files, sets that are never trained on, and all cases and exports."""
    files = [
        path
        for name in TRAINED_SETS + OTHER_SETS
        for path in set_files(data, name, "test" if catalog()[name].group == "labelled" else "")
    ]
    texts = [*_texts([*files, *data.glob("exports/*")])]
    texts += [as_review(case).text for cases in marked_cases().values() for case in cases]
    for path in data.parent.glob("cases/*.jsonl"):
        for case in map(json.loads, path.read_text("utf-8").splitlines()):
            texts += [case["text"], case.get("question", "")]
    return keys_of(texts)


def _texts(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        if path.parent.name in (INTENT_SET, "exports"):
            with open_source(str(path)) as source:
                yield from (r.text for r in open_reviews(source, Selection(), lambda _: None))
        else:
            yield from (review.text for review in read_labelled(path).reviews)


def keys_of(texts: Iterable[str]) -> set[str]:
    keys = set()
    for text in texts:
        keys.add(overlap_key(text))
        keys.update(overlap_key(word.form for word in words) for words in split_sentences(text))
    return keys - {""}
