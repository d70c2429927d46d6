"""Cells as JSON can hold them, whichever format typed them."""

import json
import math
import re
from datetime import date, time
from typing import Any

# How R, pandas, spreadsheets and people write that there is nothing to give.
_NO_VALUE = re.compile(r"#?n\s?[/.\\]?\s?a\.?|<na>|nan|null|not applicable|[-–—.]*", re.I)


def plain(value: Any) -> Any:
    """Dates become ISO text, and NaN becomes None."""
    match value:
        case str() | int() | None:
            return value
        case float():
            return value if math.isfinite(value) else None
        case date() | time():
            return value.isoformat()
        case dict():
            return {str(key): plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
        case bytes():
            return value.decode("utf-8", "backslashreplace")
    return str(value)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def is_filled(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value is not None


def is_given(value: Any) -> bool:
    """Whether an answer or a rating is there: "N/A" and "-" are as good as blank."""
    if isinstance(value, str):
        return not _NO_VALUE.fullmatch(value.strip())
    return value is not None


def as_offset(text: str) -> int | None:
    """A spreadsheet or a data frame may have turned 6 into 6.0."""
    digits = re.fullmatch(r"([0-9]+)(\.0)?", text)
    return int(digits[1]) if digits else None
