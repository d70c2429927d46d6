"""Marks that review sites and scrapers leave in a text."""

from collections.abc import Iterable, Iterator

import regex

from aspectlens.text.sentences import Word

# Google puts the original before or after its translation.
_TRANSLATED = regex.compile(r"\(Translated by Google\)(.*?)(?:\(Original\)|$)", regex.S)
# Lower case on the left, so that names such as "WhatsApp" and "iPhone" stay whole.
_GLUED = regex.compile(r"[\p{Ll}']{3,}(?=\p{Lu}\p{Ll}{2}|I(?:'|$))")


def translation_only(text: str, start: int, end: int) -> str:
    """`text[start:end]`, with all but its translation blanked out if it has one."""
    if match := _TRANSLATED.search(text, start, end):
        return (" " * (match.start(1) - start) + match[1]).ljust(end - start)
    return text[start:end]


def unglued(sentences: Iterable[list[Word]]) -> Iterator[list[Word]]:
    """The sentences, broken where two fields were joined with no space: "small roomGood view"."""
    for sentence in sentences:
        words: list[Word] = []
        for word in sentence:
            glued = _GLUED.match(word.form)
            if glued and len(word.form) == word.end - word.start:
                middle = word.start + glued.end()
                yield [*words, Word(glued[0], word.start, middle)]
                words, word = [], Word(word.form[glued.end() :], middle, word.end)
            words.append(word)
        yield words
