"""Gold files, in our own formats or those of the public data sets, told apart by content."""

import csv
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar

from defusedxml import DefusedXmlException, ElementTree

from aspectlens.errors import Notify
from aspectlens.files.checked import mark_of
from aspectlens.files.reading.faults import parsed
from aspectlens.files.reading.json_rows import load_document
from aspectlens.files.reading.results import Table, numbered, open_results
from aspectlens.files.reading.source import Source, open_source
from aspectlens.labels.formats import json_sets, label_studio, minibar, pyabsa, semeval, tuples
from aspectlens.records import Review

Family = Literal[
    "semeval14", "semeval16", "tuples", "dmaste", "memd", "sentihood", "arts", "minibar", "records"
]
Item = TypeVar("Item")

_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RecursionError)
_OPENING_CHARACTERS = 200_000
_OPENINGS = {
    "semeval14": r"<(\?xml|!|sentences|Reviews)",
    "tuples": r"[^\r\n]*####\[[^\r\n]*\](####[^\r\n\"]*)?\s*([\r\n]|$)",
    "memd": r'\[\s*\{.*?"quadruples"\s*:',
    "sentihood": r'\[\s*\{.*?"target_entity"\s*:',
    "opener": r'\[\s*\{.*?"Polar_expression"\s*:',
    "arts": r'\{\s*"[^"]*"\s*:\s*\{[^{}]*"term"\s*:',
    "minibar": r"data,[^\r\n]*\bproblem_report,feature_request\b",
    "label-studio": r'\[\s*\{(?=.*?"data"\s*:\s*\{).*?"(annotations|predictions)"\s*:\s*\[',
    "json-min": r'\[\s*\{.*?"annotation_id"\s*:',
    "pyabsa": r'(?!\[?\s*\{\s*")(([^\r\n]+[\r\n]+){2}-?\w+ *[\r\n]+){0,9}[^\r\n]*\$T\$',
}


@dataclass(frozen=True)
class LabelledFile:
    """Gold reviews. Their `family` decides the scoring rules; MAMS is in SemEval-2014's."""

    family: Family
    reviews: list[Review]
    has_marks: bool = False  # whether its format can mark a review as checked


def read_labelled(path: Path) -> LabelledFile:
    with open_source(str(path)) as source:
        return read_gold(source, notify=lambda _: None)


def read_gold(source: Source, notify: Notify) -> LabelledFile:
    """Where some reviews are marked as checked, the others are no labels."""
    if gold := read_public_set(source, notify):
        checked = list(filter(mark_of, gold.reviews))
    else:
        results = open_results(source, notify)
        checked = results.checked() if isinstance(results, Table) else []
        gold = LabelledFile("records", checked or list(results), isinstance(results, Table))
    if checked:
        notify(f"Only the reviews that are marked as checked count: {len(checked):,}.")
    return replace(gold, reviews=checked or gold.reviews)


def read_opinions(source: Source, notify: Notify) -> Iterable[Review]:
    """Every review of a file in any format that has opinions, each with an id."""
    public = read_public_set(source, notify)
    return list(numbered(public.reviews)) if public else open_results(source, notify)


def read_public_set(source: Source, notify: Notify) -> LabelledFile | None:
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
        case "opener":
            return _parsed("tuples", source, load_document(source), json_sets.parse_opener)
        case "arts":
            return _parsed("arts", source, load_document(source).values(), json_sets.parse_arts)
        case "minibar":
            with source.text() as file:
                return _parsed("minibar", source, csv.DictReader(file), minibar.parse_row, "row")
        case "label-studio" | "json-min":
            tasks = load_document(source)
            gold = _parsed("records", source, tasks, label_studio.parse_task, "task")
            if lost := sum(map(label_studio.lacks_its_predictions, tasks)):
                notify(
                    f"Tasks that come without opinions: {lost:,}. They have no annotation, "
                    "and Label Studio exports only the ids of their predictions."
                )
            return replace(gold, has_marks=True)
        case "pyabsa":
            entries = parsed(pyabsa.entries(_lines(source)), pyabsa.parse_entry, source)
            return LabelledFile("semeval14", pyabsa.joined(entries))
    return None


def _read_xml(source: Source) -> LabelledFile:
    try:
        with source.text() as file:
            root = ElementTree.fromstring(file.read().lstrip())
    except DefusedXmlException as error:
        raise source.error("its XML defines entities, which is unsafe. Write them out.") from error
    except ElementTree.ParseError as error:
        raise source.error(f"the XML is cut off or malformed ({error}). Copy it again.") from error
    parts = semeval.labelled_parts(root)
    if not parts:
        raise source.error("it has no <sentence> elements. Give XML in SemEval's format.")
    family: Family = "semeval16" if root.tag == "Reviews" else "semeval14"
    return _parsed(family, source, parts, semeval.parse_part, parts[0].tag.lower())


def _lines(source: Source) -> list[str]:
    with source.text(newline=None) as file:
        return [line.removesuffix("\n") for line in file]


def _read_tuples(source: Source) -> LabelledFile:
    lines = _lines(source)
    family: Family = "dmaste" if any(map(tuples.names_a_domain, lines[:9])) else "tuples"
    return _parsed(family, source, lines, tuples.parse_line, "line")


def _parsed(
    family: Family,
    source: Source,
    items: Iterable[Item],
    parse: Callable[[Item], Review],
    unit: str = "item",
) -> LabelledFile:
    def review_of(item: Item) -> Review:
        try:
            return parse(item)
        except _MALFORMED as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise ValueError(f"its labels cannot be read: {cause}. Correct or delete it") from error

    placed = (
        (f"{unit} {number}", item)
        for number, item in enumerate(items, 1)
        if not isinstance(item, str) or item.strip()
    )
    return LabelledFile(family, list(parsed(placed, review_of, source)))
