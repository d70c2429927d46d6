"""A study: its name, and the files that were added to it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from aspectlens.app.store.database import Database, as_json
from aspectlens.app.store.edits import Edit, Edits, add_edits
from aspectlens.app.store.reviews import Reviews, add_reviews
from aspectlens.app.store.setup import Setup
from aspectlens.app.store.written import columns_json, read_columns
from aspectlens.insights.columns import Columns
from aspectlens.records import Review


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


class Study:
    def __init__(self, database: Database) -> None:
        self._database, self.edits = database, Edits(database)
        self.reviews = Reviews(database, self.edits)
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
            StoredFile(number, json.loads(name), batch, added, reviews, read_columns(columns))
            for number, name, batch, added, reviews, columns in self._database.rows(query)
        ]

    def size(self) -> int:
        return sum(file.reviews for file in self.files())

    def analysed(self) -> int:
        """How many reviews have a result of the topics and the model of now."""
        return self.reviews.analysed(self.setup())

    def checked(self) -> list[int]:
        """The numbers of the reviews that have a correction."""
        return list(map(int, self.edits.values("correction")))

    def add(self, files: Iterable[NewFile], edits: Iterable[Edit] = ()) -> int:
        """Adds all of the files or, if one turns out bad, none. Gives the number of reviews."""
        batch, total = max((file.batch for file in self.files()), default=0) + 1, 0
        with self._database.writing() as connection:
            add_edits(connection, edits)
            for file in files:
                facts = (as_json(file.name), batch, str(date.today()), columns_json(file.columns))
                added = connection.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, 0, ?)", facts)
                number = added.lastrowid or 0
                count = add_reviews(connection, number, file.reviews, file.analysed_with)
                connection.execute("UPDATE files SET reviews = ? WHERE number = ?", (count, number))
                total += count
        return total

    def set_columns(self, file: int, columns: Columns | None) -> None:
        with self._database.writing() as connection:
            query = "UPDATE files SET columns = ? WHERE number = ?"
            connection.execute(query, (columns_json(columns), file))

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
