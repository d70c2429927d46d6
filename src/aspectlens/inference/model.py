"""The one-pass model at work on a list of reviews."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np

from aspectlens.errors import AspectlensError
from aspectlens.inference import heads
from aspectlens.inference.decoding import Decoder
from aspectlens.inference.folder import ModelFolder
from aspectlens.inference.graph import Floats, Graph
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.inference.points.context import without_unsure_problems
from aspectlens.inference.points.decoding import PointDecoder, with_clause
from aspectlens.inference.quote_vectors import QuoteVectors
from aspectlens.inference.reader import Reader
from aspectlens.inference.request import NO_OPTIONS, Request
from aspectlens.inference.scored import ScoredWindow
from aspectlens.inference.status import status_and_language, status_of, within
from aspectlens.inference.topics.decoding import TopicDecoder, polarity_of_given
from aspectlens.inference.topics.definitions import MAX_TOPICS, Topic
from aspectlens.inference.topics.statements import Statement, is_statement
from aspectlens.inference.topics.vectors import TopicVectors, encode_phrase, spoken_name
from aspectlens.inference.word_scores import WordScores
from aspectlens.labels.questions import with_its_questions
from aspectlens.records import MAX_REVIEW_CHARACTERS, Opinion, Review, Status, plain_review

_PHRASES_AT_ONCE = 2_000


class Model:
    """A one-pass model that is ready to run. Threads may share it."""

    subject = "target"

    def __init__(self, folder: ModelFolder) -> None:
        self.name = folder.name
        self.digest = folder.digest()
        self.reads_topics = folder.topics is not None
        self.knows_kinds = "kinds" in folder.capabilities
        self.has_quote_vectors = folder.quote_graph is not None
        self._graph = Graph(folder)
        self._language, self._capabilities = folder.language, folder.capabilities
        self._encoder = PieceEncoder(folder.tokenizer.decode())
        self._decoder = Decoder.of(folder)
        self._points = PointDecoder(folder.thresholds) if self.knows_kinds else None
        self._quote_graph = folder.quote_graph
        thresholds = folder.thresholds if self.knows_kinds else None
        self.reader = Reader(self._graph, self._encoder, thresholds)
        self._statement = lru_cache(4 * MAX_TOPICS)(self._statement_of)
        self._topics = folder.topics and TopicVectors(
            self._graph, self._encoder, folder.topics.settings
        )

    def require_analysis(self, request: Request) -> None:
        """Refuses what the model cannot do, and encodes the topics before the workers start."""
        self._require("mentions" if request.mentions else "analyze")
        if request.topics:
            self._topic_vectors().competing(request.topics)

    def analyze(self, reviews: Sequence[Review], request: Request = NO_OPTIONS) -> list[Review]:
        self.require_analysis(request)
        decode = self._decoding(request)
        topics = self._topic_vectors().competing(request.topics) if request.topics else None
        verdicts = [self._status_and_language(review, request.language) for review in reviews]
        readable = [r for r, (status, _) in zip(reviews, verdicts, strict=True) if status == "ok"]
        read = iter(self.reader.as_answers(readable, topics))
        return [
            replace(
                plain_review(review),
                opinions=decode(next(read)) if status == "ok" else [],
                status=status,
                model=self.name,
                language=language,
            )
            for review, (status, language) in zip(reviews, verdicts, strict=True)
        ]

    def classify(self, reviews: Sequence[Review], topics: Sequence[Topic] = ()) -> list[Review]:
        """The same opinions with our polarities, or with none where the text cannot be read.

        `topics` may say more about the topics that the opinions name.
        """
        self._require("classify")
        described = {topic.name: topic for topic in topics}
        named = self.reads_topics and any(o.topic for review in reviews for o in review.opinions)
        axes = self._graph.axes if named else None
        statuses = [status_of(review.text) for review in reviews]
        asked = [
            with_its_questions(review) if status == "ok" else Review("")
            for review, status in zip(reviews, statuses, strict=True)
        ]
        read, results = self.reader.as_asked(asked, axes), []
        for review, status, parts in zip(reviews, statuses, read, strict=True):
            of_spans = WordScores(parts)
            opinions = []
            for opinion in review.opinions:
                if not (parts and within(review.text, opinion)):
                    opinions.append(replace(opinion, polarity=None, polarity_confidence=None))
                    continue
                scores = of_spans.of(opinion)
                if opinion.topic and self._topics:
                    vector = self._topics.of(described.get(opinion.topic) or Topic(opinion.topic))
                    settings = self._topics.settings
                    scores = polarity_of_given(opinion, parts, vector, settings, scores)
                opinions.append(self._decoder.with_polarity(opinion, scores))
            results.append(replace(review, opinions=opinions, status=status, model=self.name))
        return results

    def phrase_fit(self, phrases: Sequence[str], topics: Sequence[Topic]) -> Floats:
        """A logit for each phrase, read on its own, and each topic."""
        vectors = self._topic_vectors().matrix(topics)
        fit = np.empty((len(phrases), len(topics)), np.float32)
        for start in range(0, len(phrases), _PHRASES_AT_ONCE):
            some = [encode_phrase(p, self._encoder) for p in phrases[start:][:_PHRASES_AT_ONCE]]
            outputs = self._graph.run((encoded.ids for encoded in some), vectors)
            for row, (ids, words) in enumerate(some, start):
                pieces = outputs[ids].likeness + outputs[ids].scores[heads.SALIENCE]
                fit[row] = pieces[words].max(0, initial=-np.inf)
        return fit

    def quote_vectors(self, quotes: Sequence[str]) -> Floats:
        """A row of unit length for each quote. Those that say the same have a high product."""
        return self._quote_vectors.of(quotes)

    def for_other_languages(self) -> "Model":
        """The model to compare quotes with, where they are not all in English."""
        return self

    @cached_property
    def _quote_vectors(self) -> QuoteVectors:
        if not self._quote_graph:
            raise AspectlensError(
                f"The model {self.name} has no vectors for quotes. Use the bundled one."
            )
        return QuoteVectors(self._quote_graph, self._encoder)

    def _status_and_language(self, review: Review, given: str | None) -> tuple[Status, str | None]:
        too_long = len(review.text) > MAX_REVIEW_CHARACTERS
        return status_and_language(
            review.text if too_long else self.reader.readable(review), self._language, given
        )

    def _decoding(self, request: Request) -> Callable[[list[ScoredWindow]], list[Opinion]]:
        topics = None
        if request.topics:
            settings, names = self._topic_vectors().settings, [t.name for t in request.topics]
            threshold = request.threshold_or(settings.threshold)
            # Mentions have no kinds yet when their topics are found.
            stated = [None if request.mentions else self._statement(t) for t in request.topics]
            topics = TopicDecoder(self._decoder, settings, names, threshold, stated)
        return partial(decode_review, self._decoder, self._points, topics, request.mentions)

    def _statement_of(self, topic: Topic) -> Statement | None:
        def opinions_of(review: Review) -> list[Opinion]:
            return self._decoding(NO_OPTIONS)(*self.reader.as_answers([review], None))

        if not (self.has_quote_vectors and is_statement(spoken_name(topic), opinions_of)):
            return None
        least = self._topic_vectors().settings.statement_likeness
        return Statement.of(topic, self.quote_vectors, least)

    def _require(self, capability: str) -> None:
        if capability not in self._capabilities:
            raise AspectlensError(
                f"The model {self.name} does not list {capability!r} among its capabilities. "
                "Use one that does, such as the bundled one."
            )

    def _topic_vectors(self) -> TopicVectors:
        if not self._topics:
            raise AspectlensError(
                f"The model {self.name} cannot find topics. Leave them out, or use the bundled one."
            )
        return self._topics


def decode_review(
    decoder: Decoder,
    points: PointDecoder | None,
    topics: TopicDecoder | None,
    mentions: bool,
    parts: list[ScoredWindow],
) -> list[Opinion]:
    """A review's opinions: its judgements or mentions, then its points, then their topics."""
    found = [
        list(decoder.mentions(scored) if mentions else decoder.judged(scored)) for scored in parts
    ]
    if points and not mentions:
        found = without_unsure_problems(
            list(map(points.with_points, parts, found)), points.thresholds.doubt
        )
    result = []
    for scored, opinions in zip(parts, found, strict=True):
        for opinion in topics.with_topics(scored, opinions) if topics else opinions:
            quoted = points.described(scored, opinion) if points else with_clause(scored, opinion)
            result.append(replace(quoted, question=scored.question) if scored.question else quoted)
    return result
