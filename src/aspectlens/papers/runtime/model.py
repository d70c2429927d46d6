"""A paper's model at work on a list of reviews."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from aspectlens.errors import AspectlensError
from aspectlens.inference.graph import Floats, open_session
from aspectlens.inference.request import NO_OPTIONS, Request
from aspectlens.inference.status import status_and_language, status_of, within
from aspectlens.inference.tagging import softmax
from aspectlens.inference.topics.definitions import Topic
from aspectlens.papers.runtime.folder import PaperFolder, parse_paper_folder
from aspectlens.papers.runtime.passages import split_passages
from aspectlens.papers.runtime.queries import Passages, Query, to_arrays
from aspectlens.papers.runtime.topic_words import TopicWords, topic_words
from aspectlens.papers.runtime.vocabulary import Vocabulary
from aspectlens.records import Opinion, Review, Span, plain_review, question_at, rejudged

_DECIMALS = 3
Arrays = dict[str, Floats]


class PaperModel:
    """A paper's model, safe to share between threads. Each query runs alone, unpadded."""

    def __init__(self, folder: PaperFolder) -> None:
        self.name = folder.name
        self.digest = folder.digest()
        self.subject = folder.subject
        self.reads_topics = folder.subject == "topic"
        self.language = folder.language
        self.labels = folder.labels
        self.topics = {name: topic_words(name, folder.language) for name in folder.topics}
        self.topic_threshold = folder.topic_threshold or 0.0
        self._vocabulary = Vocabulary(folder.words)
        self._session = open_session(folder.graph)
        self._inputs = [value.name for value in self._session.get_inputs()]
        self.output_names = [value.name for value in self._session.get_outputs()]

    def require_analysis(self, request: Request) -> None:
        if not self.topics:
            raise AspectlensError(
                f"The model {self.name} only gives the polarity of a {self.subject} that you name. "
                "Use it with classify, or analyse with the bundled model."
            )
        if request.mentions:
            raise AspectlensError(f"The model {self.name} finds topics only. Leave out mentions.")

    def analyze(self, reviews: Sequence[Review], request: Request = NO_OPTIONS) -> list[Review]:
        """Detects the request's topics or, with none, those that the model was trained on."""
        self.require_analysis(request)
        asked = {topic.name: topic_words(topic.name, self.language) for topic in request.topics}
        threshold = request.threshold_or(self.topic_threshold)
        detect = partial(self._detected, topics=asked or self.topics, threshold=threshold)
        results = []
        for review in reviews:
            status, language = status_and_language(review.text, self.language, request.language)
            opinions = [
                replace(opinion, quote=quote, question=question_at(review, quote.start))
                for words in (split_passages(review.text) if status == "ok" else [])
                for quote in [Span.of(review.text, words[0].start, words[-1].end)]
                for opinion in detect(tuple(word.form for word in words))
            ]
            found = replace(plain_review(review), opinions=opinions, language=language)
            results.append(replace(found, status=status, model=self.name))
        return results

    def classify(self, reviews: Sequence[Review], topics: Sequence[Topic] = ()) -> list[Review]:
        """The same opinions with our polarities, or with none where the text cannot be read.

        The model goes by a topic's name alone, so what else `topics` say of it is not used.
        """
        results = []
        for review in reviews:
            status = status_of(review.text)
            passages = Passages(review.text if status == "ok" else "")
            run = cache(self.run)
            opinions = [
                self._classified(opinion, passages, run)
                if passages.forms and within(review.text, opinion)
                else replace(opinion, polarity=None, polarity_confidence=None)
                for opinion in review.opinions
            ]
            results.append(replace(review, opinions=opinions, status=status, model=self.name))
        return results

    def run(self, query: Query, topics: Sequence[TopicWords] = ()) -> Arrays:
        """The graph's outputs. A model that detects has a row for each topic; others have one."""
        arrays = to_arrays([query], topics or [query.aspect], self._vocabulary)
        outputs = self._session.run(None, {name: arrays[name] for name in self._inputs})
        return {name: output[0] for name, output in zip(self.output_names, outputs, strict=True)}

    def with_polarity(self, opinion: Opinion, scores: Floats) -> Opinion:
        shares = softmax(scores)
        confidence = round(float(shares.max()), _DECIMALS)
        polarity = self.labels[int(shares.argmax())]
        return rejudged(opinion, polarity, confidence)

    def _detected(
        self, words: tuple[str, ...], topics: dict[str, TopicWords], threshold: float
    ) -> list[Opinion]:
        aspects = list(topics.values())
        outputs = self.run(Query(words, range(0), aspects[0]), aspects)
        rows = zip(topics, probability(outputs["detection"]), outputs["polarity"], strict=True)
        return [
            self.with_polarity(
                Opinion(topic=topic, detection_confidence=round(float(share), _DECIMALS)), scores
            )
            for topic, share, scores in rows
            if share >= threshold
        ]

    def _classified(
        self, opinion: Opinion, passages: Passages, run: Callable[[Query], Arrays]
    ) -> Opinion:
        """The opinion's polarity, by the passage that fits its topic best, or else by the mean."""
        answers = list(map(run, passages.queries(opinion, self.subject, self.language)))
        if self.topics:
            answers = [max(answers, key=lambda outputs: outputs["detection"][0])]
        return self.with_polarity(opinion, np.mean([a["polarity"][0] for a in answers], axis=0))


def read_paper_model(path: Path, manifest: dict[str, Any]) -> Callable[[], PaperModel]:
    """The runner `word-vectors`: `inference.loading` calls this by name."""
    return partial(PaperModel, parse_paper_folder(path, manifest))


def probability(scores: Floats) -> Floats:
    """The sigmoid, in a form that cannot overflow."""
    return np.exp(-np.logaddexp(np.float32(0), -scores))
