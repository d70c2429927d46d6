"""The one-pass model at work on a list of reviews."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from aspectlens.errors import AspectlensError
from aspectlens.inference import heads
from aspectlens.inference.decoding import Decoder
from aspectlens.inference.folder import ModelFolder
from aspectlens.inference.graph import Floats, Graph
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.inference.request import NO_OPTIONS, Request
from aspectlens.inference.scored import ScoredWindow
from aspectlens.inference.status import status_of, within
from aspectlens.inference.topics.decoding import TopicDecoder, polarity_of_given
from aspectlens.inference.topics.definitions import Topic
from aspectlens.inference.topics.vectors import TopicVectors, encode_phrase
from aspectlens.inference.windows import windows
from aspectlens.inference.word_scores import WordScores
from aspectlens.records import Opinion, Review, Status
from aspectlens.text.sentences import split_sentences

_PHRASES_AT_ONCE = 2_000


class Model:
    """A one-pass model that is ready to run. Threads may share it."""

    subject = "target"

    def __init__(self, folder: ModelFolder) -> None:
        self.name = folder.name
        self.digest = folder.digest()
        self.reads_topics = folder.topics is not None
        self._graph = Graph(folder)
        self._language, self._capabilities = folder.language, folder.capabilities
        self._encoder = PieceEncoder(folder.tokenizer.decode())
        self._decoder = Decoder.of(folder)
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
        results = []
        for review, status, parts in self.read(reviews, check_language=True, topics=topics):
            opinions = [opinion for scored in parts for opinion in decode(scored)]
            results.append(replace(review, opinions=opinions, status=status, model=self.name))
        return results

    def classify(self, reviews: Sequence[Review], topics: Sequence[Topic] = ()) -> list[Review]:
        """The same opinions with our polarities, or with none where the text cannot be read.

        `topics` may say more about the topics that the opinions name.
        """
        self._require("classify")
        described = {topic.name: topic for topic in topics}
        named = self.reads_topics and any(o.topic for review in reviews for o in review.opinions)
        axes = self._graph.axes if named else None
        results = []
        for review, status, parts in self.read(reviews, check_language=False, topics=axes):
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

    def read(
        self, reviews: Sequence[Review], check_language: bool, topics: Floats | None = None
    ) -> Iterator[tuple[Review, Status, list[ScoredWindow]]]:
        """The graph's outputs for each review, before any decoding."""
        language = self._language if check_language else None
        statuses = [status_of(review.text, language) for review in reviews]
        review_windows = [
            [
                window
                for sentence in (split_sentences(review.text) if status == "ok" else ())
                for window in windows(sentence, self._encoder)
            ]
            for review, status in zip(reviews, statuses, strict=True)
        ]
        inputs = (window.encoded.ids for part in review_windows for window in part)
        outputs = self._graph.run(inputs, topics)
        for review, status, part in zip(reviews, statuses, review_windows, strict=True):
            yield (
                review,
                status,
                [ScoredWindow(review.text, w, outputs[w.encoded.ids]) for w in part],
            )

    def _decoding(self, request: Request) -> Callable[[ScoredWindow], Iterator[Opinion]]:
        decode = self._decoder.mentions if request.mentions else self._decoder.judged
        if not request.topics:
            return decode
        settings, names = self._topic_vectors().settings, [topic.name for topic in request.topics]
        threshold = request.threshold_or(settings.threshold)
        decoder = TopicDecoder(self._decoder, settings, names, threshold)
        return lambda scored: decoder.with_topics(scored, list(decode(scored)))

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
