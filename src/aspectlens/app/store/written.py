"""Reviews, results and columns as a study's JSON has them. This is part of the format."""

import json
from typing import Any

from aspectlens.app.store.database import as_json
from aspectlens.insights.columns import Columns
from aspectlens.records import Answer, Opinion, Response, Review, Span, answers_of


def input_json(review: Review) -> str:
    answers = [[answer.question, answer.start, answer.end] for answer in answers_of(review)]
    fields = {name: getattr(review, name) for name in ("text", "id", "id_scope", "source")}
    return as_json(fields | {"answers": answers})


def read_input(given: str, meta: str) -> Response:
    fields = json.loads(given)
    answers = tuple(Answer(*answer) for answer in fields.pop("answers"))
    return Response(**fields, meta=json.loads(meta), answers=answers)


def result_json(review: Review) -> str:
    fields = {name: getattr(review, name) for name in ("status", "language", "model")}
    return as_json(fields | {"opinions": opinion_fields(review.opinions)})


def read_result(given: str, meta: str, result: str) -> Review:
    fields, found = json.loads(given), json.loads(result)
    del fields["answers"]
    found["opinions"] = read_opinions(found["opinions"])
    return Review(**fields, **found, meta=json.loads(meta))


def opinion_fields(opinions: list[Opinion]) -> list[dict[str, Any]]:
    """As in a record, without the fields that are null."""
    written = Review("", opinions).to_dict()["opinions"]
    return [{name: value for name, value in one.items() if value is not None} for one in written]


def read_opinions(written: list[dict[str, Any]]) -> list[Opinion]:
    return [Opinion(**{name: _field(value) for name, value in one.items()}) for one in written]


def _field(written: Any) -> Any:
    return Span(**written) if type(written) is dict else written


def columns_json(columns: Columns | None) -> str:
    return as_json(columns and vars(columns))


def read_columns(written: str) -> Columns | None:
    return Columns(**fields) if (fields := json.loads(written)) else None
