"""Words to the rows of a model's table of vectors."""

import zlib
from collections.abc import Iterable, Sequence

PADDING = 0
# An unknown word shares one of these random rows, and gets the same one every time.
UNKNOWN_ROWS = 1_000
FIRST_WORD_ROW = 1 + UNKNOWN_ROWS


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self._rows = {word: row for row, word in enumerate(words, FIRST_WORD_ROW)}

    def rows(self, words: Iterable[str]) -> list[int]:
        return [self._rows.get(word) or 1 + word_hash(word) % UNKNOWN_ROWS for word in words]


def word_hash(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace"))
