"""The JSON of MEMD, SentiHood, ARTS, OpeNER and MultiBooked."""

from typing import Any

from aspectlens.files.record_json import parse_polarity
from aspectlens.labels.formats.spans import token_span
from aspectlens.records import Opinion, Review, Span
from aspectlens.text.search import locate


def parse_memd(item: dict[str, Any]) -> Review:
    text = item["raw_words"]
    opinions = [
        Opinion(
            token_span(text, label["aspect"]["from"], label["aspect"]["to"] - 1),
            token_span(text, label["opinion"]["from"], label["opinion"]["to"] - 1),
            label["category"],
            parse_polarity(label["sentiment"]),
        )
        for label in item["quadruples"]
    ]
    return Review(text, opinions)


def parse_sentihood(item: dict[str, Any]) -> Review:
    opinions = [
        Opinion(topic=label["aspect"], polarity=parse_polarity(label["sentiment"]))
        for label in item["opinions"]
        if label["aspect"] != "general"
    ]
    return Review(item["text"], opinions, id=str(item["id"]))


def parse_arts(item: dict[str, Any]) -> Review:
    """A variant keeps the id of its source item."""
    text = item["sentence"]
    target = locate(text, None, item["from"], item["to"])
    return Review(text, [Opinion(target, polarity=parse_polarity(item["polarity"]))], id=item["id"])


def parse_opener(item: dict[str, Any]) -> Review:
    text = item["text"]
    opinions = [
        Opinion(
            _over_parts(text, *label["Target"]),
            _over_parts(text, *label["Polar_expression"]),
            polarity=parse_polarity(label["Polarity"]),
        )
        for label in item["opinions"]
    ]
    return Review(text, opinions, id=item["sent_id"])


def _over_parts(text: str, words: list[str], places: list[str]) -> Span | None:
    """One span over words that may stand apart, each at a place such as "21:28".

    A place may end past the text, so the words give its end.
    """
    parts = [
        locate(text, part, int(place.partition(":")[0]))
        for part, place in zip(words, places, strict=True)
    ]
    if not parts:
        return None
    return Span.of(text, min(part.start for part in parts), max(part.end for part in parts))
