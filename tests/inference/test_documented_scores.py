"""The bundled model on a sample of the public test files, against the scores in its manifest."""

import json

import pytest

from aspectlens.inference.evaluation import evaluate, takes_mention_style
from aspectlens.inference.loading import load_bundled
from aspectlens.inference.manifest import BUNDLED, MANIFEST
from aspectlens.labels.formats import read_labelled

ROUNDING = 0.6  # another CPU rounds differently


@pytest.mark.parametrize("name", ["semeval14-laptop/test.xml", "aste-restaurant14/test.txt"])
def test_the_bundled_model_keeps_its_documented_scores(data, name):
    documented = json.loads((BUNDLED / MANIFEST).read_bytes())["scores"][name]
    gold = read_labelled(data / "labelled" / name)
    scores = {
        s.name: s.value for s in evaluate(load_bundled(), gold, takes_mention_style(gold)).scores
    }
    for score in ("polarity_accuracy", "target_polarity_f1"):
        assert scores[score] == pytest.approx(documented[score], abs=ROUNDING)
