"""Which of the reviews' other columns hold the date, the rating and the group."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import get_args

from aspectlens.errors import AspectlensError, listed
from aspectlens.files.dates import DateOrder, day_of, readings
from aspectlens.files.ratings import parse_rating, parse_verdict, read_steps
from aspectlens.files.reading.names import Role, folded, is_prompt, meant_by, role_of, words_in
from aspectlens.files.relative_dates import age_in, counted_back
from aspectlens.files.values import as_text, is_given, plain
from aspectlens.records import Review

SAMPLE_REVIEWS = 1_000

_DATE_WORDS = {"date", "time", "timestamp", "datetime", "month", "day", "at", "when", "posted"}
_DATE_WORDS |= {"created", "create", "submitted", "submit", "published", "publish", "reviewed"}
_DATE_WORDS |= {"recorded", "completion", "modified", "updated", "dates", "fecha", "datum"}
_SCRAPING = re.compile(
    r"scrap(e|ed|ing)|crawl(ed)?|retriev\w+|fetch(ed)?|export(ed)?|extract(ed|ion)?|collected"
    r"|download(ed)?|import(ed)?|ingest\w*|loaded|accessed|snapshot|captured|seen"
)
_OF_THE_WRITER = {"birth", "dob", "signup", "joined", "registered", "member"}
_OTHER_EVENTS = {"updated", "update", "modified", "edited", "order", "purchase", "since", "added"}
_OTHER_EVENTS |= {"response", "experience", "experienced", "stay", "stayed", "visit", "visited"}
_OTHER_EVENTS |= {"travel", "flown", "check", "checkin", "checkout", "release", "released"}
_NOT_DATES = {"version", "build", "id", "playtime", "duration"}
_RATING_WORDS = {"rating", "ratings", "stars", "star", "score", "overall", "nps", "csat", "rate"}
_RATING_WORDS |= {"satisfaction", "satisfied", "ltr", "scale", "sterne", "bewertung", "puntuación"}
_RATING_WORDS |= {"valoración", "calificación", "nota", "étoiles", "оценка", "评分"}
_RATING_WORDS |= {"note", "bewertungsergebnis", "avaliação", "valutazione", "punteggio", "評価"}
# A name that ends in such a word, or that gives its scale: "Emotion (1-5)".
_SCORED = re.compile(r"(rating|score)[\s_.-]*$|[(\[][01] ?(-|–|to) ?(5|7|10)[)\]]", re.I)
_RECOMMENDING = {"recommend", "recommended", "recommends", "recommendation", "voted"}
_RECOMMENDING |= {"recomiendes", "recomiende", "recomendar", "recommander", "empfehlen"}
_NO_RATINGS = {"count", "number", "num", "total", "helpful", "helpfulness", "votes", "id", "date"}
_NO_RATINGS |= {"sentiment", "confidence", "average", "avg", "interest", "exchange", "vote"}
_NO_RATINGS |= {"recaptcha", "group", "aggregate", "max", "best", "worst", "per"}
_OF_THE_REVIEW = {"review", "overall", "star", "stars", "guest", "customer", "user", "reviewer"}
_OF_THE_REVIEW |= {"main", "reviews"}
_OF_THE_PRODUCT = {"product", "place", "business", "company", "hotel", "app", "store", "parent"}

Merit = tuple[float, ...]


@dataclass(frozen=True)
class Columns:
    """What the user chose or, after `find_columns`, what is used.

    `scraped` holds the day from which a date such as "3 weeks ago" counts back.
    """

    date: str | None = None
    rating: str | None = None
    group: str | None = None
    date_order: DateOrder | None = None
    scraped: str | None = None

    def __post_init__(self) -> None:
        if self.date_order not in (None, *get_args(DateOrder)):
            raise AspectlensError(f"The date order is {self.date_order!r}. Give dmy or mdy.")

    def date_of(self, review: Review) -> str:
        cell = _given_text(review, self.date)
        if self.scraped is None:
            return cell
        return counted_back(cell, day_of(_given_text(review, self.scraped), self.date_order))

    def rating_of(self, review: Review) -> str:
        return _given_text(review, self.rating)


def cell_text(cell: object) -> str:
    """From Python, a cell may be any of a data frame's values, or its marks for none."""
    return "" if type(cell).__name__ in ("NAType", "NaTType") else as_text(plain(cell)).strip()


def _given_text(review: Review, column: str | None) -> str:
    text = "" if column is None else cell_text(review.meta.get(column))
    return text if is_given(text) else ""


def find_columns(reviews: Iterable[Review], chosen: Columns) -> Columns:
    cells: dict[str, list[str]] = {}
    for review in islice(reviews, SAMPLE_REVIEWS):
        for name, cell in review.meta.items():
            cells.setdefault(name, []).extend(filter(is_given, [cell_text(cell)]))
    date, rating, group = (
        None if name is None else _named(name, list(cells))
        for name in (chosen.date, chosen.rating, chosen.group)
    )
    scraped = _likeliest(cells, _scraping_merit)
    if date is None:
        date = _likeliest(cells, partial(_date_merit, can_count_back=scraped is not None))
    if rating is None:
        rating = _likeliest(cells, _rating_merit)
    if date is None or date == scraped or not any(age_in(c) is not None for c in cells[date]):
        scraped = None
    return Columns(date, rating, group, chosen.date_order, scraped)


def _named(wanted: str, names: list[str]) -> str:
    found = meant_by(wanted, names) or meant_by(wanted.removeprefix("input_"), names)
    if len(found) != 1:
        fix = f"Choose from {listed(found or names)}." if names else "They have only their text."
        raise AspectlensError(f"The reviews have no column {wanted!r}. {fix}")
    return found[0]


def _likeliest(
    cells: dict[str, list[str]], merit: Callable[[str, list[str]], Merit | None]
) -> str | None:
    """The first of the columns with the highest merit, unless it is nearly empty."""
    merits = {name: found for name in cells if (found := merit(name, cells[name]))}
    fullest = max((len(cells[name]) for name, found in merits.items() if found[0]), default=0)
    merits = {n: (found[0], 5 * len(cells[n]) > fullest, *found) for n, found in merits.items()}
    return max(merits, key=merits.__getitem__, default=None)


def _scraping_merit(name: str, cells: list[str]) -> Merit | None:
    """The day of scraping goes by that name, or is a timestamp of one day all through."""
    words = words_in(name)
    if not _mostly(cells, lambda cell: any(readings(cell))):
        return None
    is_named = any(map(_SCRAPING.fullmatch, words))
    is_one_day = words == ["timestamp"] and len({day_of(cell, "dmy") for cell in cells}) == 1
    return (is_named,) if is_named or is_one_day else None


def _date_merit(name: str, cells: list[str], can_count_back: bool) -> Merit | None:
    words = set(words_in(name))
    is_named = bool(words & _DATE_WORDS) or folded(name).endswith(("date", "time"))
    if words & (_NOT_DATES | _OF_THE_WRITER) or role_of(name) == Role.REPLY:
        return None
    if any(map(_SCRAPING.fullmatch, words)):
        return None
    # Ids and versions can look like dates, and prose can hold one.
    spelt = cells if is_named else [c for c in cells if not c[:5].isdigit() and len(c) < 70]
    dated = [cell for cell in spelt if any(readings(cell))]
    relative = [cell for cell in cells if age_in(cell) is not None]
    if 2 * (len(dated) + len(relative)) <= len(cells) and "date" not in words:
        return None
    read = dated + relative * can_count_back
    days = {day_of(cell, "dmy") or cell for cell in read}
    return (
        2 * len(read) > len(cells),
        len(days) > 1,
        not words & (_OTHER_EVENTS | _OF_THE_PRODUCT) and not is_prompt(name),
        len(dated) > len(relative),
        is_named,
        "review" in words,
        -len(words - _DATE_WORDS - _OF_THE_REVIEW),
    )


def _rating_merit(name: str, cells: list[str]) -> Merit | None:
    words = set(words_in(name.partition(".$")[0]))  # without MongoDB's type, as in ".$numberInt"
    is_scored = bool(words & _RATING_WORDS or _SCORED.search(name))
    recommends = bool(words & _RECOMMENDING)
    if not (is_scored or recommends) or (words & _NO_RATINGS and not is_prompt(name)):
        return None
    most = 100 if is_scored and "rate" not in words else 10  # a room's rate is a price
    read = [rating for rating in map(parse_rating, cells) if rating and abs(rating.value) <= most]
    has_numbers = 2 * len(read) > len(cells)
    has_verdicts = recommends and _mostly(cells, lambda cell: parse_verdict(cell) is not None)
    has_steps = any(read_steps(cells))
    if not (has_numbers or has_steps or has_verdicts or "rating" in words):
        return None
    return (
        has_numbers or has_steps or has_verdicts,
        len(set(cells)) > 1,
        has_numbers and len({rating.value for rating in read} - {0, 1}) > 0,
        has_steps,
        not words & _OF_THE_PRODUCT,
        words <= _RATING_WORDS | _OF_THE_REVIEW,
        bool(words & _OF_THE_REVIEW),
        recommends and any(rating.value > 5 for rating in read),
    )


def _mostly(cells: list[str], test: Callable[[str], bool]) -> bool:
    return 2 * sum(map(test, cells)) > len(cells)
