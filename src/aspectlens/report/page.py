"""A report as one HTML file that needs nothing else."""

import base64
import hashlib
from pathlib import Path

import jinja2

from aspectlens.insights import highlights, notes
from aspectlens.insights.breakdown import MOST_GROUPS
from aspectlens.insights.contrasts import LONGEST_SPELL, Contrast, Search
from aspectlens.insights.corpus import NEGATIVE, POSITIVE
from aspectlens.insights.figures import Figures
from aspectlens.insights.quotes import choose_quotes
from aspectlens.insights.statistics import FEWEST_RATINGS, Share
from aspectlens.report import trend_chart

_TEMPLATES = Path(__file__).parent / "templates"
_DETAILED_TOPICS = 12
_SHOWN_GROUPS = 8
_SHOWN_CONTRASTS = 12


def to_page(figures: Figures, subject: str) -> bytes:
    """The page's bytes. `subject` names what was analysed."""
    timeline = figures.timeline
    changes = _shown(timeline.changes if timeline else None)
    differences = _shown(figures.differences)
    leading = highlights.mentioned_topics(figures)
    trended = list(dict.fromkeys([*(c.topic for c in changes), *leading]))[:_DETAILED_TOPICS]
    quotes = choose_quotes(
        figures, {*trended, *leading[:_DETAILED_TOPICS], *(c.topic for c in differences)}
    )
    sides = (NEGATIVE, POSITIVE)
    script = (_TEMPLATES / "quotes.js").read_text("utf-8")
    page = (
        _environment()
        .get_template("page.html")
        .render(
            subject=subject,
            figures=figures,
            corpus=figures.corpus,
            leading=leading,
            top_topics={side: highlights.top_topics(figures, side) for side in sides},
            key_quotes={side: highlights.key_quote(figures, side, quotes.kept) for side in sides},
            periods=timeline and timeline.months.names and trend_chart.Periods(timeline),
            trended=trended,
            changes=changes,
            differences=differences,
            widest=_widest_share(figures),
            rating_gaps=highlights.rating_gaps(figures),
            lowest_rated=highlights.lowest_rated(figures),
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
    """A share in percent, with a decimal where whole numbers would not tell few from none."""
    if 0 < share < 0.0005:
        return "<0.1"
    return f"{100 * share:.{1 if 0 < share < 0.0995 or 0.995 <= share < 1 else 0}f}"


def _shown(search: Search | None) -> list[Contrast]:
    return search.found[:_SHOWN_CONTRASTS] if search else []


def _widest_share(figures: Figures) -> float:
    most = figures.overall.counts[:, [NEGATIVE, POSITIVE]].max(initial=0)
    return Share(int(most), len(figures.corpus.texts)).high
