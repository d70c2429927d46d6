"""One review with its spans coloured."""

from rich.table import Table
from rich.text import Text

from aspectlens.cli import terminal
from aspectlens.records import Review, Span

_NOTHING_FOUND = {
    "ok": "No opinions found.",
    "empty": "Skipped: the review is empty.",
    "too_long": "Skipped: the review is too long (too_long).",
    "other_language": "Skipped: the review is in another language; the model reads English only.",
}


def print_review(review: Review) -> None:
    text = terminal.inert(review.text)
    table = Table("target", "evidence", "polarity", "confidence", box=None, pad_edge=False)
    for opinion in review.opinions:
        colour = terminal.POLARITY_STYLES[opinion.polarity or "neutral"]
        for span, style in ((opinion.evidence, colour), (opinion.target, f"bold reverse {colour}")):
            if span:
                text.stylize(style, span.start, span.end)
        table.add_row(
            _words(opinion.target, "(implicit)"),
            _words(opinion.evidence, "-"),
            Text(opinion.polarity or "", colour),
            f"{opinion.polarity_confidence:.2f}",
        )
    terminal.results.print(text, soft_wrap=True, end="\n\n")
    terminal.results.print(table if review.opinions else _NOTHING_FOUND[review.status])


def _words(span: Span | None, otherwise: str) -> Text:
    return terminal.inert(span.text) if span else Text(otherwise, "dim")
