"""YAML that people edit, as nodes: they know their line, and leave `no` and `1.10` as typed."""

import yaml

from aspectlens.files.reading.source import Source


def compose(text: str, source: Source) -> yaml.Node | None:
    try:
        root: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = f"it is not valid YAML ({error.problem}). Check the indentation and the quotes."
        raise source.error(problem, f"line {mark.line + 1 if mark else 1}") from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise source.error("it holds a control character. Delete it.", f"line {line}") from error
    except RecursionError as error:
        raise source.error("it is nested too deeply.", "line 1") from error
    return root


def fields_of(
    node: yaml.MappingNode, known: tuple[str, ...], item: str, source: Source
) -> dict[str, yaml.Node]:
    """A mapping's values by name, in any letter case. `item` is what the file lists."""
    fields: dict[str, yaml.Node] = {}
    for key, value in node.value:
        name = key.value.lower() if isinstance(key, yaml.ScalarNode) else "?"
        if name in fields:
            problem = f"{name!r} is given twice. Delete one, or start a new {item} with '- '."
            raise source.error(problem, f"line {line_of(key)}")
        if name not in known:
            problem = f"{name[:80]!r} is no field here. Use {', '.join(known)}."
            raise source.error(problem, f"line {line_of(key)}")
        fields[name] = value
    return fields


def require_format(version: yaml.Node | None, known: int, source: Source) -> None:
    if version and version.value != str(known):
        problem = f"the format is not {known}. Correct it, or upgrade aspectlens."
        raise source.error(problem, f"line {line_of(version)}")


def value_of(node: yaml.Node, nested: bool = False) -> object:
    """Text, or a list of texts. Nothing deeper is followed, as aliases can make it endless."""
    if isinstance(node, yaml.ScalarNode):
        return None if node.tag.endswith(":null") else node.value
    if isinstance(node, yaml.SequenceNode):
        return [] if nested else [value_of(item, nested=True) for item in node.value]
    return {}


def line_of(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1
