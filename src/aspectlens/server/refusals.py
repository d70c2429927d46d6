"""Faults in a request, as answers with one message."""

import json

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from aspectlens.errors import AspectlensError
from aspectlens.inference.topics.definitions import MAX_TOPICS
from aspectlens.server.schemas import MAX_REVIEWS

_NOT_JSON = "The body must be a JSON object in UTF-8, sent with 'Content-Type: application/json'."
_LONGEST_PLACE = 200


def refuse_clearly(app: FastAPI) -> None:
    app.add_exception_handler(RequestValidationError, _invalid)
    app.add_exception_handler(AspectlensError, lambda _, error: _refusal(422, str(error)))
    # FastAPI's own answer to a body that is no UTF-8, or is nested too deeply.
    app.add_exception_handler(400, lambda _, error: _refusal(422, _NOT_JSON))


def _invalid(request: Request, error: Exception) -> Response:
    """Names the fault. FastAPI's handler repeats the input, and fails where that is no JSON."""
    assert isinstance(error, RequestValidationError)
    fault = max(error.errors(), key=lambda fault: len(fault["loc"]))
    _, *place = fault["loc"]
    if fault["type"] == "too_long" and place in (["texts"], ["reviews"]):
        return _refusal(413, f"There are over {MAX_REVIEWS:,} reviews. Send fewer at once.")
    if fault["type"] == "too_long" and place[:1] == ["topics"]:
        return _refusal(422, f"There are over {MAX_TOPICS} topics. Merge or drop some.")
    if fault["type"] == "json_invalid" or not place:
        return _refusal(422, _NOT_JSON)
    # Pydantic names the member of a union that it tried, such as `list[...]`, among the fields.
    fields = [str(part) for part in place if "[" not in str(part) and part not in ("Span", "Topic")]
    return _refusal(422, f"{'.'.join(fields)[:_LONGEST_PLACE]}: {fault['msg']}.")


def _refusal(status: int, message: str) -> Response:
    # In ASCII, as the message may quote half a character.
    return Response(json.dumps({"detail": message}), status, media_type="application/json")
