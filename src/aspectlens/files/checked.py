"""Reviews that a person has looked over."""

from dataclasses import dataclass
from typing import Any

from aspectlens.files.values import as_text
from aspectlens.records import Review, review_fields

MARK = "x"
_NO_MARKS = {"", "0", "0.0", "n", "no", "false", "-", "\u2610"}


@dataclass(frozen=True, slots=True)
class CheckedReview(Review):
    mark: str = MARK


def as_checked(review: Review, mark: str = MARK) -> CheckedReview:
    return CheckedReview(**review_fields(review), mark=mark)


def mark_of(review: Review) -> str | None:
    return review.mark if isinstance(review, CheckedReview) else None


def is_mark(cell: Any) -> bool:
    """Whether a cell of `checked` holds a mark. A box that is not ticked is saved as FALSE."""
    return as_text(cell).strip().lower() not in _NO_MARKS
