"""Label Studio's tasks, for the labelling interface in docs/convert.md and for simpler ones.

Its editor counts offsets in code points (`charsToCodePoints`). Older exports count in UTF-16
units, and are told by the words that they keep beside the offsets.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from aspectlens.files.checked import as_checked, mark_of
from aspectlens.files.reading.names import names_text
from aspectlens.files.record_json import parse_polarity, parse_status
from aspectlens.files.values import as_offset, as_text
from aspectlens.labels.formats.spans import from_utf16
from aspectlens.records import Opinion, Polarity, Review, Span
from aspectlens.text.search import locate

_TEXT, _ID, _STATUS = "text", "review_id", "status"
_TARGET_LABELS = ("target", "aspect", "term", "aspect term")
_EVIDENCE_LABELS = ("evidence", "opinion", "opinion term")
_CLASHING = re.compile(f"(input_)*({_TEXT}|{_ID}|{_STATUS})")
_WORDLESS = "wordless"


@dataclass
class _Region:
    """Results share an id where they are about the same words. With no `span`, the whole text."""

    span: Span | None = None
    is_evidence: bool = False
    polarity: Polarity | None = None
    topics: list[str] = field(default_factory=list)
    linked: list["_Region"] = field(default_factory=list)

    def take(self, label: str, is_topic: bool) -> None:
        name = "" if is_topic else label.strip().lower().replace("_", " ")
        if name in (*_TARGET_LABELS, *_EVIDENCE_LABELS):
            self.is_evidence = name in _EVIDENCE_LABELS
        elif polarity := _polarity_in(name):
            self.polarity = polarity
        else:
            self.topics.append(label)

    def opinions(self) -> Iterator[Opinion]:
        if self.is_evidence and self.linked:
            return
        for other in self.linked or [_Region()]:
            spans = (None, self.span) if self.is_evidence else (self.span, other.span)
            for topic in self.topics or other.topics or [""]:
                opinion = Opinion(*spans, topic or None, self.polarity or other.polarity)
                yield from [opinion] * (opinion != Opinion())


def parse_task(task: dict[str, Any]) -> Review:
    """The last annotation that was not skipped, or else the last prediction."""
    if "annotation_id" in task:
        raise ValueError("this is JSON-MIN, which has no relations; export the project as JSON")
    data = dict(task["data"])
    names = [name for name in data if isinstance(data[name], str)]
    names = [_TEXT] if _TEXT in data else list(filter(names_text, names)) or names
    if len(names) != 1:
        raise ValueError(f"its data must have the review under the name {_TEXT!r}")
    text = as_text(data.pop(names[0]))
    annotations = _annotations(task)
    chosen = (annotations or _predictions(task) or [{}])[-1]
    name, status = as_text(data.pop(_ID, task.get("id"))), parse_status(data.pop(_STATUS, None))
    meta = {n.removeprefix("input_") if _CLASHING.fullmatch(n) else n: data[n] for n in data}
    opinions = list(_opinions(text, chosen.get("result") or []))
    review = Review(text, opinions, name or None, status, meta, chosen.get("model_version"))
    return as_checked(review) if annotations else review


def lacks_its_predictions(task: dict[str, Any]) -> bool:
    return bool(task.get("predictions")) and not (_annotations(task) or _predictions(task))


def _annotations(task: dict[str, Any]) -> list[dict[str, Any]]:
    return [one for one in task.get("annotations") or [] if not one.get("was_cancelled")]


def _predictions(task: dict[str, Any]) -> list[dict[str, Any]]:
    """Tasks made for import hold them whole. An export gives only their ids."""
    return [one for one in task.get("predictions") or [] if isinstance(one, dict)]


def _opinions(text: str, results: list[dict[str, Any]]) -> Iterator[Opinion]:
    regions: dict[object, _Region] = {}
    wordless: list[Opinion] = []
    for number, result in enumerate(results):
        value = result.get("value") or {}
        typed = value.get("text", []) if result["type"] == "textarea" else []
        if result.get("from_name") == _WORDLESS:
            wordless += map(_wordless_opinion, typed)
        elif value:
            key = result.get("id", number) if "end" in value else None
            region = regions.setdefault(key, _Region())
            if "end" in value and not region.span:
                region.span = _span(text, value)
            is_topic = result.get("from_name") == "topic"
            chosen = [*value.get("labels", []), *value.get("choices", [])]
            for label in [*chosen, *typed] if is_topic else chosen:
                region.take(label, is_topic)
    for result in results:
        if result["type"] == "relation":
            one, other = regions[result["from_id"]], regions[result["to_id"]]
            if one.is_evidence != other.is_evidence:
                one.linked.append(other)
                other.linked.append(one)
    for region in regions.values():
        yield from region.opinions()
    yield from wordless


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
    topic, _, last = line.rpartition(":")
    if polarity := _polarity_in(last):
        return Opinion(topic=topic or None, polarity=polarity)
    return Opinion(topic=line if last else topic)


def _polarity_in(label: str) -> Polarity | None:
    with suppress(ValueError):
        return parse_polarity(label)
    return None


def held(review: Review) -> Review:
    opinions = [Opinion(o.target, o.evidence, o.topic, o.polarity) for o in review.opinions]
    opinions.sort(key=lambda opinion: not (opinion.target or opinion.evidence))
    opinions = [opinion for opinion in opinions if opinion != Opinion()]
    model = None if mark_of(review) else review.model
    return replace(review, opinions=opinions, model=model, source=None, language=None)


def lines(reviews: Iterable[Review]) -> Iterator[str]:
    yield "["
    for number, review in enumerate(reviews):
        yield "," * (number > 0) + json.dumps(_task(review))
    yield "]"


def _task(review: Review) -> dict[str, Any]:
    """What a model found goes in as a prediction, for someone to accept or correct."""
    meta = {"input_" * bool(_CLASHING.fullmatch(n)) + n: v for n, v in review.meta.items()}
    data = {_TEXT: review.text, _ID: review.id, _STATUS: review.status, **meta}
    results = [result for n, o in enumerate(review.opinions) for result in _results(n, o)]
    typed = [
        f"{opinion.topic}: {opinion.polarity or ''}".rstrip() if opinion.topic else opinion.polarity
        for opinion in review.opinions
        if not (opinion.target or opinion.evidence)
    ]
    if typed:
        results.append(_result(_WORDLESS, _WORDLESS, "textarea", {"text": typed}))
    if review.model:
        return {"data": data, "predictions": [{"model_version": review.model, "result": results}]}
    return {"data": data, "annotations": [{"result": results}]}


def _results(number: int, opinion: Opinion) -> Iterator[dict[str, Any]]:
    parts = {"target": opinion.target, "evidence": opinion.evidence}
    regions = [(f"{part}{number}", part, span) for part, span in parts.items() if span]
    for name, part, span in regions:
        place = {"start": span.start, "end": span.end, "text": span.text}
        yield _result(name, "part", "labels", place | {"labels": [part]})
        if name == regions[0][0] and opinion.polarity:
            yield _result(name, "polarity", "choices", place | {"choices": [opinion.polarity]})
        if name == regions[0][0] and opinion.topic:
            yield _result(name, "topic", "textarea", place | {"text": [opinion.topic]})
    if len(regions) == 2:
        ends = {"from_id": regions[1][0], "to_id": regions[0][0]}
        yield {"type": "relation", **ends, "direction": "right"}


def _result(name: str, control: str, kind: str, value: dict[str, Any]) -> dict[str, Any]:
    return {"id": name, "from_name": control, "to_name": _TEXT, "type": kind, "value": value}
