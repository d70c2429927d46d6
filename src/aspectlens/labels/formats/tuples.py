"""Lines of `text####[tuples]`: ASTE, DMASTE, ASQP, OATS and the phone set."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from aspectlens.files.record_json import parse_polarity
from aspectlens.labels.formats.spans import on_one_line, token_span, with_text
from aspectlens.records import POLARITIES, Opinion, Review, Span
from aspectlens.text.search import find_phrase, locate, nearest_pair

_LINE = re.compile(r"(?P<text>.*)####(?P<labels>\[.*\])(?:####(?P<domain>.*))?\s*")
_OFFSETS = re.compile(r"-?\d+,-?\d+")
_PHONE_POLARITIES = {"0": "negative", "1": "neutral", "2": "positive"}


def names_a_domain(line: str) -> bool:
    """Whether the line has DMASTE's third field."""
    match = _LINE.fullmatch(line)
    return bool(match and match["domain"])


def parse_line(line: str) -> Review:
    match = _LINE.fullmatch(line)
    if not match:
        raise ValueError("it is not a text followed by #### and a list of labels")
    text = match["text"]
    return Review(text, [_opinion(text, label) for label in ast.literal_eval(match["labels"])])


def _opinion(text: str, label: Sequence[Any]) -> Opinion:
    if len(label) == 3:
        target, evidence = (token_span(text, tokens[0], tokens[-1]) for tokens in label[:2])
        return Opinion(target, evidence, polarity=parse_polarity(label[2]))
    if _OFFSETS.fullmatch(label[1]):
        topic, target_offsets, evidence_offsets, polarity = label
        return Opinion(
            _offset_span(text, target_offsets),
            _offset_span(text, evidence_offsets),
            topic,
            parse_polarity(_PHONE_POLARITIES.get(polarity, polarity)),
        )
    target_words, topic, polarity, evidence_words = label
    spans = nearest_pair(_places(text, target_words), _places(text, evidence_words))
    return Opinion(*spans, topic, parse_polarity(polarity))


def _offset_span(text: str, offsets: str) -> Span | None:
    start, end = map(int, offsets.split(","))
    # A few spans take in a last space that the published text has lost.
    return None if start < 0 else locate(text, None, start, min(end, len(text)))


def _places(text: str, words: str) -> Sequence[Span | None]:
    """These sets give no offsets, and now and then words that are not in the text."""
    return (words != "NULL" and find_phrase(text, words)) or [None]


def held(review: Review) -> Review:
    """ASTE's triplets. Its spans are whole tokens, so the text gets a space at their ends."""
    review = with_text(review, on_one_line(review.text))
    triplets = dict.fromkeys(
        Opinion(opinion.target, opinion.evidence, polarity=opinion.polarity)
        for opinion in review.opinions
        if opinion.target and opinion.evidence and opinion.polarity in POLARITIES
    )
    spans = (span for opinion in triplets for span in (opinion.target, opinion.evidence) if span)
    cuts = sorted({0, len(review.text), *(edge for s in spans for edge in (s.start, s.end))})
    stretches = [" ".join(review.text[start:end].split()) for start, end in pairwise(cuts)]
    places = accumulate((len(words) + bool(words) for words in stretches), initial=0)
    moved = dict(zip(cuts, places, strict=True))
    text = " ".join(filter(None, stretches))
    return with_text(Review(review.text, list(triplets)), text, moved.__getitem__)


def lines(reviews: Iterable[Review]) -> Iterator[str]:
    for review in reviews:
        ends = [token.end() for token in re.finditer(r"\S+", review.text)]
        triplets = [
            (_tokens(o.target, ends), _tokens(o.evidence, ends), str(o.polarity)[:3].upper())
            for o in review.opinions
            if o.target and o.evidence
        ]
        yield f"{review.text}####{triplets}"


def _tokens(span: Span, ends: list[int]) -> list[int]:
    return list(range(bisect_right(ends, span.start), bisect_right(ends, span.end)))
