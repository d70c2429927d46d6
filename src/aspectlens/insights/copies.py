"""When two rows are one review: by their id, or by their text and their time."""

import re
from collections.abc import Hashable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from aspectlens.files.dates import day_of
from aspectlens.files.table import as_cell
from aspectlens.records import Review

# Two people may well write the same short review, but not the same long one.
LONG_REVIEW_CHARACTERS = 60

_COMPARED_CHARACTERS = 16_000  # a workbook may have cut the rest
_CLOCK = re.compile(r"(?<![\d:+])(\d\d?):(\d\d)(?::[\d.]+)?\s*(?:([ap])\.?m)?", re.I)
_UNIX_TIME = re.compile(r"(1\d{9})(\d{3}){0,3}(\.\d+)?")
_MINUTES_A_DAY = 24 * 60

Day = tuple[int, ...]


def plain_text(review: Review) -> str:
    """The text without what saving or retyping changes: letter case and spacing."""
    return " ".join(as_cell(review.text[:_COMPARED_CHARACTERS]).casefold().split())


def identities(review: Review, text: str, date: str) -> list[Hashable]:
    """A review's keys, from its `plain_text` and its date. Rows that share a key are one review."""
    keys: list[Hashable] = []
    if review.id_scope and review.id and review.id.strip():
        keys.append((review.id_scope, review.id.strip()))
    day, minute = moment_of(date)
    if day and minute:
        keys.append((hash(text), day, minute))
    return keys


def moment_of(cell: str) -> tuple[Day | None, int]:
    """A date's day, and its minute of that day, however it is spelt. Midnight is no time of day.

    The day and the month are in order of size, so that 03/04 needs no reading.
    """
    if moment := _exact_moment(cell):
        day, minute = moment.date(), 60 * moment.hour + moment.minute
    elif found := day_of(cell, "dmy") or day_of(cell, "mdy"):
        day, minute = found, _minute_in(cell)
    else:
        return None, 0
    return (day.year, *sorted((day.month, day.day))), minute


def _exact_moment(cell: str) -> datetime | None:
    if unix := _UNIX_TIME.fullmatch(cell):
        return datetime(1970, 1, 1) + timedelta(seconds=int(unix[1]))
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(cell)
        has_time = moment.hour or moment.minute
        return moment.astimezone(UTC) if moment.tzinfo and has_time else moment
    return None


def _minute_in(cell: str) -> int:
    if clock := _CLOCK.search(cell):
        hour = int(clock[1]) % 12 + 12 * (clock[3].lower() == "p") if clock[3] else int(clock[1])
        return 60 * hour + int(clock[2])
    days = re.fullmatch(r"\d{5}[.,](\d+)", cell)  # a spreadsheet's count of days
    return int(float(f"0.{days[1]}") * _MINUTES_A_DAY + 1e-3) if days else 0
