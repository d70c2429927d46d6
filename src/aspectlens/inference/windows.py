"""Sentences cut to the encoder's length. A long one becomes windows that overlap."""

from collections.abc import Iterator
from typing import NamedTuple

from aspectlens.inference import heads
from aspectlens.inference.pieces import Encoded, PieceEncoder
from aspectlens.text.sentences import Word

# Few training sentences come near the encoder's limit, so windows stay well below it.
_OWN_PIECES = 48
_CONTEXT_PIECES = 20
_LONGEST_WHOLE_SENTENCE = heads.MAX_PIECES - 2


class Window(NamedTuple):
    """One input of the encoder. It answers for its `own` words; the others are context."""

    words: list[Word]
    own: range
    encoded: Encoded


def windows(
    sentence: list[Word], encoder: PieceEncoder, marker: str | None = None
) -> Iterator[Window]:
    """A sentence's windows. Every word is the own word of exactly one."""
    sizes = [len(encoder.pieces(word.form)) for word in sentence]
    own_pieces = _OWN_PIECES if sum(sizes) + bool(marker) > _LONGEST_WHOLE_SENTENCE else sum(sizes)
    start = 0
    while start < len(sentence):
        stop = start + _words_within(sizes, range(start, len(sizes)), own_pieces)
        before = _words_within(sizes, range(start - 1, -1, -1), _CONTEXT_PIECES)
        after = _words_within(sizes, range(stop, len(sizes)), _CONTEXT_PIECES)
        words = sentence[start - before : stop + after]
        own = range(before, before + stop - start)
        yield Window(words, own, encoder.encode((word.form for word in words), marker))
        start = stop


def _words_within(sizes: list[int], positions: range, pieces: int) -> int:
    for count, position in enumerate(positions):
        pieces -= sizes[position]
        if pieces < 0:
            return count
    return len(positions)
