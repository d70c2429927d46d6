"""Lines of `text####[tuples]`: ASTE, DMASTE, ASQP, OATS and the phone set."""

import ast
import re
from collections.abc import Sequence
from itertools import product
from typing import Any

from aspectlens.formats.labelled.spans import token_span
from aspectlens.formats.record_json import parse_polarity
from aspectlens.records import Opinion, Review, Span
from aspectlens.text.search import find_phrase, locate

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
    places = product(_places(text, target_words), _places(text, evidence_words))
    return Opinion(*min(places, key=_distance), topic, parse_polarity(polarity))


def _offset_span(text: str, offsets: str) -> Span | None:
    start, end = map(int, offsets.split(","))
    # A few spans take in a last space that the published text has lost.
    return None if start < 0 else locate(text, None, start, min(end, len(text)))


def _places(text: str, words: str) -> Sequence[Span | None]:
    """These sets give no offsets, and now and then words that are not in the text."""
    return (words != "NULL" and find_phrase(text, words)) or [None]


def _distance(pair: tuple[Span | None, Span | None]) -> int:
    target, evidence = pair
    return abs(target.start - evidence.start) if target and evidence else 0
