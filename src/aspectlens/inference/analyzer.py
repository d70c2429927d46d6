"""The Python API."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from numbers import Number
from pathlib import Path
from typing import Any

from aspectlens.errors import AspectlensError
from aspectlens.files.frames import frame_builder
from aspectlens.inference.loading import load_model
from aspectlens.inference.manifest import folder_named
from aspectlens.inference.request import Request
from aspectlens.inference.topics.definitions import (
    Topic,
    TopicsArgument,
    as_topics,
    entries_of,
    parse_topic,
)
from aspectlens.inference.workers import in_chunks
from aspectlens.records import Opinion, Review, Span, answering
from aspectlens.text.search import locate


class Analyzer:
    """Finds the opinions in reviews. Get one from `aspectlens.load`; threads may share it."""

    def __init__(self, model: str | os.PathLike[str] | None = None, *, workers: int = 1) -> None:
        if workers < 1:
            raise AspectlensError(f"workers is {workers}. Give 1 or more.")
        self._path = None if model is None else folder_named(Path(model)).absolute()
        self._model = load_model(self._path)
        self._workers = workers

    def analyze(
        self,
        text: str | None,
        *,
        topics: TopicsArgument | None = None,
        topic_threshold: float | None = None,
        mentions: bool = False,
        question: str | None = None,
        language: str | None = None,
    ) -> Review:
        """The opinions in one review.

        `topics` is a list of names, or of mappings as in a topic file; or that file; or a preset.
        A lower `topic_threshold` finds more of them. `mentions` gives every named feature.
        `question` is what the writer was asked, such as "What could we do better?".
        `language` is a code such as "es", which overrules the one that is detected.
        """
        request = Request(as_topics(topics), topic_threshold, mentions, language)
        return self._model.analyze(
            [answering(Review(_as_text(text), id="1"), _checked(question))], request
        )[0]

    def pipe(
        self,
        texts: Iterable[str | float | None],
        *,
        topics: TopicsArgument | None = None,
        topic_threshold: float | None = None,
        mentions: bool = False,
        question: str | None = None,
        language: str | None = None,
    ) -> Iterator[Review]:
        """A review for each text, lazily and in order. None and NaN have the status `empty`."""
        _require_several("texts", texts)
        request = Request(as_topics(topics), topic_threshold, mentions, language)
        self._model.require_analysis(request)
        question = _checked(question)
        reviews = (
            answering(Review(_as_text(text, row), id=str(row)), question)
            for row, text in enumerate(texts, 1)
        )
        return in_chunks(partial(self._model.analyze, request=request), reviews, self._workers)

    def classify(
        self, text: str, *, targets: Iterable[str | Span] = (), topics: TopicsArgument = ()
    ) -> Review:
        """An opinion for each target and then for each topic, in order, repeats included.

        A target that is a string stands for its first place in the text.
        """
        _require_several("targets", targets)
        text = _as_text(text)
        asked = [_as_topic(place, entry) for place, entry in entries_of(topics)]
        opinions = [Opinion(_as_span(text, target)) for target in targets]
        opinions += [Opinion(topic=topic.name) for topic in asked]
        return self._model.classify([Review(text, opinions, id="1")], asked)[0]

    def frame(
        self,
        column: Iterable[str | float | None],
        *,
        topics: TopicsArgument | None = None,
        topic_threshold: float | None = None,
        mentions: bool = False,
        question: str | None = None,
        language: str | None = None,
    ) -> Any:
        """The table of opinions for a pandas or Polars column, as a frame of the same library.

        `review_id` counts the column's rows from 1. A pandas frame also has the column's index.
        """
        return frame_builder(column)(
            self.pipe(
                column,
                topics=topics,
                topic_threshold=topic_threshold,
                mentions=mentions,
                question=question,
                language=language,
            )
        )

    def __reduce__(self) -> tuple[Callable[[], "Analyzer"], tuple[()]]:
        # The runtime's objects cannot be pickled, so another process loads the folder itself.
        return partial(load, self._path, workers=self._workers), ()


def load(model: str | os.PathLike[str] | None = None, *, workers: int = 1) -> Analyzer:
    """The bundled model, or the one in the given folder. `workers` is its number of threads."""
    return Analyzer(model, workers=workers)


def _as_text(value: object, row: int | None = None) -> str:
    if isinstance(value, str):
        return str(value)  # NumPy has a string type of its own
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, Number):
        return str(value) if value == value else ""
    where = f" See row {row}, counting from 1." if row else ""
    raise AspectlensError(f"A review must be a str or None, not {type(value).__name__}.{where}")


def _checked(question: object) -> str | None:
    if question is None or isinstance(question, str):
        return question
    raise AspectlensError(f"question must be one str or None, not {type(question).__name__}.")


def _as_span(text: str, target: str | Span) -> Span:
    try:
        if isinstance(target, Span):
            return locate(text, target.text, target.start, target.end)
        if isinstance(target, str):
            return locate(text, target)
    except ValueError as error:
        raise AspectlensError(f"A target does not fit its review: {error}.") from error
    raise AspectlensError(f"A target must be a str or a Span, not {type(target).__name__}.")


def _as_topic(place: str, entry: object) -> Topic:
    """Any name can be classified, even one that is too long or too odd to look for."""
    is_name = isinstance(entry, str) and entry.strip()
    return Topic(str(entry)) if is_name else parse_topic(place, entry)


def _require_several(name: str, values: object) -> None:
    """A string and a data frame can be iterated too, but not over what the caller meant."""
    if isinstance(values, str | bytes):
        raise AspectlensError(f"{name} is a single string. Put it in a list.")
    if not isinstance(values, Iterable):
        raise AspectlensError(f"{name} must be a list or the like, not {type(values).__name__}.")
    if hasattr(type(values), "columns"):
        raise AspectlensError(f'{name} is a whole frame. Give one column, as in frame["review"].')
