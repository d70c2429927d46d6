"""One review with its spans coloured."""

from rich.table import Table
from rich.text import Text

from aspectlens.cli import terminal
from aspectlens.records import Review, Span

_NOTHING_FOUND = {
    "ok": "No opinions found.",
    "empty": "Skipped: the review is empty.",
    "too_long": "Skipped: the review is too long (too_long).",
    "other_language": (
        "Skipped: the review is in another language than the model's; "
        "the bundled one reads English only."
    ),
}


def print_review(review: Review) -> None:
    text = terminal.inert(review.text)
    has_spans = any(
        opinion.target or opinion.evidence or not opinion.topic for opinion in review.opinions
    )
    has_topics = any(opinion.topic for opinion in review.opinions)
    names = ["target", "evidence"] * has_spans + ["topic"] * has_topics
    # A model that knows no kinds quotes whole clauses, which would only repeat the text.
    has_points = any(opinion.kind for opinion in review.opinions)
    names += ["polarity", "confidence", *["kind", "quote"] * has_points]
    table = Table(*names, box=None, pad_edge=False)
    for opinion in review.opinions:
        colour = terminal.POLARITY_STYLES[opinion.polarity or "neutral"]
        for span, style in ((opinion.evidence, colour), (opinion.target, f"bold reverse {colour}")):
            if span:
                text.stylize(style, span.start, span.end)
        spans = (_words(opinion.target, "(implicit)"), _words(opinion.evidence, "-"))
        table.add_row(
            *spans * has_spans,
            *[terminal.inert(opinion.topic or "-")] * has_topics,
            Text(opinion.polarity or "", colour),
            f"{opinion.polarity_confidence:.2f}",
            *[Text(opinion.kind or "-"), _words(opinion.quote, "-")] * has_points,
        )
    terminal.results.print(text, soft_wrap=True, end="\n\n")
    terminal.results.print(table if review.opinions else _NOTHING_FOUND[review.status])


def _words(span: Span | None, otherwise: str) -> Text:
    return terminal.inert(span.text) if span else Text(otherwise, "dim")
