"""Users' topics: from a file, a preset, the command line or Python."""

import csv
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from aspectlens.errors import AspectlensError
from aspectlens.files.reading.source import Source, open_source
from aspectlens.files.reading.yaml_nodes import (
    compose,
    fields_of,
    line_of,
    require_format,
    value_of,
)

TOPIC_FORMAT = 1
MAX_TOPICS = 500
PRESETS = {path.stem: path for path in sorted(Path(__file__).parent.glob("presets/*.yaml"))}

_MAX_FILE_BYTES = 2_000_000
_MAX_NAME, _MAX_TEXT, _MAX_EXAMPLES = 200, 1_000, 20
_FIELDS = ("name", "parent", "description", "examples")
_YAML_LINE = re.compile(r"\A\s*[\[{]|^\s*-\s|^\s*(format|topics)\s*:[ \t]*\S", re.I | re.M)
_HEADING = re.compile(r"(my )?(topics?|names?)\s*:?", re.I)

# A preset's name, a file's path, or names and mappings like those of a topic file.
TopicsArgument = str | os.PathLike[str] | Iterable[str | Mapping[str, Any]]
# Where a topic was given, as in "topics.yaml, line 7", and what was given there.
Entry = tuple[str, object]


@dataclass(frozen=True)
class Topic:
    name: str
    parent: str = ""
    description: str = ""
    examples: tuple[str, ...] = ()


def name_key(name: str) -> str:
    """Names with the same key are one topic."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def as_topics(given: TopicsArgument | None, more_names: Iterable[str] = ()) -> tuple[Topic, ...]:
    topics: list[Topic] = []
    places: dict[str, str] = {}
    more = [(f"--topic {name[:80]!r}", name) for name in more_names]
    for entries in (entries_of(given), more):
        for place, entry in entries:
            topics.append(parse_topic(place, entry))
            key = name_key(topics[-1].name)
            if key in places:
                problem = f"{topics[-1].name!r} is a topic already ({places[key]}). Keep one."
                raise _fault(place, problem)
            if len(topics) > MAX_TOPICS:
                raise _fault(place, f"there are more than {MAX_TOPICS} topics. Merge or drop some.")
            places[key] = place
    return tuple(topics)


def entries_of(given: TopicsArgument | None) -> Iterable[Entry]:
    if given is None:
        return []
    if isinstance(given, str | os.PathLike):
        return _file_entries(os.fspath(given))
    if isinstance(given, Mapping | bytes) or not isinstance(given, Iterable):
        raise AspectlensError(f"topics must be a list or a file, not {type(given).__name__}.")
    return ((f"topics[{position}]", entry) for position, entry in enumerate(given))


def parse_topic(place: str, entry: object) -> Topic:
    fields = entry if isinstance(entry, Mapping) else {"name": entry}
    if unknown := [key for key in fields if key not in _FIELDS]:
        raise _fault(place, f"{unknown[0]!r} is no field of a topic. Use {', '.join(_FIELDS)}.")
    name = _text(place, "name", fields.get("name"), _MAX_NAME)
    if not any(map(str.isalnum, name)):
        raise _fault(place, "a topic must have a name in words. Give it one.")
    examples = fields.get("examples") or []
    examples = examples if isinstance(examples, list | tuple) else [examples]
    if len(examples) > _MAX_EXAMPLES:
        raise _fault(place, f"{name!r} has over {_MAX_EXAMPLES} examples. Keep the best.")
    return Topic(
        name,
        _text(place, "parent", fields.get("parent"), _MAX_NAME).strip(),
        _text(place, "description", fields.get("description"), _MAX_TEXT).strip(),
        tuple(filter(str.strip, (_text(place, "example", text, _MAX_TEXT) for text in examples))),
    )


def to_yaml(topics: Iterable[Topic]) -> str:
    entries = [
        {field: value for field in _FIELDS if (value := getattr(topic, field))} for topic in topics
    ]
    document = {"format": TOPIC_FORMAT, "topics": entries}
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=100)


def _text(place: str, field: str, value: object, limit: int) -> str:
    if not isinstance(value, str | None):
        problem = f"a topic's {field} must be text, not {type(value).__name__}."
        raise _fault(place, f"{problem} If it holds a colon, put it in quotes.")
    if len(value or "") > limit:
        raise _fault(place, f"a topic's {field} has over {limit:,} characters. Shorten it.")
    return str(value or "")


def _fault(place: str, problem: str) -> AspectlensError:
    return AspectlensError(f"{place}: {problem}")


def _file_entries(name: str) -> Iterator[Entry]:
    if not Path(name).is_file() and name.lower() in PRESETS:
        name = str(PRESETS[name.lower()])
    if not Path(name).exists():
        raise AspectlensError(
            f"{name[:200]!r} is neither a topic file nor a preset ({', '.join(PRESETS)}). "
            "To name a single topic, use --topic, or a list in Python."
        )
    with open_source(name) as source:
        if source.container:
            raise source.error("it is not text. Save it as text, with a topic's name on each line.")
        if len(source.head(_MAX_FILE_BYTES + 1)) > _MAX_FILE_BYTES:
            raise source.error("at over 2 MB it is no topic file. Check that it is the right one.")
        with source.text(newline=None) as file:
            text = file.read()
    is_yaml = source.suffix in (".yaml", ".yml") or _YAML_LINE.search(text)
    found = False
    for line, entry in _yaml_entries(text, source) if is_yaml else _listed_names(text, source):
        found = True
        yield f"{source.name}, line {line}", entry
    if not found:
        raise source.error("it names no topics. Give at least one.", "line 1")


def _listed_names(text: str, source: Source) -> Iterator[tuple[int, str]]:
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    if source.suffix in (".csv", ".tsv"):
        lines = [(number, _only_cell(line, source, number)) for number, line in lines]
    names = [(number, line) for number, line in lines if line and not re.match(r"#(\s|$)", line)]
    yield from names[1:] if names[1:] and _HEADING.fullmatch(names[0][1]) else names


def _only_cell(line: str, source: Source, number: int) -> str:
    cells = [cell.strip() for cell in next(csv.reader([line[:_MAX_TEXT].strip(";\t")]), [])]
    if len(filled := list(filter(None, cells))) > 1 or re.match(r'[^"]*[;\t]', line.strip(";\t")):
        problem = "it has several columns. Keep the names alone, or write the topics as YAML."
        raise source.error(problem, f"line {number}")
    return filled[0] if filled else ""


def _yaml_entries(text: str, source: Source) -> Iterator[tuple[int, object]]:
    root = compose(text, source)
    if isinstance(root, yaml.MappingNode):
        fields = fields_of(root, ("format", "topics"), "topic", source)
        require_format(fields.get("format"), TOPIC_FORMAT, source)
        root = fields.get("topics", root)
    if root is not None and not isinstance(root, yaml.SequenceNode):
        problem = "a list of topics must come here. Write 'topics:', then a line '- NAME' for each."
        raise source.error(problem, f"line {line_of(root)}")
    for node in root.value if root else []:
        if isinstance(node, yaml.MappingNode):
            fields = fields_of(node, _FIELDS, "topic", source)
            yield line_of(node), {name: value_of(value) for name, value in fields.items()}
        elif isinstance(node, yaml.ScalarNode) and not node.style and _has_lines(node):
            problem = "a name runs on from the line above. Line up the dashes, and use 'parent'."
            raise source.error(problem, f"line {line_of(node) + 1}")
        else:
            yield line_of(node), value_of(node)


def _has_lines(node: yaml.Node) -> bool:
    return bool(node.end_mark.line > node.start_mark.line)
