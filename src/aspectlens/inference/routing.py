"""The two bundled models as one. Each review goes to the one that reads it best."""

import hashlib
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from threading import Lock

from aspectlens.inference.folder import ModelFolder
from aspectlens.inference.model import Model
from aspectlens.inference.request import NO_OPTIONS, Request
from aspectlens.inference.status import status_of
from aspectlens.inference.topics.definitions import Topic
from aspectlens.inference.topics.vectors import topic_parts
from aspectlens.records import Review, answers_of
from aspectlens.text.language import Guess, are_foreign_names, guess_language


class Routed(Model):
    """The English model, which hands on what the multilingual one reads better.

    That one is started on first need, so `its_digest` must stand for it until then.
    """

    def __init__(self, english: ModelFolder, start: Callable[[], Model], its_digest: str) -> None:
        super().__init__(english)
        self.digest = hashlib.sha256(f"{self.digest} {its_digest}".encode()).hexdigest()
        self._start, self._starting = start, Lock()
        self._started: Model | None = None

    def for_other_languages(self) -> Model:
        with self._starting:
            self._started = self._started or self._start()
        return self._started

    def require_analysis(self, request: Request) -> None:
        if _are_foreign(request.topics):
            self.for_other_languages().require_analysis(request)
        else:
            super().require_analysis(request)

    def analyze(self, reviews: Sequence[Review], request: Request = NO_OPTIONS) -> list[Review]:
        """A language that neither reads stays with the English model, which marks it."""

        def is_handed_on(review: Review) -> bool:
            guess = self._guess(review, request.language)
            return guess.is_read and self._is_foreign(review, guess, request.topics)

        return self._shared_out(reviews, is_handed_on, partial(Model.analyze, request=request))

    def classify(self, reviews: Sequence[Review], topics: Sequence[Topic] = ()) -> list[Review]:
        described = {topic.name: topic for topic in topics}

        def is_handed_on(review: Review) -> bool:
            names = dict.fromkeys(opinion.topic for opinion in review.opinions if opinion.topic)
            own = tuple(described.get(name) or Topic(name) for name in names)
            return self._is_foreign(review, self._guess(review, review.language), own)

        return self._shared_out(reviews, is_handed_on, partial(Model.classify, topics=topics))

    def _guess(self, review: Review, given: str | None) -> Guess:
        return Guess(given, True) if given else guess_language(self.reader.readable(review))

    def _is_foreign(self, review: Review, guess: Guess, topics: tuple[Topic, ...]) -> bool:
        """Whether the text, a question that it answers, or a topic is not in English."""
        return (
            guess.likeliest != "en"
            or any(are_foreign_names(answer.question) for answer in answers_of(review))
            or _are_foreign(topics)
        )

    def _shared_out(
        self,
        reviews: Sequence[Review],
        is_handed_on: Callable[[Review], bool],
        work: Callable[[Model, list[Review]], list[Review]],
    ) -> list[Review]:
        handed_on = [status_of(review.text) == "ok" and is_handed_on(review) for review in reviews]
        pairs = list(zip(reviews, handed_on, strict=True))
        ours, theirs = (
            [review for review, goes in pairs if goes == side] for side in (False, True)
        )
        kept = iter(work(self, ours) if ours or not theirs else [])
        others = iter(work(self.for_other_languages(), theirs) if theirs else [])
        return [next(others if goes else kept) for goes in handed_on]


@lru_cache(maxsize=256)
def _are_foreign(topics: tuple[Topic, ...]) -> bool:
    return are_foreign_names(*(text for topic in topics for text, _, _ in topic_parts(topic)))
