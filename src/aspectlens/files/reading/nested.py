"""Which of the sets of items in nested data holds the reviews."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from aspectlens.errors import listed
from aspectlens.files.reading.answer_lists import with_answers_as_fields
from aspectlens.files.reading.columns import Column, column_names
from aspectlens.files.reading.names import Role, meant_by, role_of, words_in
from aspectlens.files.reading.paths import (
    Cells,
    Path,
    as_cells,
    dotted,
    fields_of,
    flattened,
    items_at,
    members_of,
)
from aspectlens.files.reading.rows import ReadOptions, Row, Rows
from aspectlens.files.reading.source import Source

_SAMPLE_ITEMS = 300
_DEEPEST = 12
_CONTENTS = ("reviews", "data", "results", "items", "entry")
_WRITTEN = (Role.REVIEW, Role.SIDE, Role.QUESTION)


@dataclass(frozen=True, eq=False)
class _Collection:
    """A sample of the items at one path."""

    path: Path
    items: list[Any]

    @cached_property
    def columns(self) -> list[Column]:
        sample = [Row("", dict(_own_fields(as_cells(item), ""))) for item in self.items]
        return [Column(name, sample) for name in column_names(sample)]

    @cached_property
    def written(self) -> list[Column]:
        """The columns that both name and content mark as reviews."""
        has_fields = any(isinstance(item, dict) for item in self.items)
        roles = [role_of(step) for step in self.path if step]
        if Role.REPLY in roles or not (has_fields or (roles and roles[-1] in _WRITTEN)):
            return []
        return [c for c in self.columns if c.role in _WRITTEN and c.texts]

    @property
    def is_called_reviews(self) -> bool:
        last = next(filter(None, reversed(self.path)), "")
        return "reviews" in words_in(last) or last.lower() == "review"

    def holds(self, other: "_Collection") -> bool:
        return other is not self and other.path[: len(self.path)] == self.path

    def has_columns(self, wanted: Iterable[str]) -> tuple[int, int]:
        """How many of them it has by their whole path, and how many by any name."""
        names = [column.name for column in self.columns]
        paths = [dotted((*self.path, name)) for name in names] if self.path else []
        return sum(name in paths for name in wanted), sum(bool(meant_by(n, names)) for n in wanted)

    @property
    def merit(self) -> tuple[bool, bool, bool, float]:
        words = {word for column in self.columns for word in words_in(column.name)}
        is_rated = bool(self.written and words & {"rating", "stars", "score"})
        volumes = [c.volume for c in self.written or self.columns if c.role != Role.OTHER]
        return bool(self.written), self.is_called_reviews, is_rated, max(volumes, default=0)


def review_rows(rows: Rows, source: Source, options: ReadOptions) -> tuple[Rows, Rows]:
    """Each review with its parents' fields, and each with only its own."""
    top = _top(rows)
    if not any(isinstance(cell, dict | list) for item in top.items for cell in item.values()):
        return rows, rows
    if (spread := with_answers_as_fields(rows)) is not rows:
        rows, top = spread, _top(spread)
    best = _likeliest(top, options)
    if best is top and not options.wanted_columns and _is_an_empty_page(top):
        raise source.error("it holds no list of reviews. If it is one review, give --text-column.")
    path = best.path

    def with_parents() -> Iterator[Row]:
        for place, item, parents in items_at(rows, path):
            cells = flattened(item)
            cells |= {"parent." * (name in cells) + name: cell for name, cell in parents.items()}
            yield Row(place, cells)

    def without_parents() -> Iterator[Row]:
        return (Row(place, flattened(item)) for place, item, _ in items_at(rows, path))

    return with_parents, without_parents


def unwrapped(rows: Rows, options: ReadOptions) -> Rows:
    """Records as they are, out of the one object that may stand around them."""
    first = list(islice(rows(), 2))
    texts = (name for row in first for name, cell in row.cells.items() if isinstance(cell, str))
    if len(first) != 1 or any(map(_names_writing, texts)):
        return rows
    path = _likeliest(_top(rows), options).path
    return lambda: (Row(place, as_cells(item)) for place, item, _ in items_at(rows, path))


def _top(rows: Rows) -> _Collection:
    return _Collection((), [row.cells for row in islice(rows(), _SAMPLE_ITEMS)])


def _is_an_empty_page(top: _Collection) -> bool:
    """An envelope with no reviews in it still has words, such as its message or its copyright."""
    if len(top.items) > 1:
        return False
    empty = (name for name, cell in flattened(top.items[0]).items() if cell == [])
    return not top.written or any(name.rpartition(".")[2].lower() in _CONTENTS for name in empty)


def _likeliest(top: _Collection, options: ReadOptions) -> _Collection:
    found = list(_collections(top))
    if len(found) == 1:
        return top
    # What hangs from a review, such as its comments, is no review.
    reviewed = [c for c in found if any(len(column.distinct) > 1 for column in c.written)]
    rivals = [c for c in found if c.is_called_reviews or not any(r.holds(c) for r in reviewed)]
    named = {c: c.has_columns(options.wanted_columns) for c in found}
    best = max(found, key=lambda c: (named[c], c in rivals, c.merit))
    if others := [c for c in rivals if c in reviewed and c is not best and not c.holds(best)]:
        paths = [dotted((*c.path, c.written[0].name)) for c in others]
        options.notify(
            f"Reviews: those in {dotted(best.path)!r}. To read {listed(paths)} instead, "
            "give it as --text-column."
        )
    return best


def _collections(outer: _Collection) -> Iterator[_Collection]:
    yield outer
    inner: dict[Path, list[Any]] = {}
    for item in outer.items:
        for steps, node in _branches(item, ()):
            items = inner.setdefault(steps, [])
            items += islice(members_of(node), _SAMPLE_ITEMS - len(items))
    for steps, items in inner.items():
        if any(isinstance(item, dict | str) for item in items) and len(outer.path) < _DEEPEST:
            yield from _collections(_Collection((*outer.path, *steps), items))


def _branches(node: Any, steps: Path) -> Iterator[tuple[Path, list[Any]]]:
    """The lists in an object, and its objects that are lists in all but form."""
    if isinstance(node, list):
        yield steps, node
    elif isinstance(node, dict) and (keyed := _keyed(node)):
        yield (*steps, None), list(keyed.values())
    elif isinstance(node, dict):
        for key, value in node.items():
            yield from _branches(value, (*steps, key))


def _keyed(node: Cells) -> Cells:
    """The members of an object that holds items alike under ids or names; else nothing."""
    members = {key: value for key, value in node.items() if isinstance(value, dict | list)}
    first = dict(islice(((key, value) for key, value in members.items() if value), 20))
    shapes = [_shape(value) for value in first.values()]
    if not shapes or not all(shapes) or len(set(map(type, first.values()))) > 1:
        return {}
    if len(members) == len(node) and all(any(map(str.isdigit, key)) for key in first):
        return members
    are_lists = isinstance(next(iter(first.values())), list)
    fields = (Role.REVIEW, Role.REPLY) if are_lists else (*_WRITTEN, Role.REPLY, Role.TITLE)
    alike = all(2 * len(shape & shapes[0]) > len(shape | shapes[0]) for shape in shapes)
    is_whole = are_lists or (len(members) == len(node) and any(map(_names_writing, shapes[0])))
    named = any(role_of(key) in fields for key in first)
    return members if len(first) > 1 and alike and is_whole and not named else {}


def _names_writing(name: str) -> bool:
    return role_of(name) in _WRITTEN


def _shape(node: Any) -> set[str]:
    first = next(members_of(node), None)
    fields = fields_of(first, "") if isinstance(first, dict) else iter(())
    return {name for name, _ in islice(fields, _SAMPLE_ITEMS)}


def _own_fields(node: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Without items under their ids, which would each make columns of their own."""
    if not isinstance(node, dict):
        yield name, node
    elif not _keyed(node):
        for key, value in node.items():
            yield from _own_fields(value, f"{name}.{key}" if name else key)
