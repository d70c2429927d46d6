"""Whether a model can read a review."""

from aspectlens.records import MAX_REVIEW_CHARACTERS, Opinion, Status, words_of
from aspectlens.text.cleanup import is_blank
from aspectlens.text.language import guess_language, is_not_chinese


def status_of(text: str, language: str | None = None) -> Status:
    return status_and_language(text, language)[0]


def status_and_language(
    text: str, language: str | None, given: str | None = None
) -> tuple[Status, str | None]:
    """Whether a model of that language can read the text, and the text's own, if it can be told.

    Only an English or a Chinese model refuses other languages: those two we can tell surely.
    A `given` language is taken for the text's.
    """
    if len(text) > MAX_REVIEW_CHARACTERS:
        return "too_long", None
    if is_blank(text):
        return "empty", None
    if given or not language:
        return "other_language" if language in ("en", "zh") and language != given else "ok", given
    guess = guess_language(text)
    foreign = is_not_chinese(text) if language == "zh" else language == "en" != guess.likeliest
    return "other_language" if foreign else "ok", guess.code


def within(text: str, opinion: Opinion) -> bool:
    """A text from an XLSX file may have been cut before the opinion's words."""
    span = words_of(opinion)
    return span is None or span.start < len(text)
