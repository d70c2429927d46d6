"""The app's button for fine-tuning. It stands here, with the other tests that need PyTorch."""

import re
from itertools import product

import pytest

pytest.importorskip("torch", reason="needs the train extra")

from tests.app.conftest import own_app  # noqa: F401

TEXTS = [
    f"{one} {dish} was wooden." for one, dish in product(["The", "Our"], ["soup", "tea", "pie"])
]


def test_corrections_are_learnt_scored_and_the_new_model_chosen(own_app):  # noqa: F811
    study = own_app.study(reviews="\n".join(["review", *TEXTS, "My cake was wooden."]))
    assert "Check some reviews first" in study.words("model")
    for number, text in enumerate(TEXTS, 1):
        praise = {"kind": "praise", "polarity": "positive", "quote": [0, len(text) - 1]}
        study.post(f"check/{number}", opinions=[praise | {"target": [4, text.index(" was")]}])
    study.post("tune")
    assert re.search(r"Before After Change .* \d+\.\d \d+\.\d [+−]\d", study.words("model"))
    assert "My cake was wooden. praise" not in study.words("reviews", words="cake")

    study.post("model", name=f"{study.id}-1")
    assert "My cake was wooden. praise" in study.words("reviews", words="cake")
    assert "6 corrections" in study.words("settings")
    study.post("delete")
    assert not list((own_app.folder / "models").iterdir())
