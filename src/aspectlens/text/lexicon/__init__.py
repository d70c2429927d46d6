"""What is known of each language: its name, its script, and words that give it away."""

import tomllib
import unicodedata
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

ENGLISH_WORDS = Path(__file__).with_name("english.txt")
NEUTRAL_WORDS = ENGLISH_WORDS.with_name("neutral.txt")
_SHORTEST_WITHOUT_ACCENTS = 5


class Language(NamedTuple):
    name: str
    script: str
    rarity: float = 0.0
    read: bool = False
    lacks: str = ""


@cache
def languages() -> dict[str, Language]:
    return {code: Language(**entry) for code, entry in _tables()["languages"].items()}


@cache
def english_words() -> frozenset[str]:
    """Words that are common in English reviews, and rare in those of other languages."""
    return frozenset(ENGLISH_WORDS.read_text("utf-8").split())


@cache
def neutral_words() -> frozenset[str]:
    """The other words of English reviews: rarer ones, names, and those that languages share."""
    return frozenset(NEUTRAL_WORDS.read_text("utf-8").split())


@cache
def foreign_words() -> dict[str, set[str]]:
    """For each word that gives a language away, the languages that have it."""
    found = defaultdict(set)
    for code, words in _tables()["words"].items():
        for word in words.split():
            found[word].add(code)
            plain = without_accents(word)
            if len(word) >= _SHORTEST_WITHOUT_ACCENTS and plain not in neutral_words():
                found[plain].add(code)
    return dict(found)


def without_accents(word: str) -> str:
    marked = unicodedata.normalize("NFD", word.replace("ı", "i").replace("ł", "l"))
    return "".join(letter for letter in marked if not unicodedata.combining(letter))


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("languages.toml").read_text("utf-8"))
