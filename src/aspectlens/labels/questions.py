"""The questions that labelled reviews answer. A record names them on its opinions only."""

import re
from collections.abc import Sequence
from itertools import accumulate

from aspectlens.records import (
    Answer,
    Opinion,
    Response,
    Review,
    answers_of,
    review_fields,
    words_of,
)

_SET_OFF = r"[^\w\n]*[-:–—=?!.\n]"


def with_questions(reviews: Sequence[Review]) -> list[Review]:
    """The reviews as a model should read them.

    Where most have one question and none has another, it holds for those that name none too.
    """
    named = [{*filter(None, _by_line(review).values())} for review in reviews]
    questions = set().union(*named)
    is_usual = 2 * sum(map(bool, named)) > sum(bool(review.opinions) for review in reviews)
    usual = questions.pop() if is_usual and len(questions) == 1 else None
    return [with_its_questions(review, usual) for review in reviews]


def with_its_questions(review: Review, usual: str | None = None) -> Review:
    """Each line answers the question of its opinions, as each text column makes a line."""
    if answers_of(review):
        return review
    named, lines = _by_line(review), review.text.split("\n")
    starts = accumulate((len(line) + 1 for line in lines), initial=0)
    otherwise = named.get(None) or usual
    answers = tuple(
        Answer(question, start, start + len(line))
        for number, (start, line) in enumerate(zip(starts, lines, strict=False))
        if (question := named.get(number, otherwise))
    )
    return Response(**review_fields(review), answers=answers) if answers else review


def _by_line(review: Review) -> dict[int | None, str | None]:
    """The question of each line that tells. That of an opinion with no words is under None."""
    named: dict[int | None, str | None] = {}
    for opinion in review.opinions:
        words = words_of(opinion)
        line = review.text.count("\n", 0, words.start) if words else None
        if not (opinion.question or "").strip():
            # A model gives every question that there is. A person may leave the cell empty.
            if opinion.detection_confidence is not None:
                named.setdefault(line, None)
        elif not _is_under_a_heading(review.text, opinion):
            named[line] = opinion.question
    return named


def _is_under_a_heading(text: str, opinion: Opinion) -> bool:
    """A heading is part of the text, so a model must find it by itself."""
    words = words_of(opinion)
    heading = rf"(?<!\w){re.escape(str(opinion.question))}({_SET_OFF}|(?<=[?:]))"
    return bool(re.search(heading, text[: words.start] if words else text))
