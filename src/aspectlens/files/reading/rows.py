"""What every reader gives: rows of named cells."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from aspectlens.errors import Notify

PLAIN_TEXT_COLUMN = "text"


class Row(NamedTuple):
    """`place` says where the row stands in its file, as in "line 7"."""

    place: str
    cells: dict[str, Any]


# Starts again from the first row on every call.
Rows = Callable[[], Iterator[Row]]


@dataclass(frozen=True)
class ReadOptions:
    """`wanted_columns` were named by the user, which helps to find the header.

    `header_row` counts from 1, and 0 says that there is no header.
    """

    notify: Notify
    wanted_columns: tuple[str, ...] = ()
    sheet: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
