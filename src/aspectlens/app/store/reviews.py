"""A study's reviews, as they were read and as they are analysed and corrected."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from aspectlens.app.store import written
from aspectlens.app.store.corrections import corrected, correction_edit
from aspectlens.app.store.database import Database, as_json
from aspectlens.app.store.edits import Edits, add_edits
from aspectlens.app.store.setup import Setup
from aspectlens.files.checked import mark_of
from aspectlens.files.values import plain
from aspectlens.records import Review

# Reviews are read a page at a time, so that a long reading keeps no writer waiting.
_PAGE = 1_000
_SAVE_RESULT = "REPLACE INTO results SELECT number, ?, ? FROM reviews WHERE number = ?"


class Stored(NamedTuple):
    number: int
    file: int
    review: Review


class Reviews:
    def __init__(self, database: Database, edits: Edits) -> None:
        self._database, self._edits = database, edits

    def numbers(self) -> list[int]:
        query = "SELECT number FROM reviews INDEXED BY reviews_by_file"
        return sorted(number for (number,) in self._database.rows(query))

    def analysed(self, setup: Setup) -> int:
        [(count,)] = self._database.rows("SELECT count(*) FROM results WHERE setup = ?", setup.key)
        return int(count)

    def inputs(self, file: int | None = None) -> Iterator[Stored]:
        """The reviews as they were read, of one file or of all."""
        return self._inputs("ifnull(file = ?, 1)", file)

    def inputs_numbered(self, numbers: Sequence[int]) -> Iterator[Stored]:
        return self._inputs(*_among(numbers))

    def unanalysed(self, setup: Setup) -> Iterator[Stored]:
        return self._inputs("setup IS NOT ?", setup.key)

    def results(self, setup: Setup, numbers: Sequence[int] | None = None) -> Iterator[Stored]:
        """The reviews that are analysed with the setup, or some of them, with their corrections."""
        corrections, topics = self._edits.values("correction"), setup.topic_names
        condition, *values = ("1",) if numbers is None else _among(numbers)
        rows = self._rows(f"+setup = ? AND {condition}", setup.key, *values)
        for number, file, given, meta, result in rows:
            review = written.read_result(given, meta, result)
            if correction := corrections.get(str(number)):
                review = corrected(review, correction, topics)
            yield Stored(number, file, review)

    def records(self, setup: Setup) -> Iterator[Stored]:
        """All results as a file of them has them: the first review names the topics."""
        results = self.results(setup)
        if first := next(results, None):
            yield first._replace(review=replace(first.review, asked_topics=setup.topic_names))
        yield from results

    def metas(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each review's number and its other columns."""
        query = "SELECT number, meta FROM reviews WHERE number > ?"
        for page in self._pages(query, 10 * _PAGE):
            numbers, metas = zip(*page, strict=True)
            yield from zip(numbers, json.loads(f"[{','.join(metas)}]"), strict=True)

    def save_results(self, setup: Setup, results: Iterable[tuple[int, Review]]) -> None:
        key = setup.key
        rows = [(key, written.result_json(review), number) for number, review in results]
        with self._database.writing() as connection:
            connection.executemany(_SAVE_RESULT, rows)

    def discard_results(self) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM results")

    def _inputs(self, condition: str, *values: object) -> Iterator[Stored]:
        for number, file, given, meta, _ in self._rows(condition, *values):
            yield Stored(number, file, written.read_input(given, meta))

    def _rows(self, condition: str, *values: object) -> Iterator[Any]:
        query = (
            "SELECT number, file, reviews.review, meta, result FROM reviews "
            f"LEFT JOIN results ON results.review = number WHERE number > ? AND {condition}"
        )
        return (row for page in self._pages(query, _PAGE, *values) for row in page)

    def _pages(self, query: str, size: int, *values: object) -> Iterator[list[Any]]:
        """The query's first value, and its first column, is a review's number."""
        last = 0
        while page := self._database.rows(f"{query} ORDER BY number LIMIT {size}", last, *values):
            yield page
            last = page[-1][0]


def add_reviews(
    connection: sqlite3.Connection, file: int, reviews: Iterable[Review], made_with: Setup | None
) -> int:
    """Gives their number. With a setup they are its results, and checked ones are corrections."""
    count, key = 0, made_with and made_with.key
    for review in reviews:
        values = (file, as_json(plain(review.meta)), written.input_json(review))
        row = connection.execute("INSERT INTO reviews VALUES (NULL, ?, ?, ?)", values).lastrowid
        if made_with and row:
            connection.execute(_SAVE_RESULT, (key, written.result_json(review), row))
            if mark_of(review):
                edit = correction_edit(row, review.opinions, made_with.topic_names)
                add_edits(connection, [edit])
        count += 1
    return count


def _among(numbers: Sequence[int]) -> tuple[str, str]:
    return "number IN (SELECT value FROM json_each(?))", as_json(list(numbers))
