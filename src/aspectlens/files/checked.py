"""Reviews that a person has looked over."""

from dataclasses import dataclass, fields
from typing import Any

from aspectlens.files.values import as_text
from aspectlens.records import Review

MARK = "x"
_NO_MARKS = {"", "0", "0.0", "n", "no", "false", "-", "\u2610"}


@dataclass(frozen=True, slots=True)
class CheckedReview(Review):
    mark: str = MARK


def as_checked(review: Review, mark: str = MARK) -> CheckedReview:
    return CheckedReview(**{f.name: getattr(review, f.name) for f in fields(Review)}, mark=mark)


def mark_of(review: Review) -> str | None:
    return review.mark if isinstance(review, CheckedReview) else None


def is_mark(cell: Any) -> bool:
    """A tick box that is not ticked is saved as FALSE."""
    return as_text(cell).strip().lower() not in _NO_MARKS
