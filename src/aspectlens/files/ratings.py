"""A column of ratings, such as "4,5", "4.0 out of 5 stars", "★★★★☆" or "Yes", as numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_NUMBER = r"\d{1,6}(?:[.,]\d+)?"
_RATING = re.compile(
    rf"(?:rat(?:ed|ing):?\s*)?(-?{_NUMBER})(?:\s*(?:stars?\s*)?(?:/|out of|of)\s*({_NUMBER}))?"
    r"\s*(?:[-–:=(]?\s*[^\W\d][^\d]*|[★⭐*%]\ufe0f?)?"
)
_WORDS = {word: str(n) for n, word in enumerate(["zero", "one", "two", "three", "four", "five"])}
_YES = ("yes", "y", "true", "recommended", "recommend")
_NO = ("no", "n", "false", "not recommended")
_USUAL_SCALES = (5, 10, 100)
_STRAY_SHARE = 0.05
_CODES = {-1, -9, -99, 99, 999}


class Rating(NamedTuple):
    value: float
    out_of: float | None = None


@lru_cache(maxsize=1_000)
def parse_rating(cell: str) -> Rating | None:
    cell = re.sub(r"[a-z]+", lambda word: _WORDS.get(word[0], word[0]), cell[:60].strip().lower())
    cell = re.sub(r"(?<=\d)\s*(?:½|and a half)", ".5", cell)
    if re.fullmatch("[★⭐☆*\ufe0f]+", cell):
        return Rating(len(re.findall("[★⭐*]", cell)))
    if not (parts := _RATING.fullmatch(cell)):
        return None
    value, out_of = (float(part.replace(",", ".")) if part else None for part in parts.groups())
    return None if value is None or value > (out_of or value) else Rating(value, out_of)


def parse_verdict(cell: str) -> float | None:
    """Whether the writer would recommend it: 1 for yes, and 0 for no."""
    word = cell.strip().lower()
    return 1.0 if word in _YES else 0.0 if word in _NO else None


def read_ratings(cells: Sequence[str]) -> list[float | None]:
    """On the commonest scale. A number far off it, as 99 or -1 among stars, is a code for none."""
    ratings = list(map(parse_rating, cells))
    verdicts = list(map(parse_verdict, cells))
    if verdicts.count(None) < ratings.count(None):
        return verdicts
    bare = [rating.value for rating in ratings if rating and not rating.out_of]
    top = _scale_of(bare)
    scales = Counter(filter(None, (rating and (rating.out_of or top) for rating in ratings)))
    scale = max(scales, key=scales.__getitem__, default=1.0)

    def value_of(rating: Rating) -> float | None:
        if rating.out_of:
            return rating.value * scale / rating.out_of
        # A few 7s among ratings up to 5 are ratings on a longer scale.
        return rating.value if not top or 0 <= rating.value <= max(top, 10) else None

    return [rating and value_of(rating) for rating in ratings]


def _scale_of(values: list[float]) -> float | None:
    uncoded = [value for value in values if value not in _CODES]
    # With nothing above 2, -1 is a rating too.
    if values and max(uncoded, default=0) <= 2:
        uncoded = values
    for top in _USUAL_SCALES:
        if sum(not 0 <= value <= top for value in uncoded) <= _STRAY_SHARE * len(uncoded):
            return top
    return None
