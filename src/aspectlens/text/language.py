"""A review's language. In doubt it is English: users type fast."""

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
# Words of opinion that no other language spells alike.
_ONLY_ENGLISH = frozenset(
    [
        "amazing",
        "awesome",
        "awful",
        "best",
        "delicious",
        "good",
        "great",
        "loved",
        "lovely",
        "tasty",
        "very",
        "worst",
        "yummy",
    ]
)
# The detector knows over a hundred languages, and takes sloppy English for the rare ones.
_LATIN_SCRIPT_LANGUAGES = "en es pt fr de it nl pl tr id vi sv da no fi cs ro hu hr ca tl sw"
_OTHER_SCRIPT_LANGUAGES = "zh ja ko ru uk bg el ar fa ur he hi mr bn gu pa ta te kn ml th ka hy am"
# A language shows in its short words. Names of dishes and places are longer.
_SHORT_WORD = 3
_SHORT_ENGLISH = _ENGLISH | {"a", "an", "as", "i", "in", "is", "me", "no", "on", "so", "was"}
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


def detect_language(text: str) -> str | None:
    """An ISO 639-1 code, or None where there is too little text to tell."""
    sample = _ADDRESS.sub(" ", clean(text[:_SAMPLE_CHARACTERS]).replace(FILLER, ""))
    words = _WORD.findall(sample.lower())
    joined = " ".join(words)
    foreign_letters = len(_OTHER_SCRIPT.findall(joined))
    if foreign_letters >= 2 and foreign_letters > 0.4 * sum(map(len, words)):
        odds = _probabilities(joined, _OTHER_SCRIPT_LANGUAGES)
        return max(odds, key=odds.__getitem__)
    english_words = sum(word in _ENGLISH for word in words)
    if len(set(words)) < _MIN_WORDS:
        return "en" if english_words else None
    if english_words >= _ENGLISH_SHARE * len(words) or _is_english_with_names(words):
        return "en"
    odds = _probabilities(joined, _LATIN_SCRIPT_LANGUAGES)
    likeliest = max(odds, key=odds.__getitem__)
    if odds[likeliest] > _MIN_ODDS * odds["en"]:
        return likeliest
    return "en" if likeliest == "en" or english_words else None


def is_other_language(text: str) -> bool:
    return detect_language(text) not in ("en", None)


def _is_english_with_names(words: list[str]) -> bool:
    """Whether English words outnumber the short ones that another language's grammar would need."""
    english = [word for word in words if word in _ENGLISH or word in _ONLY_ENGLISH]
    short = [word for word in words if len(word) <= _SHORT_WORD and word not in _SHORT_ENGLISH]
    plain = all(map(str.isascii, words)) and not _ONLY_ENGLISH.isdisjoint(english)
    return plain and len(english) >= max(len(short), len(words) / 10)


def _probabilities(text: str, languages: str) -> dict[str, float]:
    with _loading:
        detector = _detector()
    ranked = dict(detector.rank(text))
    return {language: ranked[language] for language in languages.split()}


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
    detector.set_languages(f"{_LATIN_SCRIPT_LANGUAGES} {_OTHER_SCRIPT_LANGUAGES}".split())
    return detector
