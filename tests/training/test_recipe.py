import gzip
import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("torch", reason="needs the train extra")
pytest.importorskip("transformers", reason="needs the train extra")

from aspectlens.inference.pieces import Encoded
from aspectlens.labels.formats.tuples import parse_line
from aspectlens.training.augmentation import augment, with_another_target
from aspectlens.training.batches import to_batch
from aspectlens.training.examples import Label, Supervision, sentence_examples
from recipes.pool import load_pool
from recipes.teacher_labels import teacher_examples, to_line


@given(st.integers())
def test_augmented_labels_stay_on_their_words(seed):
    review = parse_line("Ok , good food , bad wine !####[([3], [2], 'POS'), ([6], [5], 'NEG')]")
    [example] = sentence_examples(review, Supervision(judged=True, evidence=True))
    random = Random(seed)
    for _ in range(20):
        words, labels, _ = augment(example, [example], random)
        assert {(words[a.target[0]], words[a.evidence[0]], a.polarity) for a in labels} == {
            ("food", "good", "positive"),
            ("wine", "bad", "negative"),
        }


def test_held_out_sentences_leave_the_pool(tmp_path):
    files = {
        "labelled/aste-laptop14/train.txt": [
            "Fine keys .",
            "Bad fan .",
            "Odd hinge .",
            "Dim lid .",
        ],
        "labelled/other/dev.txt": ["BAD FAN!"],
        "labelled/other/test.txt": ["Well. Odd  hinge."],
        "never-train/shoes/test.txt": ["dim lid"],
    }
    for name, texts in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("".join(f"{text}####[]\n" for text in texts))
    _, examples = load_pool(tmp_path)[0]
    assert [example.words for example in examples] == [["Fine", "keys", "."]]


def test_the_teachers_labels_find_their_sentence_and_keep_their_doubt(tmp_path):
    (tmp_path / "unlabelled").mkdir()
    review = json.dumps({"text": "We sat down. Odd wine. Odd wine."})
    (tmp_path / "unlabelled" / "bars.jsonl.gz").write_bytes(gzip.compress(review.encode()))
    label = Label(range(1, 2), range(1), "negative", True, False, (0.1, 0.3, 0.6))
    stored = to_line(["Odd", "wine", "."], [label])
    (tmp_path / "labels.gz").write_bytes(gzip.compress(stored.encode()))

    [example] = teacher_examples(tmp_path, tmp_path / "labels.gz")
    assert "wine" not in stored and example.labels == [label]
    batch = to_batch([(example, Encoded((2, 7, 8, 9, 3), [1, 2, 3]))])
    assert batch.target_polarity[0, 1].tolist() == pytest.approx([0.1, 0.3, 0.6])


def test_another_target_takes_over_the_frame():
    lines = [
        "good food , bad wine####[([1], [0], 'POS'), ([4], [3], 'NEG')]",
        "odd fish soup####[([1, 2], [0], 'NEG')]",
    ]
    supervision = Supervision(judged=True, evidence=True)
    [frame], donors = (list(sentence_examples(parse_line(line), supervision)) for line in lines)
    variants = set()
    for seed in range(10):
        words, labels, _ = with_another_target(frame, donors, Random(seed))
        phrases = (" ".join(words[i] for i in (*a.evidence, *a.target)) for a in labels)
        variants.add(tuple(phrases))
        assert [label.polarity for label in labels] == ["positive", "negative"]
    assert variants == {("good fish soup", "bad wine"), ("good food", "bad fish soup")}
