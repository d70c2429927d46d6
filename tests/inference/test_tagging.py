import numpy as np
import pytest

from aspectlens.inference.tagging import evidence_spans
from aspectlens.text.sentences import split_sentences

# The probabilities of outside, begin and inside. A small i is an inside below the threshold.
TAGS = {"O": (0.98, 0.01, 0.01), "B": (0.1, 0.8, 0.1), "I": (0.1, 0.1, 0.8), "i": (0.6, 0.1, 0.3)}


@pytest.mark.parametrize(
    ("text", "tags", "expected"),
    [
        ("I did not like it", "OBiIO", ["did not like"]),
        ("a pain to get off", "BIiiI", ["a pain to get off"]),
        ("fast and cheap", "BiI", ["fast", "cheap"]),
        ("slow but very neat", "BOiB", ["slow", "neat"]),
        ("fits in the bag", "BIIO", ["fits in"]),
        ("it is a joke", "OBOB", ["joke"]),
    ],
)
def test_evidence_is_a_whole_phrase(text, tags, expected):
    [words] = split_sentences(text)
    spans = evidence_spans(np.log([TAGS[tag] for tag in tags]), words, 0.5)
    assert [text[words[span.start].start : words[span.stop - 1].end] for span in spans] == expected
