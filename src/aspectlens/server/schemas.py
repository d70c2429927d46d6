"""The bodies of requests and answers, as the OpenAPI description shows them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, create_model

from aspectlens import records
from aspectlens.files.fields import OPINION_FIELDS
from aspectlens.inference.topics.definitions import MAX_TOPICS, PRESETS
from aspectlens.records import Status

MAX_REVIEWS = 1_000
_MAX_QUESTION_CHARACTERS = 1_000  # every opinion repeats it

Share = Annotated[float, Field(ge=0, le=1)]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class Topic(_Strict, extra="forbid"):
    name: str
    parent: str | None = None
    description: str | None = None
    examples: list[str] | None = None


class AnalyzeBody(_Strict, extra="forbid"):
    texts: list[str | None] = Field(
        max_length=MAX_REVIEWS, examples=[["Great screen, awful speakers."]]
    )
    topics: Annotated[list[str | Topic], Field(max_length=MAX_TOPICS)] | str | None = Field(
        None,
        description=f"Names, topics as in a topic file, or a preset: {', '.join(PRESETS)}.",
        examples=[["display", "sound"], "retail"],
    )
    topic_threshold: Share | None = None
    mentions: bool = False
    question: str | None = Field(
        None,
        max_length=_MAX_QUESTION_CHARACTERS,
        description="The question or heading that every text answers.",
        examples=["What could we do better?"],
    )
    language: str | None = Field(
        None,
        max_length=40,
        description="The ISO 639-1 code of every text's language. It overrules detection.",
        examples=["en"],
    )


class Span(_Strict):
    """Words of a review. Offsets count code points; without them, the first place counts."""

    text: str | None = None
    start: int | None = None
    end: int | None = None


_TYPES: dict[Any, Any] = {records.Span: Span | str, float: Share}
_FIELDS: dict[str, Any] = {
    f.name: (_TYPES.get(f.type, f.type) | None, None) for f in OPINION_FIELDS
}
Opinion = create_model("Opinion", __base__=_Strict, **_FIELDS)


class Record(_Strict):
    format: Literal[1] | None = None
    model: str | None = None
    id: str | int | None = None
    source: str | None = None
    language: str | None = None
    text: str | None
    status: Status | None = None
    meta: dict[str, JsonValue] | None = None
    opinions: list[Opinion] | None = None  # type: ignore[valid-type]


class ClassifyBody(_Strict, extra="forbid"):
    reviews: list[Record] = Field(
        max_length=MAX_REVIEWS,
        examples=[[{"text": "The menu is short.", "opinions": [{"target": {"text": "menu"}}]}]],
    )


class Answer(BaseModel):
    reviews: list[Record]


class Refusal(BaseModel):
    detail: str


REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        401: "The API key is missing or wrong",
        408: "The body came too slowly",
        413: "Past a limit",
        422: "Malformed",
        503: "Overloaded: try again after Retry-After seconds",
    }.items()
}
