from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectlens.text.cleanup import clean, is_blank
from aspectlens.text.sentences import split_sentences

PARTS = ["food", "cafe\u0301", " ", "\n", "\r\n", ". ", "'s", " n't", "&amp;", "&#39;", "<br>",
         "😀", "👩‍👩‍👧", "\ud83d", "\x1b[31m", "\0", "\xad", '"', "3.5", "-",
         "İ", "好"]  # fmt: skip
messy_text = st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=30).map("".join)


def forms(text):
    return [[word.form for word in words] for words in split_sentences(text)]


@given(messy_text)
def test_cleaning_keeps_the_length(text):
    assert len(clean(text)) == len(text)


@given(messy_text)
def test_words_are_in_order_and_inside_the_text(text):
    words = [word for sentence in split_sentences(text) for word in sentence]
    assert all(word.form and 0 <= word.start < word.end <= len(text) for word in words)
    assert all(first.end <= second.start for first, second in pairwise(words))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Good food\nbad wine", [["Good", "food"], ["bad", "wine"]]),
        ('"Good food. Bad wine."', [['"', "Good", "food", "."], ["Bad", "wine", ".", '"']]),
        ("fish &amp; chips<br/>ok", [["fish", "&", "chips"], ["ok"]]),
        ("food😀", [["food", "😀"]]),
        ("cafe\u0301", [["cafe\u0301"]]),
        ("it does n't, isn’t, won&#39;t", [["it", "doesn't", ",", "isn't", ",", "won't"]]),
        ("the chef's", [["the", "chef", "'s"]]),
        ("\x1b[31mred", [["red"]]),
    ],
)
def test_words_and_sentences(text, expected):
    assert forms(text) == expected


@pytest.mark.parametrize("text", ["", " \t\n", "<br>", "&nbsp;", "\u200b\ufeff"])
def test_spaces_and_markup_are_blank(text):
    assert is_blank(text)
