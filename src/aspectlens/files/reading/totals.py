"""The rows of totals that a spreadsheet has under its data."""

import re

from aspectlens.files.reading.rows import Row
from aspectlens.files.values import as_text, is_filled

_LABEL = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sum|(?P<mean>(?:overall )?average|avg\.?|mean))"
    r"(?: (?:ratings?|scores?|stars|reviews|responses|rows))?\s*:?"
    r"(?:\s*\(?\d[\d.,]*(?: (?:reviews|responses|rows|records))?\)?)?",
    re.I,
)
_NUMBER = re.compile(r"[-$€£]?\d+(?:[.,]\d+)*\s?%?|#[A-Z/0]+[!?]")
_FINER_THAN_A_RATING = re.compile(r"\d+[.,](?![05]0*$)\d+")


def is_total(row: Row, text_columns: list[str]) -> bool:
    """A label such as "Total", with nothing but numbers after it."""
    filled = ((name, cell) for name, cell in row.cells.items() if is_filled(cell))
    name, first = next(filled, ("", None))
    label = isinstance(first, str) and len(row.cells) > 1 and _LABEL.fullmatch(first.strip())
    if not label:
        return False
    others = [as_text(cell).strip() for _, cell in filled]
    # "Average", with three stars, is a review.
    may_be_review = label["mean"] and name in text_columns
    if may_be_review and not any(map(_FINER_THAN_A_RATING.fullmatch, others)):
        return False
    return all(map(_NUMBER.fullmatch, others))
