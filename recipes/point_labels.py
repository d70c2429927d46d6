"""The model-labelled points: on real sentences, which are stored by hash, and on written ones."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

from aspectlens.errors import AspectlensError
from aspectlens.inference import heads
from aspectlens.records import Opinion, Review, Span, answering
from aspectlens.text.sentences import Splitter, Word, split_sentences, words_touching
from aspectlens.training.examples import Example, Label, Point, Supervision

POINTS = Supervision(points=True)
_CODES = dict(zip(["P", "R", "G", "V+", "V-", "HG", "HB", "HW", "HO"], heads.KINDS, strict=True))
_MARKERS = {"?G ": "good", "?B ": "bad", "?W ": "wishes", "?Q ": heads.QUESTION_MARKER}
_QUESTIONS = {"good": "Pros", "bad": "Cons", "wishes": "Suggestions"}
_MARKUP = re.compile(r"(\{\S+ |[\[\]}])")


class RealSentence(NamedTuple):
    """`names` has the topic and the title of those quotes that were given them."""

    review: str
    example: Example
    names: dict[range, tuple[str, str]]


def review_key(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]


def real_sentences(labels: Path, reviews: Mapping[str, str]) -> Iterator[RealSentence]:
    """`reviews` has the unlabelled texts by their keys. A label that has no text is an error."""
    rows, names = _rows(labels / "points" / "real"), defaultdict(dict)
    if lost := sum(row["review"] not in reviews for row in rows):
        raise AspectlensError(
            f"{lost:,} of the {len(rows):,} labelled sentences are in no unlabelled review. "
            "Make the unlabelled files again, as recipes/README.md describes."
        )
    for row in _rows(labels / "points" / "names"):
        names[row["review"]][row["start"], row["end"]] = row["topic"], row["title"]
    for row in rows:
        start, text = row["start"], reviews[row["review"]][row["start"] : row["end"]]
        words = _words(text)
        named = {
            words_touching(words, first, last): name
            for _, first, last, _ in row["points"]
            if (name := names[row["review"]].get((start + first, start + last)))
        }
        if words:
            yield RealSentence(row["review"], _example(words, row["points"], row["asks"]), named)


def as_review(example: Example) -> Review:
    """The example as a gold record, to score a model on."""
    text = " ".join(example.words)
    starts = [0, *accumulate(len(word) + 1 for word in example.words)]

    def span(words: range) -> Span | None:
        return Span.of(text, starts[words.start], starts[words.stop] - 1) if words else None

    opinions = [
        Opinion(span(subject), polarity=polarity, kind=kind.rstrip("+-"), quote=span(quote))
        for kind, quote, subjects in example.points
        if (polarity := heads.POINT_KINDS.get(kind))
        for subject in subjects or [range(0)]
    ]
    return answering(Review(text, opinions), _QUESTIONS.get(example.marker))


def written_examples(path: Path, split: Splitter = split_sentences) -> list[Example]:
    """The lines of a file such as `?B {P [Noise] from the lifts}`."""
    examples = []
    for line in path.read_text("utf-8").splitlines():
        marker = _MARKERS.get(line[:3])
        text, points = "", []
        for part in _MARKUP.split(line[3:] if marker else line):
            if part.startswith("{"):
                points.append([_CODES[part[1:-1]], len(text), None, []])
            elif part == "}":
                points[-1][2] = len(text)
            elif part == "[":
                points[-1][3].append([len(text)])
            elif part == "]":
                points[-1][3][-1].append(len(text))
            else:
                text += part
        marker = heads.QUESTION_MARKER if path.stem == "questions" else marker
        if words := _words(text, split):
            examples.append(_example(words, points, marker))
    return examples


def with_points(words: list[str], points: list[Point], marker: str | None) -> Example:
    """A point also teaches the polarity of its subjects, but not where a target ends."""
    labels = [
        Label(subject, range(0), heads.POINT_KINDS[kind], judged=False, mention=False)
        for kind, _, subjects in points
        if kind in heads.POINT_KINDS
        for subject in subjects or [range(0)]
    ]
    return Example(words, labels, POINTS, tuple(points), marker)


def _example(words: list[Word], points: list[list[Any]], marker: str | None) -> Example:
    placed = [
        Point(kind, quote, tuple(filter(None, (words_touching(words, *s) for s in subjects))))
        for kind, start, end, subjects in points
        if (quote := words_touching(words, start, end))
    ]
    return with_points([word.form for word in words], placed, marker)


def _words(text: str, split: Splitter = split_sentences) -> list[Word]:
    return list(chain.from_iterable(split(text)))


def _rows(folder: Path) -> list[dict[str, Any]]:
    files = sorted(folder.glob("*.jsonl"))
    return [json.loads(line) for path in files for line in path.read_text("utf-8").splitlines()]
