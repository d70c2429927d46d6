"""A study's SQLite file. Each use is one short transaction, so a kill loses nothing saved."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from aspectlens.errors import AspectlensError
from aspectlens.files.writing.atomic import replacing

STUDY_FORMAT = 1

_APPLICATION = int.from_bytes(b"aspl")
_SCHEMA = Path(__file__).with_name("schema.sql")
_PATIENCE = 120  # seconds, for the writer of a large file's reviews to finish


def as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


class Database:
    """It keeps SQLite's default journal, with which a study at rest is one file, safe to copy."""

    def __init__(self, path: Path) -> None:
        self.path, self._address = path, f"{path.resolve().as_uri()}?mode=rw"
        [(application,)], [(version,)] = map(
            self.rows, ("PRAGMA application_id", "PRAGMA user_version")
        )
        if application != _APPLICATION:
            raise AspectlensError(f"{path.name} is not a study. Move it out of the folder.")
        if version > STUDY_FORMAT:
            raise AspectlensError(
                f"{path.name} has format {version}, which needs a newer aspectlens. Upgrade it."
            )

    @classmethod
    def create(cls, path: Path, name: str) -> "Database":
        with replacing(path) as unfinished, closing(sqlite3.connect(unfinished)) as connection:
            unfinished.chmod(0o600)
            connection.executescript(
                f"BEGIN; PRAGMA application_id = {_APPLICATION};"
                f"PRAGMA user_version = {STUDY_FORMAT}; {_SCHEMA.read_text('utf-8')}"
            )
            connection.execute("INSERT INTO facts VALUES ('name', ?)", [as_json(name)])
            connection.commit()
        return cls(path)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._connection() as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as connection, connection:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._address, _PATIENCE, uri=True)) as connection:
                yield connection
        except sqlite3.DatabaseError as error:
            raise AspectlensError(
                f"The study's file {self.path.name} cannot be used: {error}. Check that it is "
                "still there and that the disk has room. If it is damaged, put back a copy."
            ) from error
