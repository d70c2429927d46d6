"""The key points that a study keeps, and the quotes that were moved between them."""

import hashlib
from dataclasses import dataclass

from aspectlens.app.store.database import as_json
from aspectlens.app.store.edits import Edit, Edits
from aspectlens.insights.key_points.moves import wording_key
from aspectlens.insights.key_points.points_file import Entry, Move


@dataclass(frozen=True)
class KeptPoints:
    """As a points file has them. An entry's key outlasts its title."""

    entries: dict[str, Entry]
    moves: tuple[Move, ...]
    product_names: tuple[str, ...] | None

    @classmethod
    def of(cls, edits: Edits) -> "KeptPoints":
        entries = {
            key: Entry(**fields | {"quotes": tuple(fields["quotes"])})
            for key, fields in edits.values("point").items()
        }
        moves = tuple(
            Move(move["quote"], entries[move["to"]].title if move["to"] in entries else "")
            for move in edits.values("move").values()
        )
        names = edits.value("product")
        return cls(entries, moves, None if names is None else tuple(names))


def entry_key(entry: Entry) -> str:
    return _digest([entry.kind, entry.quotes])


def entry_edit(entry: Entry) -> Edit:
    return Edit("point", vars(entry), entry_key(entry))


def move_edit(quote: str, to: Entry | None) -> Edit:
    return Edit("move", {"quote": quote, "to": to and entry_key(to)}, _digest(wording_key(quote)))


def _digest(value: object) -> str:
    return hashlib.sha256(as_json(value).encode()).hexdigest()[:16]
