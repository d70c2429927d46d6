"""The log of what people changed in a study. It gives undo, and keeps two tabs apart."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from aspectlens.app.store.database import Database, as_json
from aspectlens.errors import AspectlensError

Subject = Literal["topics", "model", "point", "product", "move", "correction"]


class Conflict(AspectlensError):
    """A page asked to change something that has changed since the page was drawn."""

    def __init__(self) -> None:
        super().__init__(
            "This was changed in another tab, so nothing was saved here. "
            "Reload the page to see the change, then make yours again."
        )


class Edit(NamedTuple):
    """A new value, or None to remove the key. A subject with one value has no key."""

    subject: Subject
    value: Any
    key: str = ""


class Step(NamedTuple):
    number: int
    wording: str


class Edits:
    def __init__(self, database: Database) -> None:
        self._database = database

    def values(self, subject: Subject) -> dict[str, Any]:
        """The subject's values, in the order in which their keys first came."""
        query = "SELECT key, value FROM edits WHERE subject = ? ORDER BY number"
        last = dict(self._database.rows(query, subject))
        return {key: json.loads(value) for key, value in last.items() if value != "null"}

    def value(self, subject: Subject) -> Any:
        return self.values(subject).get("")

    def versions(self, subject: Subject) -> dict[str, int]:
        """For each key that was ever edited, a number that changes with its value."""
        query = "SELECT key, max(number) FROM edits WHERE subject = ? GROUP BY key"
        return dict(self._database.rows(query, subject))

    def state(self) -> tuple[int, int]:
        """The last edit's number, which a page hands back as `seen`, and the count of all."""
        [(last, count)] = self._database.rows("SELECT ifnull(max(number), 0), count(*) FROM edits")
        return last, count

    def last_step(self) -> Step | None:
        query = "SELECT number, wording FROM steps ORDER BY number DESC LIMIT 1"
        return next((Step(n, json.loads(words)) for n, words in self._database.rows(query)), None)

    def record(self, wording: str, edits: list[Edit], seen: int) -> None:
        """Adds a step, unless one of its keys was edited after the edit `seen`."""
        query = "SELECT 1 FROM edits WHERE subject = ? AND key = ? AND number > ? AND step"
        with self._database.writing() as connection:
            if any(connection.execute(query, (e.subject, e.key, seen)).fetchone() for e in edits):
                raise Conflict
            step = connection.execute("INSERT INTO steps VALUES (NULL, ?)", [as_json(wording)])
            add_edits(connection, edits, step.lastrowid)

    def undo(self, step: int) -> None:
        """Takes a step back, if it is still the last."""
        query = "DELETE FROM steps WHERE number = ? AND number = (SELECT max(number) FROM steps)"
        with self._database.writing() as connection:
            if not connection.execute(query, [step]).rowcount:
                raise Conflict


def add_edits(
    connection: sqlite3.Connection, edits: Iterable[Edit], step: int | None = None
) -> None:
    rows = ((step, edit.subject, edit.key, as_json(edit.value)) for edit in edits)
    connection.executemany("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?)", rows)
