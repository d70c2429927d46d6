"""Words to the encoder's word pieces. Training and inference share this, so they cannot drift."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex
from tokenizers import Tokenizer

from aspectlens.text.cleanup import FILLER, clean
from aspectlens.text.sentences import Word, split_sentences

Ids = tuple[int, ...]

MAX_PIECES_PER_WORD = 8
_MAX_CHARACTERS_PER_WORD = 64

# A run of a script that is written without spaces.
_UNSPACED = regex.compile(r"(?:[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー]\p{M}*)+")
# An article or pronoun that French, Catalan or Italian joins to the next word.
_ELIDED = regex.compile(
    r"(?:[cdjlmnst]|qu|un|(?:a|da|de|ne|su)ll)'(?=[aeiouyhàâéèêíîóôœú])", regex.I
)
_GRAPHEME = regex.compile(r"\X")
_WORD_START = "▁"

# The vocabulary has no emoji, but it can spell these two faces.
_FACES = dict.fromkeys(
    "👍👌👏🙌😀😃😄😁😊🙂☺😍🥰😘🤩😎😋🤗❤♥💕💖💗💙💚💛💜💯🥳", ":)"
) | dict.fromkeys("👎😠😡🤬😞😟😔😕🙁☹😣😖😫😩😢😭😤😒🙄🤢🤮💩💔🤦", ":(")


class Encoded(NamedTuple):
    """One input of the encoder, and the position in it of each word's first piece."""

    ids: Ids
    first_pieces: list[int]


class PieceEncoder:
    """Encodes a word at a time, so that every word has pieces of its own."""

    def __init__(self, tokenizer_json: str) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._opening, self._closing = self._tokenizer.encode("").ids
        find = self._tokenizer.token_to_id
        self._unknown: int = find("[UNK]") or find("<unk>") or 0
        self._word_start: int | None = find(_WORD_START)
        self._cached_pieces = lru_cache(maxsize=20_000)(self._tokenize)

    def sentences(self, text: str) -> Iterator[list[Word]]:
        """With a multilingual vocabulary, each piece of a script without spaces is a word.

        So is the "l'" of "l'hôtel".
        """
        if self._word_start is None:
            yield from split_sentences(text)
            return
        cleaned = clean(text)
        for sentence in split_sentences(text):
            yield [part for word in sentence for part in self._parts(word, cleaned)]

    def pieces(self, word: str) -> list[int]:
        return self._cached_pieces(word[:_MAX_CHARACTERS_PER_WORD])

    def encode(self, words: Iterable[str], marker: str | None = None) -> Encoded:
        """A marker is one piece after the closing one, where no word of a review can stand."""
        ids, first_pieces = [self._opening], []
        for word in words:
            first_pieces.append(len(ids))
            ids += self.pieces(word)
        marked = self.pieces(marker)[:1] if marker else []
        return Encoded((*ids, self._closing, *marked), first_pieces)

    def spelling(self, word: str) -> str:
        """A word as the tokenizer is given it."""
        if not word[0].isalnum() and word[0] != "'":
            word = _FACES.get(word[0], word[:3] if word[0] == "." else word[0])
        return unicodedata.normalize("NFKC", word.lower() if word.isupper() else word)

    def _parts(self, word: Word, cleaned: str) -> Iterator[Word]:
        form, cuts = word.form, {0}
        if elided := _ELIDED.match(form):
            cuts.add(elided.end())
        for run in _UNSPACED.finditer(form):
            offsets = self._tokenizer.encode(run[0], add_special_tokens=False).offsets
            cuts |= {run.end(), *(run.start() + start for start, _ in offsets)}
        if len(cuts) == 1:
            yield word
            return
        starts = [mark.start() for mark in _GRAPHEME.finditer(form) if mark.start() in cuts]
        # The form lacks what cleaning took out, such as the rest of "&#39;".
        places = [*(i for i in range(word.start, word.end) if cleaned[i] != FILLER), word.end]
        for start, stop in pairwise([*starts, len(form)]):
            yield Word(form[start:stop], places[start], places[stop])

    def _tokenize(self, word: str) -> list[int]:
        spelling, unspaced = self.spelling(word), _UNSPACED.match(word)
        if unspaced and self._word_start and (piece := self._tokenizer.token_to_id(spelling)):
            return [piece]
        ids: list[int] = self._tokenizer.encode(spelling, add_special_tokens=False).ids
        if ids[:1] == [self._word_start] and (unspaced or not word[0].isalnum()):
            del ids[0]  # such words follow no space
        return ids[:MAX_PIECES_PER_WORD] or [self._unknown]
