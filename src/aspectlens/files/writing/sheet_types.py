"""Which of the input's cells a sheet should hold as numbers and dates, to sort and filter by."""

import re
from collections import Counter
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any

from dateutil import parser

from aspectlens.files.dates import DateOrder, day_of, readings
from aspectlens.files.reading.names import words_in

# Only what a number would show the same: not 007, 4.10 or a telephone number.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,8})(\.[0-9]{0,5}[1-9]|[.,][0-9])?")
# 24-03-15 may have its year at either end, so a date needs a whole year or a month's name.
_DATE = re.compile(
    r"(?=.*(\d{4}|[a-z]{3}))(?=.*\d\D+\d)([\d\s/.,:TZ-]|[^\W\d]{3,9}|[AP]M){6,32}", re.I
)
_ZONE = re.compile(r":\d\d(\.\d+)?\s*([+-]\d|(?![AP]M|Z$|UTC$)[A-Z])", re.I)
_CODES = {"id", "ids", "version", "build", "code", "zip", "postcode", "phone", "sku", "asin"}
_NO_DAY = datetime(4, 1, 2)


class ColumnType:
    """Learns from one file's cells of a column whether they are numbers or dates, then types them.

    A cell that cannot be typed without a guess or a loss stays text.
    """

    def __init__(self, name: str) -> None:
        self._is_code = not _CODES.isdisjoint(words_in(name))
        self._seen: Counter[str] = Counter()
        self._orders: set[DateOrder] = set()

    def see(self, cell: Any) -> None:
        if self._is_code or not isinstance(cell, str) or not cell:
            return
        if _NUMBER.fullmatch(cell):
            self._seen["number"] += 1
        elif len(cell) <= 32 and any(months := readings(cell)):
            self._seen["date"] += 1
            if not (months.dmy and months.mdy):
                self._orders.add("dmy" if months.dmy else "mdy")
        else:
            self._seen["text"] += 1

    def typed(self, cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        if self._seen["number"] > self._seen["text"] and _NUMBER.fullmatch(cell):
            return float(cell.replace(",", "."))
        if self._seen["date"] > self._seen["text"]:
            return _as_date(cell, *self._orders if len(self._orders) == 1 else [None]) or cell
        return cell


@lru_cache(maxsize=1_000)
def _as_date(cell: str, order: DateOrder | None) -> datetime | None:
    """The cell's moment, if it is a whole date and nothing else. A sheet has no time zones."""
    if len(cell) > 32 or not _DATE.fullmatch(cell) or _ZONE.search(cell):
        return None
    if not (day := day_of(cell, order)):
        return None
    with suppress(ValueError):
        return datetime.fromisoformat(cell).replace(tzinfo=None)
    for day_first in (True, False):
        with suppress(ValueError, OverflowError):
            moment = parser.parse(cell, default=_NO_DAY, dayfirst=day_first, ignoretz=True)
            if moment.date() == day:
                return moment
    return None
