"""The points file, in which people rename, merge and drop key points, and keep them for later."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import yaml

from aspectlens.files.reading.source import Source, open_source
from aspectlens.files.reading.yaml_nodes import compose, fields_of, line_of, require_format
from aspectlens.inference.topics.definitions import name_key
from aspectlens.insights.key_points.assignment import POINT_KINDS, PointKind

POINTS_FORMAT = 1
MOST_ENTRIES = 5_000

_MOST_BYTES, _MOST_TEXTS, _LONGEST_TEXT = 5_000_000, 50, 1_000
_FIELDS = ("title", "kind", "topic", "drop", "quotes")
_KINDS: dict[str, PointKind] = {kind: kind for kind in POINT_KINDS}
_ANSWERS = {"true": True, "yes": True, "false": False, "no": False, "": False}
_ADVICE = """\
# Key points, the largest first. Edit them, then run: aspectlens report RESULTS --points THIS_FILE
#   To rename one, change its title.
#   To merge some, give them the same title.
#   To drop one, add the line "drop: true". One that you only delete comes back as new.
#   To add one, write its title, its kind and a few quotes. What is like the quotes belongs to it.
"""


@dataclass(frozen=True)
class Entry:
    """A point as the file has it. Entries of one title, both good or both bad, are one point."""

    title: str
    kind: PointKind
    quotes: tuple[str, ...]
    topic: str = ""
    drop: bool = False

    @property
    def point_key(self) -> tuple[str, bool]:
        return name_key(self.title), self.kind == "praise"


@dataclass(frozen=True)
class Move:
    """A quote that stands in the point with the title `to`, or with no title in none."""

    quote: str
    to: str = ""


@dataclass(frozen=True)
class PointsFile:
    """The entries of a points file, and the words that stand for the product in its quotes."""

    name: str
    entries: tuple[Entry, ...]
    product_names: tuple[str, ...] | None = None
    moves: tuple[Move, ...] = ()


def to_yaml(
    entries: Iterable[Entry], product_names: Iterable[str], moves: Iterable[Move] = ()
) -> str:
    points = [{name: value for name in _FIELDS if (value := getattr(e, name))} for e in entries]
    document = {"format": POINTS_FORMAT, "product": list(product_names), "points": points}
    if moved := list(map(vars, moves)):
        document["moved"] = moved
    return _ADVICE + yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=10_000)


def read_points(path: str | os.PathLike[str]) -> PointsFile:
    with open_source(os.fspath(path)) as source:
        if source.container or len(source.head(_MOST_BYTES + 1)) > _MOST_BYTES:
            raise source.error("it is no points file, which is text of at most 5 MB.")
        with source.text(newline=None) as file:
            root = compose(file.read(), source)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    # The format is checked first: a later one may have fields that are not known here.
    given = {str(key.value).lower(): value for key, value in pairs}
    require_format(given.get("format"), POINTS_FORMAT, source)
    if not isinstance(root, yaml.MappingNode) or "points" not in given:
        raise source.error("it has no 'points:'. Write a points file with: points suggest")
    fields = fields_of(root, ("format", "product", "points", "moved"), "point", source)
    nodes = _items(fields["points"])
    if len(nodes) > MOST_ENTRIES:
        raise source.error(f"it has over {MOST_ENTRIES:,} points. Delete the smallest.")
    entries = tuple(_entry(node, source) for node in nodes)
    names = _texts(fields["product"], source) if "product" in fields else None
    moves = [_move(node, source) for node in _items(fields["moved"])] if "moved" in fields else []
    return PointsFile(Path(source.name).name, entries, names, tuple(moves))


def _move(node: yaml.Node, source: Source) -> Move:
    names = ("quote", "to")
    fields = fields_of(node, names, "move", source) if isinstance(node, yaml.MappingNode) else {}
    if "quote" not in fields:
        problem = "a moved quote must start with '- quote:', and may have a title in 'to:'."
        raise source.error(problem, f"line {line_of(node)}")
    return Move(**{name: _text(value, source) for name, value in fields.items()})


def _entry(node: yaml.Node, source: Source) -> Entry:
    place = f"line {line_of(node)}"
    if not isinstance(node, yaml.MappingNode):
        raise source.error("a point must start with '- title:', and have a 'kind:'.", place)
    fields = fields_of(node, _FIELDS, "point", source)
    title, kind, topic, drop = (
        _text(fields[name], source) if name in fields else "" for name in _FIELDS[:-1]
    )
    if not title:
        raise source.error("a point must have a title. Give it one.", place)
    if not (known_kind := _KINDS.get(kind.lower().removesuffix("s"))):
        raise source.error(f"the kind of {title[:80]!r} must be {', '.join(POINT_KINDS)}.", place)
    if drop.lower() not in _ANSWERS:
        raise source.error("'drop' must be true or false.", f"line {line_of(fields['drop'])}")
    quotes = _texts(fields["quotes"], source) if "quotes" in fields else ()
    return Entry(title, known_kind, quotes or (title,), topic, _ANSWERS[drop.lower()])


def _items(node: yaml.Node) -> list[yaml.Node]:
    """A list's items. One value is a list of one, and nothing a list of none."""
    if isinstance(node, yaml.SequenceNode):
        return list(node.value)
    return [node] if node.value else []


def _texts(node: yaml.Node, source: Source) -> tuple[str, ...]:
    if len(items := _items(node)) > _MOST_TEXTS:
        problem = f"the list has over {_MOST_TEXTS} items. Keep the best."
        raise source.error(problem, f"line {line_of(node)}")
    return tuple(filter(None, (_text(item, source) for item in items)))


def _text(node: yaml.Node, source: Source) -> str:
    place = f"line {line_of(node)}"
    if not isinstance(node, yaml.ScalarNode):
        raise source.error("text must come here. If it holds a colon, put it in quotes.", place)
    if len(node.value) > _LONGEST_TEXT:
        raise source.error(f"the text has over {_LONGEST_TEXT:,} characters. Shorten it.", place)
    return "" if node.tag.endswith(":null") else " ".join(node.value.split())
