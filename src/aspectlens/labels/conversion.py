"""Labels in another format, and what that format cannot hold."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from aspectlens.errors import AspectlensError, Notify
from aspectlens.files.checked import mark_of
from aspectlens.files.reading.source import STANDARD_STREAM
from aspectlens.files.record_json import to_line
from aspectlens.files.writing import RECORDS_SUFFIX, SUFFIXES, write_table
from aspectlens.files.writing.destination import writing
from aspectlens.labels.formats import label_studio, pyabsa, semeval, tuples
from aspectlens.records import Opinion, Review, plain_review


class _Format(NamedTuple):
    """A format to write. `held` gives what would be read back; the table has no `lines`."""

    held: Callable[[Review], Review | None]
    lines: Callable[[Iterable[Review]], Iterator[str]] | None = None


def _record_lines(reviews: Iterable[Review]) -> Iterator[str]:
    return (to_line(review).decode().rstrip("\n") for review in reviews)


FORMATS = {
    "records": _Format(plain_review, _record_lines),
    "table": _Format(lambda review: review),
    "semeval14": _Format(semeval.held_in_2014, semeval.lines_of_2014),
    "semeval16": _Format(semeval.held_in_2016, semeval.lines_of_2016),
    "aste": _Format(tuples.held, tuples.lines),
    "pyabsa": _Format(pyabsa.held, pyabsa.lines),
    "label-studio": _Format(label_studio.held, label_studio.lines),
}
_EITHER_SEMEVAL = "semeval"
_BY_SUFFIX = dict.fromkeys(SUFFIXES, "table") | {
    RECORDS_SUFFIX: "records",
    ".xml": _EITHER_SEMEVAL,
    ".json": "label-studio",
    ".apc": "pyabsa",
}
_OF_OPINIONS: dict[str, Callable[[Opinion], object]] = {
    "opinions": lambda opinion: True,
    "targets": lambda opinion: opinion.target,
    "evidence spans": lambda opinion: opinion.evidence,
    "topics": lambda opinion: opinion.topic,
    "links between a target and its topic": lambda opinion: opinion.target and opinion.topic,
    "confidences": lambda opinion: opinion.detection_confidence or opinion.polarity_confidence,
    "kinds": lambda opinion: opinion.kind,
    "quotes": lambda opinion: opinion.quote,
    "questions": lambda opinion: opinion.question,
}
_OF_REVIEWS: dict[str, Callable[[Review], object]] = {
    "ids": lambda review: review.id,
    "statuses": lambda review: review.status != "ok",
    "reviews' other columns": lambda review: review.meta,
    "model names": lambda review: review.model,
    "names of source files": lambda review: review.source,
    "languages": lambda review: review.language,
    "marks in checked": mark_of,
}


def format_named(given: str | None, output: Path) -> str:
    suffix = RECORDS_SUFFIX if str(output) == STANDARD_STREAM else output.suffix.lower()
    by_suffix = _BY_SUFFIX.get(suffix)
    name = given.strip().lower().replace("_", "-") if given else by_suffix
    if name not in (*FORMATS, _EITHER_SEMEVAL):
        problem = f"No format is named {given!r}" if given else f"{output} does not tell its format"
        raise AspectlensError(f"{problem}. Give --to one of: {', '.join(FORMATS)}.")
    if (name == "table") != (by_suffix == "table"):
        raise AspectlensError(
            f"Cannot write {output} as {name}: the table, and only the table, "
            "goes in a .csv, .xlsx or .parquet file."
        )
    return str(name)


def convert(reviews: Iterable[Review], name: str, output: Path, notify: Notify) -> None:
    """Writes the reviews in the named format. A first pass finds any fault before the writing."""
    if name == _EITHER_SEMEVAL:
        opinions = (opinion for review in reviews for opinion in review.opinions)
        name = "semeval16" if any(o.target and o.topic for o in opinions) else "semeval14"
    held, lines = FORMATS[name]
    lost: Counter[str] = Counter()
    written = changed_texts = 0
    for number, review in enumerate(reviews, 1):
        kept = held(review)
        written += kept is not None
        changed_texts += kept is not None and kept.text != review.text
        # An id that only numbers the review comes back by itself.
        given = replace(review, id=None) if review.id == str(number) else review
        lost += _parts(given) - _parts(kept)
    losses = ", ".join(f"{part} ({count:,})" for part, count in lost.items())
    if not written:
        raise AspectlensError(f"{name} can hold none of these reviews. Choose another format.")
    if lines is None:
        with writing(output, notify) as path:
            write_table(reviews, path, notify)
    else:
        _write(
            (f"{line}\n".encode() for line in lines(filter(None, map(held, reviews)))),
            output,
            notify,
        )
    if losses:
        notify(f"Left out, as {name} cannot hold them: {losses}.")
    if changed_texts:
        notify(f"Spaces were added, or stand for other characters, in {changed_texts:,} texts.")


def _write(lines: Iterable[bytes], output: Path, notify: Notify) -> None:
    if str(output) == STANDARD_STREAM:
        sys.stdout.buffer.writelines(lines)
    else:
        with writing(output, notify) as path, path.open("wb") as file:
            file.writelines(lines)


def _parts(review: Review | None) -> Counter[str]:
    if review is None:
        return Counter()
    parts = Counter(reviews=1)
    parts.update(name for name, has in _OF_OPINIONS.items() for o in review.opinions if has(o))
    parts.update(name for name, has in _OF_REVIEWS.items() if has(review))
    return parts
