from hypothesis import given
from hypothesis import strategies as st

from aspectlens.papers.runtime.passages import MAX_WORDS, split_passages, word_forms

PARTS = [
    "Didn't",
    "it 's",
    "I&#39;ve",
    "镜头很好",
    "相\u200e机",
    "İ",
    "ok",
    ". ",
    " ",
    "\n",
    "😀",
    "<br>",
]


def test_words_are_spelt_as_vector_files_list_them():
    assert word_forms("I can’t say We've") == ["i", "ca", "n't", "say", "we", "'ve"]
    assert word_forms("这个镜头很漂亮") == ["这个", "镜头", "很漂亮"]


def test_a_long_review_is_cut_between_sentences():
    sentence = "Word " * 39 + "end. "
    assert [len(passage) for passage in split_passages(sentence * 5)] == [82, 82, 41]
    assert [len(passage) for passage in split_passages("word " * 230)] == [100, 100, 30]


@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=150).map("".join))
def test_words_are_in_order_within_the_text(text):
    end = 0
    for passage in split_passages(text):
        assert 0 < len(passage) <= MAX_WORDS
        for word in passage:
            assert word.form and end <= word.start <= word.end <= len(text)
            end = word.end
