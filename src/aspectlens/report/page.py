"""A report as one HTML file that needs nothing else."""

import base64
import hashlib
from pathlib import Path

import jinja2

from aspectlens.insights import notes
from aspectlens.insights.breakdown import MOST_GROUPS
from aspectlens.insights.contrasts import LONGEST_SPELL, Contrast, Search
from aspectlens.insights.corpus import NEGATIVE, POSITIVE
from aspectlens.insights.figures import FEWEST_RATINGS, Figures
from aspectlens.insights.quotes import Quote, choose_quotes
from aspectlens.insights.statistics import Gap, Share
from aspectlens.report import trend_chart

_TEMPLATES = Path(__file__).parent / "templates"
_DETAILED_TOPICS = 12
_SHOWN_GROUPS = 8
_SHOWN_CONTRASTS = 12
_LEAST_GAP = 0.1  # points of rating
_TELLING_LENGTHS = range(40, 160)


def to_page(figures: Figures, subject: str) -> bytes:
    """`subject` names what was analysed."""
    timeline = figures.timeline
    changes = _shown(timeline.changes if timeline else None)
    differences = _shown(figures.differences)
    leading = [topic for topic in figures.ranked if figures.overall.counts[topic].any()]
    trended = list(dict.fromkeys([*(c.topic for c in changes), *leading]))[:_DETAILED_TOPICS]
    quotes = choose_quotes(
        figures, {*trended, *leading[:_DETAILED_TOPICS], *(c.topic for c in differences)}
    )
    gaps = _rating_gaps(figures)
    lower = [(topic, gap) for topic, gap in gaps if gap.high < 0 and gap.value <= -_LEAST_GAP]
    script = (_TEMPLATES / "quotes.js").read_text("utf-8")
    page = (
        _environment()
        .get_template("page.html")
        .render(
            subject=subject,
            figures=figures,
            corpus=figures.corpus,
            leading=leading,
            most={side: _most(figures, side) for side in (NEGATIVE, POSITIVE)},
            telling={side: _telling(figures, side, quotes.kept) for side in (NEGATIVE, POSITIVE)},
            periods=timeline and timeline.months.names and trend_chart.Periods(timeline),
            trended=trended,
            changes=changes,
            differences=differences,
            widest=_widest_share(figures),
            rating_gaps=gaps,
            # By its interval, so that a rare complaint does not lead by luck.
            lowest_rated=min(lower, key=_upper_end, default=None),
            quotes=quotes,
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )
    return page.encode("utf-8", "replace")


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(percent=_percent, number="{:,}".format)
    environment.globals.update(
        notes=notes,
        chart=trend_chart,
        NEGATIVE=NEGATIVE,
        POSITIVE=POSITIVE,
        DETAILED_TOPICS=_DETAILED_TOPICS,
        SHOWN_GROUPS=_SHOWN_GROUPS,
        MOST_GROUPS=MOST_GROUPS,
        FEWEST_RATINGS=FEWEST_RATINGS,
        LONGEST_SPELL=LONGEST_SPELL,
    )
    return environment


def _percent(share: float) -> str:
    """With a decimal where whole numbers would hide the difference between few and none."""
    if 0 < share < 0.0005:
        return "<0.1"
    return f"{100 * share:.{1 if 0 < share < 0.0995 or 0.995 <= share < 1 else 0}f}"


def _shown(search: Search | None) -> list[Contrast]:
    return search.found[:_SHOWN_CONTRASTS] if search else []


def _most(figures: Figures, polarity: int) -> list[int]:
    counts = figures.overall.counts[:, polarity, 0]
    return sorted((t for t in figures.ranked if counts[t]), key=lambda topic: -counts[topic])[:3]


def _telling(figures: Figures, polarity: int, quotes: list[Quote]) -> Quote | None:
    """A short quote that the model is sure of, on the leading topic."""
    leader = _most(figures, polarity)[:1]
    fitting = (q for q in quotes if q.topic in leader and q.polarity == polarity)
    return next((q for q in fitting if sum(len(t) for t, _ in q.pieces) in _TELLING_LENGTHS), None)


def _rating_gaps(figures: Figures) -> list[tuple[int, Gap]]:
    gaps = figures.ratings.by_complaint if figures.ratings else {}
    return sorted(gaps.items(), key=lambda item: item[1].value)


def _upper_end(topic_and_gap: tuple[int, Gap]) -> float:
    return topic_and_gap[1].high


def _widest_share(figures: Figures) -> float:
    most = figures.overall.counts[:, [NEGATIVE, POSITIVE]].max(initial=0)
    return Share(int(most), len(figures.corpus.texts)).high
