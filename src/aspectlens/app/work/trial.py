"""What a topic would catch, tried on a sample that takes a few seconds."""

from collections.abc import Iterable, Iterator
from functools import partial
from random import Random
from typing import NamedTuple

from aspectlens.app.counting.findings import Findings
from aspectlens.app.store.study import Study
from aspectlens.inference.loading import AnyModel
from aspectlens.inference.request import Request
from aspectlens.inference.topics.definitions import Topic
from aspectlens.inference.workers import in_chunks
from aspectlens.insights.corpus import NONE
from aspectlens.insights.statistics import Share
from aspectlens.records import Opinion, Review

_RANDOM_REVIEWS, _RANDOM_CHARACTERS = 300, 24_000
_NAMING_REVIEWS, _NAMING_CHARACTERS = 30, 6_000


class Trial(NamedTuple):
    """`share` is of the random reviews alone. `caught` also draws on some that name the topic."""

    share: Share
    caught: list[Opinion]


def try_topic(
    study: Study,
    findings: Findings | None,
    model: AnyModel,
    topics: tuple[Topic, ...],
    topic: Topic,
    workers: int,
) -> Trial:
    """All the `topics` are looked for, since they compete for words."""
    drawn, naming = _drawn(study.reviews.numbers(), _RANDOM_REVIEWS), []
    if findings:
        index = findings.index
        naming = index.numbers[index.matching(topic.name, index.rows != NONE)].tolist()
    sample = list(_within(_reviews(study, drawn), _RANDOM_CHARACTERS))
    more = _within(_reviews(study, _drawn(naming, _NAMING_REVIEWS)), _NAMING_CHARACTERS)
    work = partial(model.analyze, request=Request(topics))
    results = list(in_chunks(work, [*sample, *more], workers))
    read = sum(review.status == "ok" for review in results[: len(sample)])
    caught = [[o for o in review.opinions if o.topic == topic.name] for review in results]
    opinions = sorted(
        (o for some in caught for o in some), key=lambda o: -(o.detection_confidence or 0)
    )
    by_words = {o.quote.text.casefold(): o for o in opinions if o.quote}
    return Trial(Share(sum(map(bool, caught[: len(sample)])), read), list(by_words.values()))


def _drawn(numbers: list[int], most: int) -> list[int]:
    """The same ones each time, so that two wordings of a topic can be compared."""
    return Random(0).sample(numbers, min(most, len(numbers)))


def _reviews(study: Study, numbers: list[int]) -> Iterator[Review]:
    by_number = {stored.number: stored.review for stored in study.reviews.inputs_numbered(numbers)}
    return (by_number[number] for number in numbers if number in by_number)


def _within(reviews: Iterable[Review], characters: int) -> Iterator[Review]:
    for review in reviews:
        if characters > 0:
            characters -= len(review.text)
            yield review
