"""A column of ratings, such as "4", "4,5", "4/5", "4.0 out of 5 stars" or "★★★★☆", as numbers."""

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
_USUAL_SCALES = (5, 10, 100)
_STRAY_SHARE = 0.05


class Rating(NamedTuple):
    value: float
    out_of: float | None = None


@lru_cache(maxsize=1_000)
def parse_rating(cell: str) -> Rating | None:
    cell = re.sub(r"[a-z]+", lambda word: _WORDS.get(word[0], word[0]), cell[:60].strip().lower())
    if re.fullmatch("[★⭐☆*\ufe0f]+", cell):
        return Rating(len(re.findall("[★⭐*]", cell)))
    if not (parts := _RATING.fullmatch(cell)):
        return None
    value, out_of = (float(part.replace(",", ".")) if part else None for part in parts.groups())
    return None if value is None or value > (out_of or value) else Rating(value, out_of)


def read_ratings(cells: Sequence[str]) -> list[float | None]:
    """On one scale. A rare number far off it, such as 99 or -1 among stars, is a code for none."""
    ratings = list(map(parse_rating, cells))
    scales = Counter(rating.out_of for rating in ratings if rating and rating.out_of)
    scale = max(scales, key=scales.__getitem__, default=1.0)
    values = [r and (r.value * scale / r.out_of if r.out_of else r.value) for r in ratings]
    read = [value for value in values if value is not None]
    for top in _USUAL_SCALES:
        if sum(not 0 <= value <= top for value in read) <= _STRAY_SHARE * len(read):
            # A few 7s among ratings up to 5 are ratings on a longer scale.
            return [None if v is None or not 0 <= v <= max(top, 10) else v for v in values]
    return values
