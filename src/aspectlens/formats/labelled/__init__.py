"""Gold files, in our own formats or those of the public data sets, told apart by content."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from defusedxml import DefusedXmlException, ElementTree

from aspectlens.errors import Notify
from aspectlens.formats.labelled import json_sets, semeval, tuples
from aspectlens.formats.reading.json_rows import load_document
from aspectlens.formats.reading.results import open_results
from aspectlens.formats.reading.source import Source, open_source
from aspectlens.records import Review

Family = Literal[
    "semeval14", "semeval16", "tuples", "dmaste", "memd", "sentihood", "arts", "records"
]
Item = TypeVar("Item")

_OPENING_CHARACTERS = 200_000
_OPENINGS: dict[Family, str] = {
    "semeval14": r"<(\?xml|!|sentences|Reviews)",
    "tuples": r"[^\r\n]*####\[[^\r\n]*\](####[^\r\n\"]*)?\s*(\n|$)",
    "memd": r'\[\s*\{.*?"quadruples"\s*:',
    "sentihood": r'\[\s*\{.*?"target_entity"\s*:',
    "arts": r'\{\s*"[^"]*"\s*:\s*\{[^{}]*"term"\s*:',
}


@dataclass(frozen=True)
class LabelledFile:
    """Gold reviews. Their `family` decides the scoring rules; MAMS is in SemEval-2014's."""

    family: Family
    reviews: list[Review]


def read_labelled(path: Path) -> LabelledFile:
    with open_source(str(path)) as source:
        return read_gold(source, notify=lambda _: None)


def read_gold(source: Source, notify: Notify) -> LabelledFile:
    return read_public_set(source) or LabelledFile("records", list(open_results(source, notify)))


def read_public_set(source: Source) -> LabelledFile | None:
    """None for a file in no public set's format."""
    if source.container:
        return None
    with source.text() as file:
        opening = file.read(_OPENING_CHARACTERS).lstrip()
    match next((name for name in _OPENINGS if re.match(_OPENINGS[name], opening, re.S)), None):
        case "semeval14":
            return _read_xml(source)
        case "tuples":
            return _read_tuples(source)
        case "memd":
            return _parsed("memd", source, load_document(source), json_sets.parse_memd)
        case "sentihood":
            return _parsed("sentihood", source, load_document(source), json_sets.parse_sentihood)
        case "arts":
            return _parsed("arts", source, load_document(source).values(), json_sets.parse_arts)
    return None


def _read_xml(source: Source) -> LabelledFile:
    try:
        with source.text() as file:
            root = ElementTree.fromstring(file.read().lstrip())
    except DefusedXmlException as error:
        raise source.error("its XML defines entities, which is unsafe. Write them out.") from error
    except ElementTree.ParseError as error:
        raise source.error(f"the XML is cut off or malformed ({error}). Copy it again.") from error
    sentences = semeval.sentences_in_scope(root)
    if not sentences:
        raise source.error("it has no <sentence> elements. Give XML in SemEval's format.")
    family: Family = "semeval16" if root.tag == "Reviews" else "semeval14"
    return _parsed(family, source, sentences, semeval.parse_sentence, "sentence")


def _read_tuples(source: Source) -> LabelledFile:
    with source.text(newline=None) as file:
        lines = [line.removesuffix("\n") for line in file]
    family: Family = "dmaste" if any(map(tuples.names_a_domain, lines[:9])) else "tuples"
    return _parsed(family, source, lines, tuples.parse_line, "line")


def _parsed(
    family: Family,
    source: Source,
    items: Iterable[Item],
    parse: Callable[[Item], Review],
    unit: str = "item",
) -> LabelledFile:
    reviews = []
    for number, item in enumerate(items, 1):
        if isinstance(item, str) and not item.strip():
            continue
        try:
            reviews.append(parse(item))
        except (ValueError, LookupError, TypeError, SyntaxError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            problem = f"its labels cannot be read: {cause}. Correct or delete it."
            raise source.error(problem, f"{unit} {number}") from error
    return LabelledFile(family, reviews)
