"""A toy language, small enough to learn in a second."""

import json
from itertools import product
from random import Random

import pytest

TOPICS = {
    "pasta": "FOOD#QUALITY",
    "fish soup": "FOOD#QUALITY",
    "waiter": "SERVICE#GENERAL",
    "bill": "RESTAURANT#PRICES",
}
JUDGEMENTS = {
    "great": "positive",
    "lovely": "positive",
    "awful": "negative",
    "poor": "negative",
    "okay": "neutral",
}
OPENINGS = ["The", "Today the", "Well, I think the", "As ever, to be honest, the"]
OTHER_WORDS = "the today well i think as ever to be honest was , . we went home zebra"
TOPIC_WORDS = "food quality service general restaurant prices"


def _record(opening, target, judgement):
    start = len(opening) + 1
    opinion = {
        "target": {"text": target, "start": start, "end": start + len(target)},
        "topic": TOPICS[target],
        "polarity": JUDGEMENTS[judgement],
    }
    return {"text": f"{opening} {target} was {judgement}.", "opinions": [opinion]}


@pytest.fixture(scope="session")
def toy_records():
    labelled = [_record(*parts) for parts in product(OPENINGS, TOPICS, JUDGEMENTS)]
    return labelled + [{"text": f"{opening} zebra went home."} for opening in OPENINGS]


@pytest.fixture(scope="session")
def toy_file(toy_records, tmp_path_factory):
    path = tmp_path_factory.mktemp("toy") / "toy.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in toy_records))
    return path


@pytest.fixture(scope="session")
def toy_vectors(tmp_path_factory):
    random = Random(0)
    words = " ".join([*TOPICS, *JUDGEMENTS, OTHER_WORDS, TOPIC_WORDS]).split()
    path = tmp_path_factory.mktemp("vectors") / "toy.vec"
    rows = ([word, *(f"{random.gauss(0, 1):.3f}" for _ in range(32))] for word in words)
    path.write_text("".join(" ".join(row) + "\n" for row in rows))
    return path
