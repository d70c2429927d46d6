"""What a column's name says about its content."""

from collections.abc import Iterable

import regex

_TEXT_WORDS = """
    review text content body comment feedback verbatim message opinion sentence tweet response
    answer complaint remark testimonial narrative
"""
_QUALIFIERS = """
    customer consumer user client guest patient employee reviewer verified full raw original main
    product app detailed detail free open survey written additional your the of description
"""
_OTHER_WORDS = """
    id name username author date time url link address location city reply rating star score
    variation category product style
"""
_TEXT, _QUALIFYING, _OTHER = (
    frozenset(words.split()) for words in (_TEXT_WORDS, _QUALIFIERS, _OTHER_WORDS)
)
_RUN_TOGETHER = regex.compile(rf"(?:(?:{'|'.join(_TEXT | _QUALIFYING)})s?)+")
_WORD = regex.compile(r"\p{Lu}?\p{Ll}+|\p{L}+?(?=\p{Lu}\p{Ll}|\P{L}|$)")
_LONGEST_NAME = 40


def folded(name: str) -> str:
    """The same for "Review Text" and "review_text"."""
    return regex.sub(r"[\s_.-]+", "", name).casefold()


def words_in(name: str) -> list[str]:
    """The same for "reviewDate" and "Review date"."""
    return [word.lower() for word in _WORD.findall(name)]


def names_text(name: str) -> bool:
    """True of "Review", "verified_reviews" and "REVIEWTEXT", but not of "review_date"."""
    letters = folded(name)
    if len(letters) > _LONGEST_NAME or name.rstrip().endswith("."):
        return False
    return bool(_RUN_TOGETHER.fullmatch(letters)) and any(word in letters for word in _TEXT)


def names_something_else(name: str) -> bool:
    """True of "product_name" and "replyContent", but not of a survey's whole question."""
    words = [word.removesuffix("s") for word in words_in(name)]
    return len(words) <= 3 and any(word in _OTHER or word + "s" in _OTHER for word in words)


def matching(wanted: str, names: Iterable[str]) -> list[str]:
    """The name itself, or else the names that differ from it only in case and spacing."""
    alike = [name for name in names if folded(name) == folded(wanted)]
    return [wanted] if wanted in alike else alike
