"""Spans as the tokenised sets give them."""

import re

from aspectlens.records import Span


def token_span(text: str, first: int, last: int) -> Span | None:
    """The span over space-separated tokens, both ends included; -1 stands for no span."""
    if first < 0:
        return None
    tokens = [token.span() for token in re.finditer(r"\S+", text)]
    if not first <= last < len(tokens):
        raise ValueError(f"the tokens {first} to {last} do not fit a text of {len(tokens)} tokens")
    return Span.of(text, tokens[first][0], tokens[last][1])
