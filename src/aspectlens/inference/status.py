"""Whether a model can read a review."""

from aspectlens.records import MAX_REVIEW_CHARACTERS, Opinion, Status
from aspectlens.text.cleanup import is_blank
from aspectlens.text.language import is_not_chinese, is_other_language

_IS_FOREIGN = {"en": is_other_language, "zh": is_not_chinese}


def status_of(text: str, language: str | None = None) -> Status:
    """The text's language is checked only where the model's is given, and one that we can tell."""
    if len(text) > MAX_REVIEW_CHARACTERS:
        return "too_long"
    if is_blank(text):
        return "empty"
    return "other_language" if language in _IS_FOREIGN and _IS_FOREIGN[language](text) else "ok"


def within(text: str, opinion: Opinion) -> bool:
    """A text from an XLSX file may have been cut before the opinion's words."""
    span = opinion.target or opinion.evidence
    return span is None or span.start < len(text)
