"""Sentences as lists of words. Spans are built from whole words, so none cuts a word in two."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import NamedTuple

import regex
import sentencex

from aspectlens.text.cleanup import FILLER, clean

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{Mn}\p{Mc}_\0]*"
# A possessive is a word of its own, so that "the chef's" can give the target "chef".
_POSSESSIVE = r"'\0*s(?![\p{L}\p{N}\p{M}])"
_WORD = regex.compile(
    rf"""(?<=[\p{{L}}\p{{N}}\p{{M}}]\0{{0,16}}){_POSSESSIVE}
    | {_LETTERS}(?:(?:(?!{_POSSESSIVE})'\0*|(?<=\d)[.,:](?=\d)){_LETTERS})*
    | ([.!?*_=~-])\1+
    | (?![\s\0])\X\0*""",
    regex.I | regex.X,
)
_LINE = regex.compile(r"[^\n]+")
# The splitter keeps quoted and bracketed text together, and many reviews are wholly quoted.
_HIDDEN_FROM_SPLITTER = str.maketrans('"«»' + FILLER, "    ")
_ENCLOSING = regex.compile(r"^\s*['(\[]")


class Word(NamedTuple):
    """A word or mark: its cleaned form, and its place in the untouched text."""

    form: str
    start: int
    end: int


Splitter = Callable[[str], Iterator[list[Word]]]


def split_sentences(text: str) -> Iterator[list[Word]]:
    """The sentences of a text, in order. A line break always ends one."""
    cleaned = clean(text)
    for line in _LINE.finditer(cleaned):
        starts = _sentence_starts(line[0], line.start())
        next_start = next(starts, len(text))
        sentence: list[Word] = []
        for match in _WORD.finditer(cleaned, line.start(), line.end()):
            while match.start() >= next_start:
                next_start = next(starts, len(text))
                if sentence:
                    yield sentence
                    sentence = []
            sentence.append(_word(match, text))
        if sentence:
            yield sentence


def _sentence_starts(line: str, offset: int) -> Iterator[int]:
    plain = _ENCLOSING.sub(lambda mark: " " * len(mark[0]), line.translate(_HIDDEN_FROM_SPLITTER))
    for boundary in sentencex.get_sentence_boundaries("en", plain):
        yield offset + boundary["start_index"]


def _word(match: regex.Match[str], text: str) -> Word:
    start, end = match.span()
    while text[end - 1] == " ":  # a spaced contraction ("it 's") left a filler behind
        end -= 1
    return Word(match[0].replace(FILLER, ""), start, end)


def words_touching(words: list[Word], start: int, end: int) -> range:
    """The positions of the words that share a character with `start:end`."""
    first = bisect_right(words, start, key=attrgetter("end"))
    return range(first, bisect_left(words, end, key=attrgetter("start"))) or range(0)
