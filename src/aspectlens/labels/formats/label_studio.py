"""Label Studio's tasks, for the labelling interface in docs/convert.md and for simpler ones."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from aspectlens.files.checked import as_checked, mark_of
from aspectlens.files.reading.names import names_text
from aspectlens.files.record_json import parse_status
from aspectlens.files.values import as_text
from aspectlens.labels.formats.label_studio_results import (
    TEXT,
    held_opinions,
    parse_results,
    to_results,
)
from aspectlens.records import Review

_ID, _STATUS = "review_id", "status"
_CLASHING = re.compile(f"(input_)*({TEXT}|{_ID}|{_STATUS})")


def parse_task(task: dict[str, Any]) -> Review:
    """The last annotation that was not skipped, or else the last prediction."""
    if "annotation_id" in task:
        raise ValueError("this is JSON-MIN, which has no relations; export the project as JSON")
    data = dict(task["data"])
    names = [name for name in data if isinstance(data[name], str)]
    names = [TEXT] if TEXT in data else list(filter(names_text, names)) or names
    if len(names) != 1:
        raise ValueError(f"its data must have the review under the name {TEXT!r}")
    text = as_text(data.pop(names[0]))
    annotations = _annotations(task)
    chosen = (annotations or _predictions(task) or [{}])[-1]
    name, status = as_text(data.pop(_ID, task.get("id"))), parse_status(data.pop(_STATUS, None))
    meta = {n.removeprefix("input_") if _CLASHING.fullmatch(n) else n: data[n] for n in data}
    opinions = list(parse_results(text, chosen.get("result") or []))
    review = Review(text, opinions, name or None, status, meta, chosen.get("model_version"))
    return as_checked(review) if annotations else review


def lacks_its_predictions(task: dict[str, Any]) -> bool:
    return bool(task.get("predictions")) and not (_annotations(task) or _predictions(task))


def _annotations(task: dict[str, Any]) -> list[dict[str, Any]]:
    return [one for one in task.get("annotations") or [] if not one.get("was_cancelled")]


def _predictions(task: dict[str, Any]) -> list[dict[str, Any]]:
    """Tasks made for import hold them whole. An export gives only their ids."""
    return [one for one in task.get("predictions") or [] if isinstance(one, dict)]


def held(review: Review) -> Review:
    opinions = held_opinions(review.opinions)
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
    data = {TEXT: review.text, _ID: review.id, _STATUS: review.status, **meta}
    results = list(to_results(review.opinions))
    if review.model:
        return {"data": data, "predictions": [{"model_version": review.model, "result": results}]}
    return {"data": data, "annotations": [{"result": results}]}
