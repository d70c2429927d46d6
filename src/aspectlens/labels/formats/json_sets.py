"""The JSON of MEMD, SentiHood and ARTS."""

from typing import Any

from aspectlens.files.record_json import parse_polarity
from aspectlens.labels.formats.spans import token_span
from aspectlens.records import Opinion, Review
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
