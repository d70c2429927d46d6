"""Opinions as the results of a Label Studio task: regions of text, their labels, and relations.

Its editor counts offsets in code points (`charsToCodePoints`). Older exports count in UTF-16
units, and are told by the words that they keep beside the offsets.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from aspectlens.files.record_json import parse_kind, parse_polarity
from aspectlens.files.values import as_offset
from aspectlens.labels.formats.spans import from_utf16
from aspectlens.records import KIND_POLARITIES, Kind, Opinion, Polarity, Span, words_of
from aspectlens.text.search import locate

TEXT = "text"
_WORDLESS = "wordless"
_PARTS = ("target", "evidence", "quote")
_PART_NAMES = {
    **dict.fromkeys(("target", "aspect", "term", "aspect term"), "target"),
    **dict.fromkeys(("evidence", "opinion", "opinion term"), "evidence"),
}
_WITH_KIND = re.compile(rf"(.*?) ?\(({'|'.join(KIND_POLARITIES)})\)\s*", re.I | re.S)


@dataclass(eq=False)
class _Region:
    """Results share an id where they are about the same words. With no `span`, the whole text."""

    span: Span | None = None
    part: str = "target"
    polarity: Polarity | None = None
    kind: Kind | None = None
    question: str | None = None
    topics: list[str] = field(default_factory=list)
    linked: list["_Region"] = field(default_factory=list)

    def take(self, control: str | None, label: str) -> None:
        """A simpler project may have a topic named "quote" or "request", so the control decides."""
        name = "" if control == "topic" else label.strip().lower().replace("_", " ")
        if control == "question":
            self.question = label
        elif control == "kind" and name in KIND_POLARITIES:
            self.kind = parse_kind(name)
        elif name in _PART_NAMES or (control == "part" and name in _PARTS):
            self.part = _PART_NAMES.get(name, name)
        elif polarity := _polarity_in(name):
            self.polarity = polarity
        else:
            self.topics.append(label)

    def opinions(self) -> Iterator[Opinion]:
        """Those that start here: at a target, or else at evidence, or else at a quote."""
        if any(_PARTS.index(other.part) < _PARTS.index(self.part) for other in self.linked):
            return
        for evidence in self._linked("evidence") or [self]:
            for quote in evidence._linked("quote") or self._linked("quote") or [self]:
                yield from _joined([self, evidence, quote])

    def _linked(self, part: str) -> list["_Region"]:
        return [other for other in self.linked if other.part == part]


def parse_results(text: str, results: list[dict[str, Any]]) -> Iterator[Opinion]:
    regions: dict[object, _Region] = {}
    wordless: list[Opinion] = []
    for number, result in enumerate(results):
        value, control = result.get("value") or {}, result.get("from_name")
        typed = value.get("text", []) if result["type"] == "textarea" else []
        if control == _WORDLESS:
            wordless += map(_wordless_opinion, typed)
        elif value:
            key = result.get("id", number) if "end" in value else None
            region = regions.setdefault(key, _Region())
            if "end" in value and not region.span:
                region.span = _span(text, value)
            chosen = [*value.get("labels", []), *value.get("choices", [])]
            for label in [*chosen, *typed] if control in ("topic", "question") else chosen:
                region.take(control, label)
    for result in results:
        if result["type"] == "relation":
            one, other = regions[result["from_id"]], regions[result["to_id"]]
            if one.part != other.part:
                one.linked.append(other)
                other.linked.append(one)
    for region in regions.values():
        yield from region.opinions()
    yield from wordless


def _joined(regions: list[_Region]) -> Iterator[Opinion]:
    """An opinion for each topic. Each label comes from the first region that has it."""

    def first(name: str) -> Any:
        return next(filter(None, (getattr(region, name) for region in regions)), None)

    spans: dict[str, Any] = {region.part: region.span for region in regions}
    labels = {name: first(name) for name in ("polarity", "kind", "question")}
    for topic in first("topics") or [""]:
        opinion = Opinion(topic=topic or None, **spans, **labels)
        yield from [opinion] * (replace(opinion, question=None) != Opinion())


def _span(text: str, value: dict[str, Any]) -> Span:
    start, end, words = _offset(value["start"]), _offset(value["end"]), value.get("text")
    if not isinstance(words, str) or not words:
        return locate(text, None, start, end)
    for first, last in ((start, end), from_utf16(text, start, end)):
        if _plain(text[first:last]) == _plain(words):
            return locate(text, None, first, last)
    return locate(text, words, start, end)


def _offset(value: object) -> int:
    if (offset := as_offset(str(value))) is None:
        raise ValueError(f"the offset {value!r} is not a whole number")
    return offset


def _plain(words: str) -> str:
    """The editor keeps a line break as a backslash and an n."""
    return re.sub(r"\s|\\n", "", words)


def _wordless_opinion(line: str) -> Opinion:
    if with_kind := _WITH_KIND.fullmatch(line):
        return replace(_wordless_opinion(with_kind[1]), kind=parse_kind(with_kind[2]))
    topic, _, last = line.rpartition(":")
    if polarity := _polarity_in(last):
        return Opinion(topic=topic or None, polarity=polarity)
    return Opinion(topic=(line if last else topic) or None)


def _polarity_in(label: str) -> Polarity | None:
    with suppress(ValueError):
        return parse_polarity(label)
    return None


def held_opinions(opinions: list[Opinion]) -> list[Opinion]:
    """The opinions as they would be read back. A question needs a region to stand on."""
    bare = [replace(o, detection_confidence=None, polarity_confidence=None) for o in opinions]
    wordless = (replace(o, question=None) for o in bare if not words_of(o))
    return [*filter(words_of, bare), *(opinion for opinion in wordless if opinion != Opinion())]


def to_results(opinions: list[Opinion]) -> Iterator[dict[str, Any]]:
    for number, opinion in enumerate(opinions):
        yield from _regions(number, opinion)
    if typed := [_wordless_line(opinion) for opinion in opinions if not words_of(opinion)]:
        yield _result(_WORDLESS, _WORDLESS, "textarea", {"text": typed})


def _regions(number: int, opinion: Opinion) -> Iterator[dict[str, Any]]:
    """The first region has the labels, and each further one is linked to the one before."""
    spans = {part: span for part in _PARTS if (span := getattr(opinion, part))}
    labels: dict[str, dict[str, str | None]] = {
        "choices": {"polarity": opinion.polarity, "kind": opinion.kind},
        "textarea": {"topic": opinion.topic, "question": opinion.question},
    }
    for part, span in spans.items():
        name, place = f"{part}{number}", {"start": span.start, "end": span.end, "text": span.text}
        yield _result(name, "part", "labels", place | {"labels": [part]})
        for control_type, by_control in labels.items():
            key = "text" if control_type == "textarea" else control_type
            for control, label in by_control.items():
                if label:
                    yield _result(name, control, control_type, place | {key: [label]})
        labels = {}
    for earlier, later in pairwise(spans):
        ends = {"from_id": f"{later}{number}", "to_id": f"{earlier}{number}"}
        yield {"type": "relation", **ends, "direction": "right"}


def _wordless_line(opinion: Opinion) -> str:
    parts = (
        opinion.topic and f"{opinion.topic}:",
        opinion.polarity,
        opinion.kind and f"({opinion.kind})",
    )
    return " ".join(filter(None, parts))


def _result(name: str, control: str, kind: str, value: dict[str, Any]) -> dict[str, Any]:
    return {"id": name, "from_name": control, "to_name": TEXT, "type": kind, "value": value}
