from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("torch", reason="needs the train extra")
pytest.importorskip("transformers", reason="needs the train extra")

from aspectlens.labels.formats.tuples import parse_line
from aspectlens.training.augmentation import augment, with_another_target
from aspectlens.training.examples import Example, Point, Supervision, sentence_examples


@given(st.integers())
def test_augmented_labels_stay_on_their_words(seed):
    review = parse_line("Ok , good food , bad wine !####[([3], [2], 'POS'), ([6], [5], 'NEG')]")
    [example] = sentence_examples(review, Supervision(judged=True, evidence=True))
    random = Random(seed)
    for _ in range(20):
        words, labels, *_ = augment(example, [example], random)
        assert {(words[a.target[0]], words[a.evidence[0]], a.polarity) for a in labels} == {
            ("food", "good", "positive"),
            ("wine", "bad", "negative"),
        }


@given(st.integers())
def test_augmented_points_stay_on_their_words(seed):
    words = ["Ok", ",", "no", "lift", ",", "no", "ramp", ",", "so", "sad", "!"]
    point = Point("problem", range(2, 7), (range(3, 4),))
    example, random = Example(words, [], Supervision(points=True), (point,)), Random(seed)
    for _ in range(20):
        varied = augment(example, [example], random)
        for _, quote, [subject] in varied.points:
            assert [varied.words[i] for i in (quote[0], subject[0], quote[-1])] == [
                "no",
                "lift",
                "ramp",
            ]


def test_another_target_takes_over_the_frame():
    lines = [
        "good food , bad wine####[([1], [0], 'POS'), ([4], [3], 'NEG')]",
        "odd fish soup####[([1, 2], [0], 'NEG')]",
    ]
    supervision = Supervision(judged=True, evidence=True)
    [frame], donors = (list(sentence_examples(parse_line(line), supervision)) for line in lines)
    variants = set()
    for seed in range(10):
        words, labels, *_ = with_another_target(frame, donors, Random(seed))
        phrases = (" ".join(words[i] for i in (*a.evidence, *a.target)) for a in labels)
        variants.add(tuple(phrases))
        assert [label.polarity for label in labels] == ["positive", "negative"]
    assert variants == {("good fish soup", "bad wine"), ("good food", "bad fish soup")}
