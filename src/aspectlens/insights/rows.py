"""A report's figures as rows: by topic, by topic and month, and by topic and group."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from aspectlens.insights.breakdown import MENTIONED, Breakdown
from aspectlens.insights.contrasts import Search
from aspectlens.insights.corpus import NEGATIVE, POSITIVE
from aspectlens.insights.figures import Figures
from aspectlens.records import POLARITIES

Row = dict[str, Any]

_SIDES = {"positive": POSITIVE, "negative": NEGATIVE}
_SHARE_COLUMNS = [f"{side}_{part}" for side in _SIDES for part in ("share", "low", "high")]
FIGURE_COLUMNS = ["reviews", "mentioned", *POLARITIES, *_SHARE_COLUMNS]
FLAG_COLUMNS = [f"{side}_flag" for side in _SIDES]
RATING_COLUMNS = ["complaint_rating", "other_rating", "rating_gap", "rating_low", "rating_high"]
COLUMNS = ["topic", "month", "group", *FIGURE_COLUMNS, *FLAG_COLUMNS, *RATING_COLUMNS]


def topic_rows(figures: Figures) -> Iterator[Row]:
    for topic in figures.ranked:
        row = _row(figures, figures.overall, topic, 0)
        if figures.ratings and (gap := figures.ratings.by_complaint.get(topic)):
            values = (gap.mean, gap.others_mean, gap.value, gap.low, gap.high)
            row.update(zip(RATING_COLUMNS, values, strict=True))
        yield row


def month_rows(figures: Figures) -> Iterator[Row]:
    if timeline := figures.timeline:
        yield from _part_rows(figures, "month", timeline.months, timeline.changes)


def group_rows(figures: Figures) -> Iterator[Row]:
    if figures.groups and figures.differences:
        yield from _part_rows(figures, "group", figures.groups, figures.differences)


def _part_rows(figures: Figures, key: str, breakdown: Breakdown, search: Search) -> Iterator[Row]:
    flags: dict[tuple[int, int, int], str | None] = {}
    for found in sorted(search.found, key=lambda found: found.within is not None):
        flag = "higher" if found.is_higher else "lower"
        for cell in ((found.topic, found.polarity, part) for part in found.parts):
            # A dip inside a high stretch is neither.
            flags[cell] = flag if flags.get(cell, flag) == flag else None
    for topic, part in product(figures.ranked, breakdown.totals.nonzero()[0].tolist()):
        flagged = {f"{name}_flag": flags.get((topic, side, part)) for name, side in _SIDES.items()}
        yield _row(figures, breakdown, topic, part) | {key: breakdown.names[part]} | flagged


def _row(figures: Figures, breakdown: Breakdown, topic: int, part: int) -> Row:
    counts = breakdown.counts[topic, :, part].tolist()
    shares = (breakdown.share(topic, side, range(part, part + 1)) for side in _SIDES.values())
    values = [int(breakdown.totals[part]), counts[MENTIONED], *counts[:MENTIONED]]
    values += [number for share in shares for number in (share.value, share.low, share.high)]
    row: Row = dict.fromkeys(COLUMNS) | {"topic": figures.corpus.topics[topic]}
    return row | dict(zip(FIGURE_COLUMNS, values, strict=True))
