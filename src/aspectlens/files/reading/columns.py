"""Which column holds the reviews."""

import re
from statistics import fmean

from aspectlens.errors import listed
from aspectlens.files.reading.names import matching, names_something_else, names_text
from aspectlens.files.reading.rows import Row
from aspectlens.files.reading.source import Source
from aspectlens.files.values import is_filled

_WORD = re.compile(r"[^\W\d_]{2,}")
_ADDRESS = re.compile(r"\S*(?:://|@)\S*")
_SAMPLE_CHARACTERS = 300


def column_names(sample: list[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in sample for name in row.cells))


def find_column(wanted: str, names: list[str], source: Source) -> str:
    found = matching(wanted, names)
    if len(found) != 1:
        raise source.error(f"it has no column {wanted!r}. Choose from {listed(found or names)}.")
    return found[0]


def choose_text_column(sample: list[Row], source: Source) -> str:
    """The one column that looks most like reviews, by its name and its content."""
    names = column_names(sample)
    if len(names) == 1:
        return names[0]
    values = {name: [row.cells.get(name) for row in sample] for name in names}
    texts = {name: _texts(values[name]) for name in names}
    worded = [name for name in names if texts[name]]
    prose = [name for name in worded if _is_prose(texts[name])]
    named = list(filter(names_text, names))
    for candidates in (
        [name for name in named if name in prose],
        [name for name in named if name in worded and not _is_label(texts[name])],
        [name for name in named if not any(map(is_filled, values[name]))],
        [name for name in prose if not names_something_else(name) and not _is_label(texts[name])],
        [name for name in named if name in worded],
        [name for name in worded if not names_something_else(name)],
    ):
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            raise source.error(
                f"several columns could hold the reviews: {listed(candidates)}. "
                "Choose one with --text-column, or repeat the option to join several."
            )
    raise source.error(
        f"no column looks like review text. Name one of {listed(names)} with --text-column."
    )


def _texts(values: list[object]) -> list[str]:
    """The filled cells of a column in which words are not the exception."""
    filled = list(filter(is_filled, values))
    strings = [value[:_SAMPLE_CHARACTERS] for value in filled if isinstance(value, str)]
    texts = [text for text in strings if _WORD.search(_ADDRESS.sub("", text))]
    return texts if len(texts) * 2 >= len(filled) else []


def _is_prose(texts: list[str]) -> bool:
    # Scripts written without spaces have a word in about every two characters.
    words = (
        len(text) / 2 if text.strip()[0] >= "\u2e80" else sum(map(_is_word, text.split()))
        for text in texts
    )
    return fmean(words) >= 2.5


def _is_word(token: str) -> bool:
    return bool(_WORD.search(token))


def _is_label(texts: list[str]) -> bool:
    """A few short values over and over, such as a product's name or "positive"."""
    return len(set(texts)) * 2 <= len(texts) and fmean(len(text.split()) for text in texts) < 5
