"""A review as the papers' models read it: lower-case words, as vector files list them."""

from collections.abc import Iterator

import regex

from aspectlens.text.language import HAN
from aspectlens.text.sentences import Word, split_sentences

# The longest input of a paper's model. Nearly every SemEval sentence is within it.
MAX_WORDS = 100

_CLITIC = regex.compile(r"(?<=\p{L})(?:n't|'(?:m|d|ve|re|ll))$")


def split_passages(text: str) -> list[list[Word]]:
    """The text in passages, each of as many whole sentences as fit."""
    passages: list[list[Word]] = []
    for sentence in split_sentences(text):
        words = [part for word in sentence for part in _parts(word)]
        if passages and len(passages[-1]) + len(words) <= MAX_WORDS:
            passages[-1] += words
        else:
            passages += [words[i : i + MAX_WORDS] for i in range(0, len(words), MAX_WORDS)]
    return passages


def word_forms(text: str) -> list[str]:
    return [word.form for passage in split_passages(text) for word in passage]


def _parts(word: Word) -> Iterator[Word]:
    start = word.start
    *others, last = _cut(word.form.lower())
    for form in others:
        end = min(start + len(form), word.end - 1)
        yield Word(form, start, end)
        start = end
    yield Word(last, start, word.end)


def _cut(form: str) -> list[str]:
    if HAN.search(form):
        import rjieba  # its dictionary is loaded on import

        return list(rjieba.cut(form))
    if clitic := _CLITIC.search(form):
        return [form[: clitic.start()], clitic[0]]
    return [form]
