"""Which of the reviews' other columns hold the date, the rating and the group."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import get_args

from aspectlens.errors import AspectlensError, listed
from aspectlens.files.dates import DateOrder, readings
from aspectlens.files.ratings import parse_rating
from aspectlens.files.reading.names import folded, matching, words_in
from aspectlens.files.values import as_text, plain
from aspectlens.records import Review

SAMPLE_REVIEWS = 1_000

_DATE_WORDS = {"date", "time", "timestamp", "datetime", "month", "day", "at", "when", "posted"}
_DATE_WORDS |= {"created", "submitted", "published", "reviewed"}
_OTHER_DATES = {"reply", "replied", "response", "updated", "modified", "birth", "dob", "scraped"}
_OTHER_DATES |= {"order", "purchase", "signup", "joined", "since", "crawled", "exported", "added"}
_RATING_WORDS = {"rating", "ratings", "stars", "star", "score", "overall", "nps", "csat", "rate"}
_RATING_WORDS |= {"satisfaction"}
_NO_RATINGS = {"count", "number", "num", "total", "helpful", "helpfulness", "votes", "id", "date"}
_NO_RATINGS |= {"sentiment", "confidence", "average", "avg", "interest", "exchange"}
_NOT_DATES = {"version", "build", "id"}
_OF_THE_REVIEW = {"review", "overall", "star", "stars", "guest", "customer", "user"}


@dataclass(frozen=True)
class Columns:
    """What the user chose or, after `find_columns`, what is used."""

    date: str | None = None
    rating: str | None = None
    group: str | None = None
    date_order: DateOrder | None = None

    def __post_init__(self) -> None:
        if self.date_order not in (None, *get_args(DateOrder)):
            raise AspectlensError(f"The date order is {self.date_order!r}. Give dmy or mdy.")


def cell_text(cell: object) -> str:
    """From Python, a cell may be any of a data frame's values, or its marks for none."""
    return "" if type(cell).__name__ in ("NAType", "NaTType") else as_text(plain(cell)).strip()


def find_columns(reviews: Iterable[Review], chosen: Columns) -> Columns:
    cells: dict[str, list[str]] = {}
    for review in islice(reviews, SAMPLE_REVIEWS):
        for name, cell in review.meta.items():
            cells.setdefault(name, []).extend(filter(None, [cell_text(cell)]))
    date, rating, group = (
        None if name is None else _named(name, list(cells))
        for name in (chosen.date, chosen.rating, chosen.group)
    )
    if date is None:
        date = _likeliest(cells, _date_merit)
    if rating is None:
        rating = _likeliest(cells, _rating_merit)
    return Columns(date, rating, group, chosen.date_order)


def _named(wanted: str, names: list[str]) -> str:
    found = matching(wanted, names) or matching(wanted.removeprefix("input_"), names)
    if len(found) != 1:
        fix = f"Choose from {listed(found or names)}." if names else "They have only their text."
        raise AspectlensError(f"The reviews have no column {wanted!r}. {fix}")
    return found[0]


def _likeliest(
    cells: dict[str, list[str]], merit: Callable[[str, list[str]], tuple[int, ...] | None]
) -> str | None:
    """The first of the columns with the highest merit."""
    merits = {name: found for name in cells if (found := merit(name, cells[name]))}
    return max(merits, key=merits.__getitem__, default=None)


def _date_merit(name: str, cells: list[str]) -> tuple[int, ...] | None:
    words = set(words_in(name))
    is_named = bool(words & _DATE_WORDS) or folded(name).endswith(("date", "time"))
    # Ids and versions can look like dates, and prose can hold one.
    spelt = cells if is_named else [c for c in cells if not c[:5].isdigit() and len(c) < 70]
    mostly_read = 2 * sum(any(readings(cell)) for cell in spelt) > len(cells)
    if words & _NOT_DATES or not (mostly_read or "date" in words):
        return None
    is_plain = words <= _DATE_WORDS | _OF_THE_REVIEW
    return mostly_read, not words & _OTHER_DATES, is_named, "review" in words, is_plain


def _rating_merit(name: str, cells: list[str]) -> tuple[int, ...] | None:
    words = set(words_in(name))
    is_named = bool(words & _RATING_WORDS) or folded(name).endswith(("rating", "score"))
    most = 10 if "rate" in words else 100  # a room's rate is a price
    read = [rating for rating in map(parse_rating, cells) if rating and abs(rating.value) <= most]
    mostly_read = 2 * len(read) > len(cells)
    if words & _NO_RATINGS or not is_named or not (mostly_read or "rating" in words):
        return None
    return mostly_read, words <= _RATING_WORDS | _OF_THE_REVIEW, bool(words & _OF_THE_REVIEW)
