"""Key points as rows of plain values, which `json.dumps` takes."""

from collections.abc import Iterator
from typing import Any

from aspectlens.insights.breakdown import Breakdown
from aspectlens.insights.contrasts import Contrast
from aspectlens.insights.corpus import NONE, Integers
from aspectlens.insights.figures import Figures
from aspectlens.text.cleanup import readable

_QUOTES = 5


def point_rows(figures: Figures) -> Iterator[dict[str, Any]]:
    corpus = figures.corpus
    months = figures.timeline.months if figures.timeline else None
    for point in figures.key_points.ranked:
        gap, rise = point.rating_gap, point.rise
        typical = corpus.words("quote", point.opinions[:_QUOTES])
        yield {
            "title": point.title,
            "kind": point.kind,
            "topic": None if point.topic == NONE else corpus.topics[point.topic],
            "review_ids": [corpus.ids[review] for review in point.reviews.tolist()],
            "reviews": point.share.reviews,
            "share": point.share.value,
            "low": point.share.low,
            "high": point.share.high,
            "quotes": list(dict.fromkeys(map(readable, typical))),
            "rating_gap": gap.value if gap else None,
            "rating_low": gap.low if gap else None,
            "rating_high": gap.high if gap else None,
            "trend": rise.label if rise else None,
            "trend_months": _names(months, [rise.contrast] if rise else []),
            "by_month": _counts(months, point.by_month),
            "by_group": _counts(figures.groups, point.by_group),
            "higher_in": _names(figures.groups, [c for c in point.differences if c.is_higher]),
            "unlisted": point.is_unlisted,
        }


def _names(parts: Breakdown | None, contrasts: list[Contrast]) -> list[str]:
    return [parts.names[part] for found in contrasts for part in found.parts] if parts else []


def _counts(parts: Breakdown | None, counts: Integers | None) -> dict[str, int]:
    if parts is None or counts is None:
        return {}
    return {name: n for name, n in zip(parts.names, counts.tolist(), strict=True) if n}
