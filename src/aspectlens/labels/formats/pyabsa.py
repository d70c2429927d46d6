"""Three lines for each target, as PyABSA has them: the text with $T$, the target, the polarity."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from aspectlens.files.record_json import parse_polarity
from aspectlens.labels.formats.spans import on_one_line, with_text
from aspectlens.records import Opinion, Review, Span
from aspectlens.text.search import find_phrase

PLACEHOLDER = "$T$"
_NUMBERED = {"-1": "negative", "0": "neutral", "1": "positive"}


def entries(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    """A placeholder always starts one, so that a missing line spoils one entry only."""
    entry: list[str] = []
    place = ""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if entry and (PLACEHOLDER in line or len(entry) == 3):
            yield place, entry
            entry = []
        place = place if entry else f"line {number}"
        entry.append(line)
    if entry:
        yield place, entry


def parse_entry(lines: list[str]) -> Review:
    """Without a placeholder, the target is where its words first stand, if they do."""
    if len(lines) != 3:
        raise ValueError(f"a text with {PLACEHOLDER} needs two more lines, its target and polarity")
    pattern, words, label = lines[0], lines[1].strip(), lines[2].strip()
    if label.isdigit() and label not in _NUMBERED:
        raise ValueError(f"the polarity {label} is not -1, 0 or 1, so all numbers are in doubt")
    target: Span | None
    if PLACEHOLDER in pattern:
        start = pattern.index(PLACEHOLDER)
        target = Span(words, start, start + len(words))
    else:
        target = next(iter(find_phrase(pattern, words)), None)
    opinion = Opinion(target, polarity=parse_polarity(_NUMBERED.get(label, label)))
    return Review(pattern.replace(PLACEHOLDER, words), [opinion])


def joined(reviews: Iterable[Review]) -> list[Review]:
    """Entries in a row that have the same text are one review."""
    return [
        Review(text, [opinion for entry in same for opinion in entry.opinions])
        for text, same in groupby(reviews, lambda review: review.text)
    ]


def held(review: Review) -> Review | None:
    review = with_text(review, on_one_line(review.text))
    opinions = [
        Opinion(opinion.target, polarity=opinion.polarity)
        for opinion in review.opinions
        if opinion.target and opinion.polarity
    ]
    fits = opinions and "$T" not in review.text and "T$" not in review.text
    return Review(review.text, opinions) if fits else None


def lines(reviews: Iterable[Review]) -> Iterator[str]:
    for review in reviews:
        for opinion in review.opinions:
            assert opinion.target and opinion.polarity
            before, after = review.text[: opinion.target.start], review.text[opinion.target.end :]
            yield from (before + PLACEHOLDER + after, opinion.target.text, opinion.polarity.title())
