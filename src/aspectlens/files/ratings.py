"""Ratings, such as "4,5", "4.0 out of 5 stars", "★★★★☆", "Good" or "Yes", as numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_NUMBER = r"\d{1,6}(?:[.,]\d+)?"
_RATED = "rated|rating|not[ae]|puntuación|valoración|calificación|bewertung|voto|оценка|评分|평점"
_STARS = "stars?|estrell?as?|étoiles?|stell[ae]|sterne?n?|sterren|颗星"
_OUT_OF = "/|out of|of|de|sobre|em|sur|su|von|van|uit|av|af|na|z|dari|trên|из|з|من|，最多"
# Japanese, Korean, Turkish and Hindi give the scale first.
_AMONG = "つ星のうち|点満点中|개 중|점 만점에|(?:yıldız )?üzerinden|में से"
_SCALE_FIRST = re.compile(rf"(?:별 )?(\d+) ?(?:{_AMONG}) ?({_NUMBER})\D*")
_RATING = re.compile(
    rf"(?:(?:{_RATED})\s?:?\s*)?(-?{_NUMBER})(?:\s*(?:(?:{_STARS})\s*)?(?:{_OUT_OF})\s*({_NUMBER}))?"
    r"\s*(?:[-–:=(]?\s*[^\W\d][^\d]*|[★⭐*%]\ufe0f?)?"
)
_WORDS = {word: str(n) for n, word in enumerate(["zero", "one", "two", "three", "four", "five"])}
_YES = ("yes", "y", "true", "recommended", "recommend", "positive")
_NO = ("no", "n", "false", "not recommended", "negative")
_FEELING = "(?:satisfied|likely|happy|pleased)"
_WORST, _POOR = "very poor|very bad|terrible|awful", "poor|bad|below average"
_FAIR = r"average|fair|ok|okay|neutral|satisfactory|neither good n?or \w+"
_BEST = "excellent|great|outstanding"
# Each from 1 to 5. A word's step depends on the others: "good" is 4 on one, and 3 on another.
_WORDED_SCALES = (
    (_WORST, _POOR, _FAIR, "good|above average", _BEST),
    (_WORST, _POOR, _FAIR, "good", "very good"),
    (_WORST, _POOR, _FAIR, "very good", _BEST),
    (f"{_WORST}|{_POOR}", _FAIR, "good", "very good", _BEST),
    (
        f"(?:very|extremely|completely|highly) (?:dis|un){_FEELING}",
        f"(?:somewhat |fairly |slightly )?(?:dis|un|not ){_FEELING}",
        rf"neutral|neither \w*{_FEELING} n?or \w+",
        f"(?:somewhat |fairly |slightly )?{_FEELING}",
        f"(?:very|extremely|completely|highly) {_FEELING}",
    ),
    tuple(
        f"(?:{degree}) {_FEELING}"
        for degree in (
            "not at all",
            "not so|not very|slightly",
            "somewhat|moderately",
            "very",
            "extremely",
        )
    ),
)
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
    cell = re.sub(r"^\d(\.\d+)?e[+-]0?\d$", lambda number: f"{float(number[0]):g}", cell)
    cell = re.sub(r".*\bbubble_(\d)(\d)", r"\1.\2/5", cell)  # Tripadvisor's class names
    cell = _SCALE_FIRST.sub(r"\2/\1", cell)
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


def read_steps(cells: Sequence[str]) -> list[float | None]:
    """Words such as "Very satisfied" as 1 to 5, where one scale has most of the cells."""
    counts = Counter(cells)
    words = {cell: " ".join(cell[:60].lower().split()) for cell, _ in counts.most_common(50)}
    readings = (
        {
            cell: float(step)
            for step, pattern in enumerate(scale, 1)
            for cell in words
            if re.fullmatch(pattern, words[cell])
        }
        for scale in _WORDED_SCALES
    )
    steps = max(readings, key=lambda reading: sum(counts[cell] for cell in reading))
    is_a_scale = 2 * sum(counts[cell] for cell in steps) > len(cells) - counts[""]
    return [steps.get(cell) if is_a_scale else None for cell in cells]


def read_ratings(cells: Sequence[str]) -> list[float | None]:
    """On the commonest scale. A number far off it, as 99 or -1 among stars, is a code for none."""
    ratings = list(map(parse_rating, cells))
    worded = min(list(map(parse_verdict, cells)), read_steps(cells), key=lambda r: r.count(None))
    if worded.count(None) < ratings.count(None):
        return worded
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
