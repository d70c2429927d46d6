"""The few findings that a report leads with."""

from collections.abc import Sequence

from aspectlens.insights.figures import Figures
from aspectlens.insights.quotes import Quote
from aspectlens.insights.statistics import Gap

_TOP_TOPICS = 3
_LEAST_GAP = 0.1  # points of rating
_KEY_QUOTE_LENGTHS = range(40, 160)


def mentioned_topics(figures: Figures) -> list[int]:
    """The topics that some review speaks of, the most mentioned first."""
    return [topic for topic in figures.ranked if figures.overall.counts[topic].any()]


def top_topics(figures: Figures, polarity: int) -> list[int]:
    """The topics with the most praise, or with the most complaints."""
    counts = figures.overall.counts[:, polarity, 0]
    found = (topic for topic in figures.ranked if counts[topic])
    return sorted(found, key=lambda topic: -counts[topic])[:_TOP_TOPICS]


def key_quote(figures: Figures, polarity: int, quotes: Sequence[Quote]) -> Quote | None:
    """A short quote that the model is sure of, on the top topic."""
    top = top_topics(figures, polarity)[:1]
    fitting = (q for q in quotes if q.topic in top and q.polarity == polarity)
    return next(
        (q for q in fitting if sum(len(t) for t, _ in q.pieces) in _KEY_QUOTE_LENGTHS), None
    )


def rating_gaps(figures: Figures) -> list[tuple[int, Gap]]:
    """Each topic with the rating gap of its complaints, the deepest first."""
    gaps = figures.ratings.by_complaint if figures.ratings else {}
    return sorted(gaps.items(), key=lambda item: item[1].value)


def lowest_rated(figures: Figures) -> tuple[int, Gap] | None:
    """The complaint with the lowest ratings: by its interval, so that no rare one leads by luck."""
    lower = [
        (t, gap) for t, gap in rating_gaps(figures) if gap.high < 0 and gap.value <= -_LEAST_GAP
    ]
    return min(lower, key=lambda item: item[1].high, default=None)
