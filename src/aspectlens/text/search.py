"""Finding words that a person gave without offsets."""

from bisect import bisect_left
from collections.abc import Sequence

import regex

from aspectlens.records import Span


def find_phrase(text: str, phrase: str) -> list[Span]:
    """Every place where the phrase stands, by the strictest reading that finds it at all.

    Whole words come before parts of words; within each, the exact spelling comes before one
    that differs in case or spacing.
    """
    exact = regex.escape(phrase.strip())
    if not exact:
        return []
    loose = "(?i:" + r"\s*".join(map(regex.escape, regex.findall(r"\w+|\S", phrase))) + ")"
    whole_words = r"(?<![\p{{L}}\p{{N}}]){}(?![\p{{L}}\p{{N}}\p{{Mn}}])".format
    for pattern in (whole_words(exact), whole_words(loose), exact, loose):
        matches = regex.finditer(pattern, text)
        if spans := [Span.of(text, *match.span()) for match in matches]:
            return spans
    return []


def nearest_pair(
    targets: Sequence[Span | None], evidence: Sequence[Span | None]
) -> tuple[Span | None, Span | None]:
    """Of the places, in order, where each may stand. `[None]` is for a part that is not there."""
    starts = [span.start for span in evidence if span]
    pairs = [
        (abs(target.start - starts[position]), number, position)
        for number, target in enumerate(filter(None, targets))
        for after in [bisect_left(starts, target.start)]
        for position in range(max(after - 1, 0), min(after + 1, len(starts)))
    ]
    _, number, position = min(pairs, default=(0, 0, 0))
    return targets[number], evidence[position]


def locate(text: str, words: str | None, start: int | None = None, end: int | None = None) -> Span:
    """The span given by its words, its offsets or both. Where they disagree: a ValueError."""
    if start is None:
        if places := find_phrase(text, words or ""):
            return places[0]
        raise ValueError(f"{words!r} is not in the text; give words that stand in it")
    end = start + len(words or "") if end is None else end
    if not 0 <= start < end <= len(text):
        raise _wrong_offsets(start, end, f"do not fit a text of length {len(text)}")
    span = Span.of(text, start, end)
    if words is not None and words != span.text:
        raise _wrong_offsets(start, end, f"hold {span.text!r}, not {words!r}")
    return span


def _wrong_offsets(start: int, end: int, fault: str) -> ValueError:
    return ValueError(
        f"the offsets {start} to {end} {fault}; count characters from 0, end exclusive"
    )
