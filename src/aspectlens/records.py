"""The record: one review with its opinions, the same for gold labels and predictions."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self

RECORD_FORMAT = 1
MAX_REVIEW_CHARACTERS = 100_000

Polarity = Literal["positive", "neutral", "negative", "conflict"]
Kind = Literal["problem", "request", "praise", "verdict"]
Status = Literal["ok", "empty", "too_long", "other_language"]

# The order of a model's polarity scores. Only gold labels may also hold "conflict".
POLARITIES: tuple[Polarity, ...] = ("positive", "neutral", "negative")
# A verdict may have either polarity, and a neutral opinion has no kind.
KIND_POLARITIES: dict[Kind, tuple[Polarity, ...]] = {
    "problem": ("negative",),
    "request": ("negative",),
    "praise": ("positive",),
    "verdict": ("positive", "negative"),
}


@dataclass(frozen=True, slots=True)
class Span:
    """Words of a review: `review.text[start:end] == text`, counted in code points."""

    text: str
    start: int
    end: int

    @classmethod
    def of(cls, review_text: str, start: int, end: int) -> Self:
        """The span of `review_text` from `start` up to, but without, `end`."""
        return cls(review_text[start:end], start, end)


# JSON, the table, frames, Spark and the server's schemas all take their fields from this class.
@dataclass(frozen=True, slots=True)
class Opinion:
    """One judgement. It has no `target` where the review does not name the thing judged."""

    target: Span | None = None
    evidence: Span | None = None
    topic: str | None = None
    polarity: Polarity | None = None
    detection_confidence: float | None = None
    polarity_confidence: float | None = None
    kind: Kind | None = field(default=None, metadata={"column": "opinion_kind"})
    quote: Span | None = field(default=None, metadata={"column": "opinion_quote"})
    question: str | None = field(default=None, metadata={"column": "opinion_question"})


_OPINION_FIELDS = tuple(field.name for field in fields(Opinion))


@dataclass(frozen=True, slots=True)
class Review:
    """A review's untouched text, and what was found in it."""

    text: str
    opinions: list[Opinion] = field(default_factory=list)
    id: str | None = None
    status: Status = "ok"
    meta: dict[str, Any] = field(default_factory=dict)
    model: str | None = None
    source: str | None = None
    language: str | None = None
    # What saved results must remember of their run. The first review has the topics that were
    # asked for. Ids from an id column have a scope, which files of one shape share.
    asked_topics: tuple[str, ...] = field(default=(), repr=False, compare=False)
    id_scope: str | None = field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The record as it stands in a JSON Lines file."""
        return {
            "format": RECORD_FORMAT,
            "model": self.model,
            "id": self.id,
            "source": self.source,
            "language": self.language,
            "text": self.text,
            "status": self.status,
            "meta": self.meta,
            "opinions": [_opinion_dict(opinion) for opinion in self.opinions],
            **({"asked_topics": list(self.asked_topics)} if self.asked_topics else {}),
            **({"id_scope": self.id_scope} if self.id_scope else {}),
        }


@dataclass(frozen=True, slots=True)
class Answer:
    """The stretch of a review's text that answers a question, or stands under a heading."""

    question: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Response(Review):
    """A review on its way to the model, with the questions that its parts answer."""

    answers: tuple[Answer, ...] = ()


def words_of(opinion: Opinion) -> Span | None:
    """The span that tells best where in its review an opinion stands."""
    return opinion.target or opinion.evidence or opinion.quote


def rejudged(opinion: Opinion, polarity: Polarity | None, confidence: float | None) -> Opinion:
    """The opinion with this polarity, and without a kind that disagrees with it."""
    agrees = opinion.kind and polarity in (None, *KIND_POLARITIES[opinion.kind])
    kind = opinion.kind if agrees else None
    return replace(opinion, polarity=polarity, polarity_confidence=confidence, kind=kind)


def answering(review: Review, question: str | None) -> Review:
    """The review as the answer to one question. A blank question is none."""
    if question is None or not question.strip():
        return review
    return Response(**review_fields(review), answers=(Answer(question, 0, len(review.text)),))


def answers_of(review: Review) -> tuple[Answer, ...]:
    return review.answers if isinstance(review, Response) else ()


def question_at(review: Review, position: int) -> str | None:
    """The question that the character at this position answers."""
    return next((a.question for a in answers_of(review) if a.start <= position < a.end), None)


def review_fields(review: Review) -> dict[str, Any]:
    """The values of `Review`'s own fields, to build the same review as another class."""
    return {field.name: getattr(review, field.name) for field in fields(Review)}


def plain_review(review: Review) -> Review:
    """The review without what a subclass adds to it."""
    return Review(**review_fields(review))


def _opinion_dict(opinion: Opinion) -> dict[str, Any]:
    values = {name: getattr(opinion, name) for name in _OPINION_FIELDS}
    return {name: _span_dict(v) if isinstance(v, Span) else v for name, v in values.items()}


def _span_dict(span: Span) -> dict[str, Any]:
    return {"text": span.text, "start": span.start, "end": span.end}
