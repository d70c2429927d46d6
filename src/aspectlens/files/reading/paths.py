"""Paths into nested data: the items that one leads to, and their fields as flat cells.

A path is a series of keys. The lists on its way take no step.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from aspectlens.files.reading.names import Role, role_of
from aspectlens.files.reading.rows import PLAIN_TEXT_COLUMN, Rows

Cells = dict[str, Any]
# None stands for every key of an object whose keys are data, such as ids.
Path = tuple[str | None, ...]

_MOST_PARENT_FIELDS = 40
_KEY_COLUMN = "key"


def items_at(rows: Rows, path: Path) -> Iterator[tuple[str, Any, Cells]]:
    """Each item at a path, with its place and its parents' fields."""
    for row in rows():
        for number, (item, parents) in enumerate(_descend(row.cells, path, 0, {}), 1):
            if not path:
                yield row.place, item, parents
            elif _is_an_entry(item):
                yield f"{row.place}, review {number}", item, parents


def _is_an_entry(item: Any) -> bool:
    """Google Play lists the developer's reply beside the user's review."""
    if not isinstance(item, dict):
        return True
    return any(role_of(key) != Role.REPLY for key in item)


def _descend(node: Any, path: Path, depth: int, parents: Cells) -> Iterator[tuple[Any, Cells]]:
    for member in members_of(node):
        if depth == len(path):
            yield member, parents
        elif isinstance(member, dict):
            step = path[depth]
            keys = [key for key in member if isinstance(member[key], dict | list)]
            keys = keys if step is None else [step] * (member.get(step) is not None)
            beside = _parent_fields(member, set(keys), path[:depth]) | parents
            beside = dict(islice(beside.items(), _MOST_PARENT_FIELDS))
            for key in keys:
                own_key = {} if step else {dotted((*path[:depth], _KEY_COLUMN)): key}
                yield from _descend(member[key], path, depth + 1, own_key | beside)


def _parent_fields(parent: Cells, leading_on: set[str], path: Path) -> Cells:
    """Plain fields come first, as a page's data can hold thousands of others."""
    others = [(key, value) for key, value in parent.items() if key not in leading_on]
    others.sort(key=lambda field: isinstance(field[1], dict))
    fields = (field for key, value in others for field in fields_of(value, dotted((*path, key))))
    plain = ((name, cell) for name, cell in fields if not isinstance(cell, list))
    return dict(islice(plain, _MOST_PARENT_FIELDS))


def members_of(node: Any) -> Iterator[Any]:
    if isinstance(node, list):
        for member in node:
            yield from members_of(member)
    else:
        yield node


def flattened(item: Any) -> Cells:
    cells = as_cells(item)
    if not any(isinstance(cell, dict) for cell in cells.values()):
        return dict(cells)
    return dict(fields_of(cells, ""))


def as_cells(item: Any) -> Cells:
    return item if isinstance(item, dict) else {PLAIN_TEXT_COLUMN: item}


def fields_of(node: Any, name: str) -> Iterator[tuple[str, Any]]:
    if isinstance(node, dict):
        for key, value in node.items():
            yield from fields_of(value, f"{name}.{key}" if name else key)
    else:
        yield name, node


def dotted(path: Path) -> str:
    return ".".join(filter(None, path))
