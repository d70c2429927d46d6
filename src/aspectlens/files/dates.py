"""A column of dates, however they are spelt, as the months that they fall in."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

from dateutil import parser

from aspectlens.files.month_names import foreign_day

DateOrder = Literal["dmy", "mdy"]

_YEARS = range(1971, 2100)  # outside them, a date is a placeholder for none
_STRAY_SHARE = 0.05
_DECADES = 20 * 12  # months
_TIME = re.compile(
    r"[T\s,]+(at\s+)?\d{1,2}:\d\d(:\d\d(\.\d+)?)?\s*([ap]m)?\s*(Z|[+-][\d:]+)?", re.I
)
_YEAR_FIRST = re.compile(r"(\d{4})\s?[-/.年년]\s?(\d\d?)(?:\s?[-/.月월]\s?(\d\d?))?(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]\s?(\d\d?)[-/., ]\s?(\d{4}|\d\d)(?![\d/.-])")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_MONTH_NAME = r"(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_SPELT = re.compile(
    rf"(?:\d{{4}}[ -]{_MONTH_NAME}[ -]\d\d?|{_MONTH_NAME}[ -]{_DAY}[ ,-]+(?:\d{{4}}|\d\d)"
    rf"|(?:(?<![\d:]){_DAY}[ /-]?(?:of )?)?{_MONTH_NAME}[ ,/-]*(?:\d{{4}}|\d\d))(?!\d)",
    re.I,
)
_SPREADSHEET_DAYS = range(30_000, 70_000)


class Readings(NamedTuple):
    """A cell's month if the day comes first, the month or the year. Months count from year 0."""

    dmy: int | None = None
    mdy: int | None = None
    ymd: int | None = None


def readings(cell: str) -> Readings:
    return _readings(_without_time(cell))


def day_of(cell: str, order: DateOrder | Literal["ymd"] | None) -> date | None:
    """A cell's day. With no `order`, it has one only if the order does not matter."""
    day_first, month_first, year_first = _days(_without_time(cell))
    if order is None:
        days = {day_first, month_first} - {None}
        return days.pop() if len(days) == 1 else None
    return {"dmy": day_first, "mdy": month_first, "ymd": year_first}[order]


def order_of(cells: Iterable[Readings]) -> DateOrder | Literal["ymd"] | None:
    """None where the order matters and the column does not show it, or shows both."""
    distinct = Counter(cells)
    if _has_years_first(distinct):
        return "ymd"
    day_first = sum(n for cell, n in distinct.items() if cell.dmy and not cell.mdy)
    month_first = sum(n for cell, n in distinct.items() if cell.mdy and not cell.dmy)
    if min(day_first, month_first) < _STRAY_SHARE * max(day_first, month_first):
        return "dmy" if day_first > month_first else "mdy"
    return None if any(cell.dmy != cell.mdy for cell in distinct) else "dmy"


def without_strays(cells: list[Readings]) -> list[Readings] | None:
    """Where only a few dates depend on the order, those are given up, and not the whole column."""
    unsettled = sum(cell.dmy != cell.mdy for cell in cells)
    if unsettled >= _STRAY_SHARE * sum(map(any, cells)):
        return None
    return [cell if cell.dmy == cell.mdy else Readings() for cell in cells]


def _has_years_first(cells: Iterable[Readings]) -> bool:
    """As in 24-03-15: taken for years, the days would scatter the reviews over decades."""
    pairs = [(cell.ymd, month) for cell in cells if cell.ymd and (month := cell.dmy or cell.mdy)]
    if not pairs:
        return False
    year_first, year_last = (max(side) - min(side) for side in zip(*pairs, strict=True))
    return bool(year_last > max(_DECADES, 3 * year_first))


def first_day(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)


def _without_time(cell: str) -> str:
    """Without their times, even a million dates have few spellings."""
    return _TIME.sub(" ", cell[:100]).strip()


@lru_cache(maxsize=20_000)
def _readings(cell: str) -> Readings:
    return Readings(*(day.year * 12 + day.month - 1 if day else None for day in _days(cell)))


@lru_cache(maxsize=1_000)
def _days(cell: str) -> tuple[date | None, date | None, date | None]:
    if parts := _YEAR_LAST.match(cell):
        first, second, year = map(int, parts.groups())
        year_first = _day(2000 + first, second, year)
        year += 0 if len(parts[3]) == 4 else 2000 if year < 70 else 1900
        return _day(year, second, first), _day(year, first, second), year_first
    try:
        day = _unambiguous(cell)
    except (ValueError, OverflowError):
        day = None
    return day, day, day


def _unambiguous(cell: str) -> date | None:
    if re.fullmatch(r"\d{5,19}([.,]\d+)?", cell):
        day = _numbered_day(int(re.split("[.,]", cell)[0]))
    elif parts := _YEAR_FIRST.match(cell):
        return _day(int(parts[1]), int(parts[2]), int(parts[3] or 1))
    elif parts := _MONTH_AND_YEAR.fullmatch(cell):
        return _day(int(parts[2]), int(parts[1]), 1)
    elif foreign := foreign_day(cell):
        return _day(*foreign)
    elif parts := _SPELT.search(cell):
        # A spreadsheet shows a month as "Mar-24". With no hyphen, "March 24" lacks its year.
        spelt = re.sub(r"^([a-z]+)-(\d\d)$", r"1 \1 \2", parts[0], flags=re.I)
        day = parser.parse(spelt, default=datetime(4, 1, 1), dayfirst=True)
    else:
        return None
    return _day(day.year, day.month, day.day)


def _numbered_day(number: int) -> datetime:
    """A spreadsheet's count of days, YYYYMMDD with or without a time, or Unix time."""
    if number in _SPREADSHEET_DAYS:
        return datetime(1899, 12, 30) + timedelta(days=number)
    if re.fullmatch(r"\d{8}|20\d{6}(\d\d){1,3}", digits := str(number)):
        return datetime.strptime(digits[:8], "%Y%m%d")
    while number >= 10**11:
        number //= 1000
    return datetime(1970, 1, 1) + timedelta(seconds=number)


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if year in _YEARS else None
    except ValueError:
        return None
