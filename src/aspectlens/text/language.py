"""Whether a review is clearly not in a model's language. In doubt it is: users type fast."""

from collections.abc import Sequence
from functools import cache
from threading import Lock
from typing import Any

import regex

from aspectlens.text.cleanup import FILLER, clean

# Frequent in English reviews, and rare in other languages.
_ENGLISH_WORDS = """
    the and it this that with for you your not but are were have has had they their there would
    very too of to from just only all be been can could does did doesn't don't didn't can't it's
    isn't my we our what when which about after than really good great bad nice love loved like
    best worst excellent awesome amazing terrible awful poor works work working easy well product
    quality thanks thank much more out at by or if its i'm use
"""
_ENGLISH = frozenset(_ENGLISH_WORDS.split())
_ENGLISH_SHARE = 0.25
# The detector knows over a hundred languages, and takes sloppy English for the rare ones.
_LATIN_SCRIPT_LANGUAGES = "en es pt fr de it nl pl tr id vi sv da no fi cs ro hu hr ca tl sw"
_MIN_WORDS = 2
_MIN_ODDS = 100
_SAMPLE_CHARACTERS = 2_000
_SAMPLE_TEXTS = 50
_LONGEST_NAME = 4

HAN = regex.compile(r"\p{Han}")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:'\p{L}+)?")
_ADDRESS = regex.compile(r"(?:https?://|www\.|[@#])\S+")
_OTHER_SCRIPT = regex.compile(r"[\p{L}--[\p{Latin}\p{Common}]]", regex.V1)
_loading = Lock()


def is_other_language(text: str) -> bool:
    sample = _ADDRESS.sub(" ", clean(text[:_SAMPLE_CHARACTERS]).replace(FILLER, ""))
    words = _WORD.findall(sample.lower())
    joined = " ".join(words)
    foreign_letters = len(_OTHER_SCRIPT.findall(joined))
    if foreign_letters >= 2 and foreign_letters > 0.4 * sum(map(len, words)):
        return True
    english_words = sum(word in _ENGLISH for word in words)
    if len(set(words)) < _MIN_WORDS or english_words >= _ENGLISH_SHARE * len(words):
        return False
    with _loading:
        detector = _detector()
    probabilities: dict[str, float] = dict(detector.rank(joined))
    return max(probabilities.values()) > _MIN_ODDS * probabilities["en"]


def is_not_chinese(text: str) -> bool:
    """A few Latin words may be a product's name."""
    sample = text[:_SAMPLE_CHARACTERS]
    return not HAN.search(sample) and len(_WORD.findall(sample)) > _LONGEST_NAME


def language_of(texts: Sequence[str]) -> str:
    """`zh` or `en` where most of the texts are that, and otherwise `und`, for undetermined."""
    sample = texts[:: max(len(texts) // _SAMPLE_TEXTS, 1)]
    if 2 * sum(bool(HAN.search(text)) for text in sample) > len(sample):
        return "zh"
    return "und" if 2 * sum(map(is_other_language, sample)) > len(sample) else "en"


@cache
def _detector() -> Any:
    """Loaded on first need: it takes half a second, and plain English never gets this far."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    detector = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    detector.set_languages(_LATIN_SCRIPT_LANGUAGES.split())
    return detector
