"""A report as one HTML file that needs nothing else."""

import base64
import hashlib

from aspectlens.insights import notes
from aspectlens.insights.breakdown import MOST_GROUPS
from aspectlens.insights.contrasts import LONGEST_SPELL
from aspectlens.insights.corpus import KINDS
from aspectlens.insights.figures import Figures
from aspectlens.insights.key_points.assignment import DROPPED, GENERAL, OTHER
from aspectlens.insights.quotes import Mention, QuotedReview, choose_reviews
from aspectlens.insights.statistics import FEWEST_RATINGS
from aspectlens.records import POLARITIES
from aspectlens.report.drawing import TEMPLATES, environment
from aspectlens.report.layout import Layout

_SCRIPTS = ("excerpts.js", "quotes.js", "folds.js")


def section_context(figures: Figures, layout: Layout) -> dict[str, object]:
    """What the sections' templates need, on this page or on another."""
    return {
        "figures": figures,
        "corpus": figures.corpus,
        "key_points": figures.key_points,
        "layout": layout,
        "found": layout.found,
        "periods": layout.periods,
        "noun": "topic" if figures.themes is None else "theme",
        "notes": notes,
        "DROPPED": DROPPED,
        "MOST_GROUPS": MOST_GROUPS,
        "FEWEST_RATINGS": FEWEST_RATINGS,
        "LONGEST_SPELL": LONGEST_SPELL,
    }


def to_page(figures: Figures, subject: str) -> bytes:
    """The page's bytes. `subject` names what was analysed."""
    layout = Layout(figures)
    points = [one.point.number for one in layout.detailed_points if one.point]
    script = "\n".join((TEMPLATES / name).read_text("utf-8") for name in _SCRIPTS)
    template = environment().get_template("page.html")
    page = template.render(
        source=subject,
        **section_context(figures, layout),
        quote_data={
            "reviewFields": QuotedReview._fields,
            "mentionFields": Mention._fields,
            "polarities": POLARITIES,
            "kinds": KINDS,
            "outsidePoints": {OTHER: "other", GENERAL: "general", DROPPED: "dropped"},
            "total": len(figures.corpus.texts),
            "reviews": choose_reviews(figures, layout.detailed_topics, points),
        },
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode("utf-8", "replace")
