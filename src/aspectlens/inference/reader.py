"""Runs the graph over reviews, with each sentence under the question or heading that it answers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from aspectlens.inference import heads
from aspectlens.inference.folder import Thresholds
from aspectlens.inference.graph import Floats, Graph
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.inference.points.context import doubted
from aspectlens.inference.points.tagging import (
    Stretch,
    asks_of,
    find_stretches,
    may_have_heading,
    votes_of,
)
from aspectlens.inference.scored import ScoredWindow
from aspectlens.inference.windows import windows
from aspectlens.records import Review, answers_of, question_at
from aspectlens.text.cleanup import spoken
from aspectlens.text.exports import translation_only, unglued
from aspectlens.text.sentences import Word

_QUESTION_WORDS = 40
_PLAIN_HEADING = 0.9
_AFTER_A_HEADING = frozenset(":-–—=")


class Question(NamedTuple):
    """A question or heading, and the marker that tells the graph what it asks for."""

    text: str | None = None
    marker: str | None = None


class Sentence(NamedTuple):
    words: list[Word]
    question: Question = Question()


class Reader:
    """A model with no heads for points reads every sentence alike, and only notes its question."""

    def __init__(self, graph: Graph, encoder: PieceEncoder, thresholds: Thresholds | None) -> None:
        self._graph, self._encoder, self._thresholds = graph, encoder, thresholds
        self._marker: Callable[[str], str | None] = lru_cache(1_000)(self._marker_of)

    def readable(self, review: Review) -> str:
        """The text without what would count twice. Offsets stay as they are."""
        if self._thresholds is None or "(Translated by" not in review.text:
            return review.text
        edges = sorted(
            {0, len(review.text), *(e for a in answers_of(review) for e in (a.start, a.end))}
        )
        return "".join(map(translation_only, [review.text] * len(edges), edges, edges[1:]))

    def as_written(self, texts: Sequence[str], topics: Floats | None) -> list[list[ScoredWindow]]:
        """Every word of each text, under no question."""
        return self.as_asked([Review(text) for text in texts], topics)

    def as_asked(
        self, reviews: Sequence[Review], topics: Floats | None
    ) -> list[list[ScoredWindow]]:
        """Every word of each review, under the question that it answers but under no heading."""
        sentences = [
            self._asked(review, self._encoder.sentences(review.text)) for review in reviews
        ]
        return self._scored([review.text for review in reviews], sentences, topics)

    def as_question(self, question: str) -> list[ScoredWindow]:
        """A question itself, whose words tell what it asks for."""
        words = list(
            islice(chain.from_iterable(self._encoder.sentences(spoken(question))), _QUESTION_WORDS)
        )
        marked = Sentence(words, Question(None, heads.QUESTION_MARKER))
        return self._scored([question], [[marked] if words else []], None)[0]

    def as_answers(
        self, reviews: Sequence[Review], topics: Floats | None
    ) -> list[list[ScoredWindow]]:
        texts, sentences = [r.text for r in reviews], [self._sentences(r) for r in reviews]
        results = self._scored(texts, sentences, topics)
        # Headings are found in the first pass, so the few reviews that have any are read again.
        again = {
            number: list(_under_headings(texts[number], sentences[number], headings))
            for number, parts in enumerate(results)
            if (headings := self._headings(parts))
        }
        second = self._scored([texts[number] for number in again], list(again.values()), topics)
        for number, parts in zip(again, second, strict=True):
            results[number] = parts
        return results if self._thresholds is None else self._in_context(results, topics)

    def _in_context(
        self, results: list[list[ScoredWindow]], topics: Floats | None
    ) -> list[list[ScoredWindow]]:
        """A doubted sentence is read again, as if it were asked for the good. A fault stays one."""
        again = [
            {n for n in doubted(parts) if self._is_an_unmarked_sentence(parts[n])}
            for parts in results
        ]
        first = [parts[n] for parts, some in zip(results, again, strict=True) for n in sorted(some)]
        sentences = [[Sentence(p.window.words, Question(p.question, "good"))] for p in first]
        second = iter(self._scored([part.text for part in first], sentences, topics))
        return [
            [
                read
                for n, part in enumerate(parts)
                for read in (next(second) if n in some else [part])
            ]
            for parts, some in zip(results, again, strict=True)
        ]

    def _is_an_unmarked_sentence(self, part: ScoredWindow) -> bool:
        is_whole = len(part.window.own) == len(part.window.words)
        return is_whole and not (part.question and self._marker(part.question))

    def _sentences(self, review: Review) -> list[Sentence]:
        sentences = self._encoder.sentences(self.readable(review))
        return self._asked(review, sentences if self._thresholds is None else unglued(sentences))

    def _asked(self, review: Review, sentences: Iterable[list[Word]]) -> list[Sentence]:
        def question(position: int) -> Question:
            text = question_at(review, position)
            return Question(text, self._marker(text)) if text else Question()

        return [Sentence(words, question(words[0].start)) for words in sentences]

    def _marker_of(self, question: str) -> str | None:
        parts = [] if self._thresholds is None else self.as_question(question)
        return _as_marker(asks_of(votes_of(parts[0], parts[0].window.own))) if parts else None

    def _headings(self, parts: list[ScoredWindow]) -> dict[int, tuple[int, Question]]:
        """The end of each heading and what it asks, by its start."""
        found = {}
        for scored in parts:
            if self._thresholds is None or not may_have_heading(scored):
                continue
            words = scored.window.words
            for stretch in find_stretches(scored, self._thresholds):
                start, stop, _ = stretch.span
                if stretch.asks and _is_set_off(stretch, words) and start in scored.window.own:
                    first, last = words[start].start, words[stop - 1].end
                    found[first] = last, Question(scored.text[first:last], _as_marker(stretch.asks))
        return found

    def _scored(
        self, texts: Sequence[str], sentences: Sequence[list[Sentence]], topics: Floats | None
    ) -> list[list[ScoredWindow]]:
        by_text = [
            [
                (window, question.text)
                for words, question in some
                for window in windows(words, self._encoder, question.marker)
            ]
            for some in sentences
        ]
        outputs = self._graph.run((w.encoded.ids for some in by_text for w, _ in some), topics)
        return [
            [ScoredWindow(text, w, outputs[w.encoded.ids], question) for w, question in some]
            for text, some in zip(texts, by_text, strict=True)
        ]


def _is_set_off(heading: Stretch, words: list[Word]) -> bool:
    """By a mark, or by a line of its own. An item of a list has that too, so it must be plain."""
    rest = [word.form[0] for word in words[heading.span.stop :]]
    is_plain = heading.asks != "anything" and heading.span.probability > _PLAIN_HEADING
    is_marked = not _AFTER_A_HEADING.isdisjoint(rest[:2])
    return is_marked or (is_plain and not any(map(str.isalnum, rest)))


def _under_headings(
    text: str, sentences: list[Sentence], headings: dict[int, tuple[int, Question]]
) -> Iterator[Sentence]:
    """The sentences without the headings. A heading holds until the next, or an empty line."""
    heading, outer, heading_end, last_end = None, Question(), 0, 0
    for sentence in sentences:
        after_a_gap = bool(last_end) and text.count("\n", last_end, sentence.words[0].start) > 1
        if sentence.question != outer or after_a_gap:
            heading, outer = None, sentence.question
        words: list[Word] = []
        for word in sentence.words:
            if word.start in headings:
                if any(word.form[0].isalnum() for word in words):
                    yield Sentence(words, heading or outer)
                heading_end, heading = headings[word.start]
                heading = heading._replace(marker=heading.marker or outer.marker)
                words, last_end = [], 0
            elif word.start >= heading_end and (words or last_end or not heading or _speaks(word)):
                words.append(word)
        if words:
            last_end = words[-1].end
            yield Sentence(words, heading or outer)


def _speaks(word: Word) -> bool:
    return word.form[0] not in _AFTER_A_HEADING and word.form[0] not in "*?.!)"


def _as_marker(asks: str) -> str | None:
    return None if asks == "anything" else asks
