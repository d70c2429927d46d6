"""Words to the encoder's word pieces. Training and inference share this, so they cannot drift."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tokenizers import Tokenizer

Ids = tuple[int, ...]

MAX_PIECES_PER_WORD = 8
_MAX_CHARACTERS_PER_WORD = 64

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

    def __init__(self, tokenizer_json: str, unknown: str = "[UNK]") -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._opening, self._closing = self._tokenizer.encode("").ids
        vocabulary = self._tokenizer.get_vocab()
        self._unknown = vocabulary["[UNK]" if "[UNK]" in vocabulary else "<unk>"]
        self._cached_pieces = lru_cache(maxsize=20_000)(self._tokenize)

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
        return unicodedata.normalize("NFKC", word)

    def _tokenize(self, word: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(self.spelling(word), add_special_tokens=False).ids
        return ids[:MAX_PIECES_PER_WORD] or [self._unknown]
