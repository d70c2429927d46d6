import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from aspectlens.inference.pieces import PieceEncoder
from aspectlens.text.cleanup import FILLER, clean
from aspectlens.text.sentences import split_sentences

PARTS = ["屏幕", "很", "好", "อร่อย", "น้ำ", "่", "か\u3099", "ー", "l'", "l&#39;", "L’", "hôtel"]
PARTS += ["e\u0301", "&#22909;", "&amp;", "\u200e", "\xad", " 's", "<br>", " ", "。", "7", "👍🏽"]


@pytest.fixture(scope="module")
def encoder():
    pieces = ["<s>", "</s>", "<unk>", "▁", "屏幕", "很", "好", "อร่อย", "น", "้ำ", "か"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 2))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 1)]
    )
    return PieceEncoder(tokenizer.to_str())


def test_words_end_at_pieces_and_after_an_elided_article(encoder):
    text = "屏幕很&#22909;，l&#39;hôtel"
    [words] = encoder.sentences(text)
    assert [word.form for word in words] == ["屏幕", "很", "好", "，", "l'", "hôtel"]
    assert [text[w.start : w.end] for w in words][2:] == ["&#22909;", "，", "l&#39;", "hôtel"]


@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_the_parts_of_a_word_tile_it_and_keep_their_marks(encoder, text):
    cleaned = clean(text)
    for whole, parts in zip(split_sentences(text), encoder.sentences(text), strict=True):
        for word in whole:
            own = [part for part in parts if word.start <= part.start < word.end]
            edges = [part.start for part in own]
            assert [*edges, word.end] == [word.start, *(part.end for part in own)]
            assert "".join(part.form for part in own) == word.form
            for part in own[1:]:
                assert cleaned[part.start : part.end].replace(FILLER, "") == part.form
                assert not regex.match(r"\p{M}", part.form)
