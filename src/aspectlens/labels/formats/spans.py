"""Spans in formats that count tokens, or that cannot hold every character."""

import re
from collections.abc import Callable
from dataclasses import replace

from aspectlens.records import Review, Span

_NOT_IN_A_LINE = re.compile("[\x00-\x1f\x85\u2028\u2029\ufeff\ud800-\udfff]")


def token_span(text: str, first: int, last: int) -> Span | None:
    """The span over space-separated tokens, both ends included; -1 stands for no span."""
    if first < 0:
        return None
    tokens = [token.span() for token in re.finditer(r"\S+", text)]
    if not first <= last < len(tokens):
        raise ValueError(f"the tokens {first} to {last} do not fit a text of {len(tokens)} tokens")
    return Span.of(text, tokens[first][0], tokens[last][1])


def from_utf16(text: str, *offsets: int) -> list[int]:
    """Offsets as Java and JavaScript count them, where an emoji takes two, in characters."""
    units = text.encode("utf-16-le", "surrogatepass")
    return [len(units[: 2 * offset].decode("utf-16-le", "replace")) for offset in offsets]


def on_one_line(text: str) -> str:
    """Of the same length, so that offsets hold."""
    return _NOT_IN_A_LINE.sub(" ", text)


def with_text(review: Review, text: str, moved: Callable[[int], int] = int) -> Review:
    """`moved` gives the new place of each offset. Spans lose the spaces at their ends."""

    def span_of(span: Span | None) -> Span | None:
        words = span and re.compile(r"\S(.*\S)?", re.S).search(
            text, moved(span.start), moved(span.end)
        )
        return Span.of(text, *words.span()) if words else None

    opinions = [
        replace(opinion, target=span_of(opinion.target), evidence=span_of(opinion.evidence))
        for opinion in review.opinions
    ]
    return replace(review, text=text, opinions=opinions)
