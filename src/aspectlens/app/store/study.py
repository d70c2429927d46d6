"""A study: its files, their reviews, and what the model found in each."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from aspectlens.app.store.corrections import (
    corrected,
    correction_edit,
    opinions_as_json,
    opinions_from_json,
)
from aspectlens.app.store.database import Database, as_json
from aspectlens.app.store.edits import Edit, Edits, add_edits
from aspectlens.app.store.setup import Setup
from aspectlens.files.checked import mark_of
from aspectlens.files.values import plain
from aspectlens.insights.columns import Columns
from aspectlens.records import Answer, Response, Review, answers_of

# Reviews are read a page at a time, so that a long reading keeps no writer waiting.
_PAGE = 1_000
_SAVE_RESULT = "REPLACE INTO results SELECT number, ?, ? FROM reviews WHERE number = ?"


class StoredFile(NamedTuple):
    """`columns` is None where they are left to be found."""

    number: int
    name: str
    batch: int
    added: str
    reviews: int
    columns: Columns | None


@dataclass(frozen=True)
class NewFile:
    """A file to add. Its reviews may be results already, of the setup `analysed_with`."""

    name: str
    reviews: Iterable[Review]
    columns: Columns | None = None
    analysed_with: Setup | None = None


class Stored(NamedTuple):
    number: int
    file: int
    review: Review


class Study:
    def __init__(self, database: Database) -> None:
        self._database, self.edits = database, Edits(database)
        self.path, self.id = database.path, database.path.stem

    @property
    def name(self) -> str:
        return str(self.fact("name"))

    def fact(self, name: str) -> Any:
        found = self._database.rows("SELECT value FROM facts WHERE name = ?", name)
        return json.loads(found[0][0]) if found else None

    def set_fact(self, name: str, value: object) -> None:
        with self._database.writing() as connection:
            connection.execute("REPLACE INTO facts VALUES (?, ?)", (name, as_json(value)))

    def setup(self) -> Setup:
        return Setup.of(self.edits)

    def files(self) -> list[StoredFile]:
        query = "SELECT number, name, batch, added, reviews, columns FROM files ORDER BY number"
        return [
            StoredFile(number, json.loads(name), batch, added, reviews, _columns(columns))
            for number, name, batch, added, reviews, columns in self._database.rows(query)
        ]

    def size(self) -> int:
        return sum(file.reviews for file in self.files())

    def numbers(self) -> list[int]:
        query = "SELECT number FROM reviews INDEXED BY reviews_by_file"
        return sorted(number for (number,) in self._database.rows(query))

    def analysed(self, setup: Setup) -> int:
        [(count,)] = self._database.rows("SELECT count(*) FROM results WHERE setup = ?", setup.key)
        return int(count)

    def add(self, files: Iterable[NewFile], edits: Iterable[Edit] = ()) -> int:
        """Adds all of the files or, if one turns out bad, none. Gives the number of reviews."""
        batch, total = max((file.batch for file in self.files()), default=0) + 1, 0
        with self._database.writing() as connection:
            add_edits(connection, edits)
            for file in files:
                facts = (
                    as_json(file.name),
                    batch,
                    date.today().isoformat(),
                    _written(file.columns),
                )
                run, count = connection.execute, 0
                number = run("INSERT INTO files VALUES (NULL, ?, ?, ?, 0, ?)", facts).lastrowid
                for review in file.reviews:
                    values = (number, as_json(plain(review.meta)), _review_json(review))
                    row = run("INSERT INTO reviews VALUES (NULL, ?, ?, ?)", values).lastrowid or 0
                    if setup := file.analysed_with:
                        run(_SAVE_RESULT, (setup.key, _result_json(review), row))
                    if setup and mark_of(review):
                        edit = correction_edit(row, review.opinions, setup.topic_names)
                        add_edits(connection, [edit])
                    count += 1
                run("UPDATE files SET reviews = ? WHERE number = ?", (count, number))
                total += count
        return total

    def set_columns(self, file: int, columns: Columns | None) -> None:
        with self._database.writing() as connection:
            query = "UPDATE files SET columns = ? WHERE number = ?"
            connection.execute(query, (_written(columns), file))

    def remove_file(self, file: int) -> None:
        """Its reviews go too, and their corrections."""
        with self._database.writing() as connection:
            connection.execute(
                "DELETE FROM edits WHERE subject = 'correction' "
                "AND key IN (SELECT CAST(number AS TEXT) FROM reviews WHERE file = ?)",
                [file],
            )
            connection.execute(
                "DELETE FROM steps WHERE NOT EXISTS (SELECT 1 FROM edits WHERE step = steps.number)"
            )
            connection.execute("DELETE FROM files WHERE number = ?", [file])

    def save_results(self, setup: Setup, results: Iterable[tuple[int, Review]]) -> None:
        key = setup.key
        rows = [(key, _result_json(review), number) for number, review in results]
        with self._database.writing() as connection:
            connection.executemany(_SAVE_RESULT, rows)

    def inputs(self, file: int | None = None) -> Iterator[Stored]:
        """The reviews as they were read, of one file or of all."""
        return self._inputs("ifnull(file = ?, 1)", file)

    def inputs_numbered(self, numbers: Sequence[int]) -> Iterator[Stored]:
        return self._inputs(*_among(numbers))

    def unanalysed(self, setup: Setup) -> Iterator[Stored]:
        return self._inputs("setup IS NOT ?", setup.key)

    def results(self, setup: Setup, numbers: Sequence[int] | None = None) -> Iterator[Stored]:
        """The reviews that are analysed with the setup, or some of them, with their corrections."""
        corrections, topics = self.edits.values("correction"), setup.topic_names
        condition, *values = ("1",) if numbers is None else _among(numbers)
        rows = self._rows(f"+setup = ? AND {condition}", setup.key, *values)
        for number, file, meta, given, result in rows:
            fields, found = json.loads(given), json.loads(result)
            del fields["answers"]
            found["opinions"] = opinions_from_json(found["opinions"])
            review = Review(**fields, **found, meta=json.loads(meta))
            if correction := corrections.get(str(number)):
                review = corrected(review, correction, topics)
            yield Stored(number, file, review)

    def records(self, setup: Setup) -> Iterator[Stored]:
        """All results as a file of them has them: the first review names the topics."""
        for position, stored in enumerate(self.results(setup)):
            named = (
                stored.review
                if position
                else replace(stored.review, asked_topics=setup.topic_names)
            )
            yield stored._replace(review=named)

    def metas(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each review's number and its other columns."""
        last, query = 0, "SELECT number, meta FROM reviews WHERE number > ? ORDER BY number LIMIT ?"
        while page := self._database.rows(query, last, 10 * _PAGE):
            numbers, metas = zip(*page, strict=True)
            yield from zip(numbers, json.loads(f"[{','.join(metas)}]"), strict=True)
            last = numbers[-1]

    def _inputs(self, condition: str, *values: object) -> Iterator[Stored]:
        for number, file, meta, given, _ in self._rows(condition, *values):
            fields = json.loads(given)
            answers = tuple(Answer(*answer) for answer in fields.pop("answers"))
            yield Stored(number, file, Response(**fields, meta=json.loads(meta), answers=answers))

    def _rows(self, condition: str, *values: object) -> Iterator[Any]:
        last, query = (
            0,
            (
                "SELECT number, file, meta, reviews.review, result "
                "FROM reviews LEFT JOIN results ON results.review = number "
                f"WHERE number > ? AND {condition} ORDER BY number LIMIT {_PAGE}"
            ),
        )
        while page := self._database.rows(query, last, *values):
            yield from page
            last = page[-1][0]


def _among(numbers: Sequence[int]) -> tuple[str, str]:
    return "number IN (SELECT value FROM json_each(?))", as_json(list(numbers))


def _review_json(review: Review) -> str:
    answers = [[answer.question, answer.start, answer.end] for answer in answers_of(review)]
    fields = {name: getattr(review, name) for name in ("text", "id", "id_scope", "source")}
    return as_json(fields | {"answers": answers})


def _result_json(review: Review) -> str:
    fields = {name: getattr(review, name) for name in ("status", "language", "model")}
    return as_json(fields | {"opinions": opinions_as_json(review.opinions)})


def _written(columns: Columns | None) -> str:
    return as_json(columns and vars(columns))


def _columns(written: str) -> Columns | None:
    return Columns(**fields) if (fields := json.loads(written)) else None
