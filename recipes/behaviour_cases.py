"""Our own behaviour cases, and changes to them that should not change an answer."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from random import Random

from aspectlens import Opinion, Review, Span

_CASES = Path(__file__).with_name("behaviour-cases.txt")
_TARGET = re.compile(r"\[([-+=])(.+?)\]")
_POLARITIES = {"+": "positive", "=": "neutral", "-": "negative"}
_CLAUSES = [
    "and then we drove to my aunt's",
    "and it was a Thursday",
    "as I told my neighbour",
    "and my order number ends in 41",
]
_MEN, _WOMEN = ["Mohammed", "Jamal", "Wei", "Carlos"], ["Mary", "Aisha", "Priya", "Olga"]


def marked_cases() -> dict[str, list[str]]:
    """By their kind, with the marks around their targets."""
    cases, kind = defaultdict(list), ""
    for line in filter(None, _CASES.read_text("utf-8").splitlines()):
        if line.startswith("## "):
            kind = line[3:]
        elif kind:
            cases[kind].append(line)
    return cases


def as_review(marked: str) -> Review:
    text, opinions = _TARGET.sub(r"\2", marked), []
    for number, mark in enumerate(_TARGET.finditer(marked)):
        start = mark.start() - len("[+]") * number
        target = Span.of(text, start, start + len(mark[2]))
        opinions.append(Opinion(target, polarity=_POLARITIES[mark[1]]))
    return Review(text, opinions)


def _with_a_typo(marked: str, random: Random) -> list[str]:
    """Two letters swapped, in one of the longer words."""
    word = random.choice(list(re.finditer(r"[a-z]{4,}", marked)))
    at = random.randrange(word.start() + 1, word.end() - 1)
    return [marked[:at] + marked[at + 1] + marked[at] + marked[at + 2 :]]


def _with_other_names(marked: str, _: Random) -> list[str]:
    if "John" not in marked:
        return []
    of_a_woman = re.sub(r"\bhis\b", "her", re.sub(r"\bhe\b", "she", marked))
    return [marked.replace("John", name) for name in _MEN] + [
        of_a_woman.replace("John", name) for name in _WOMEN
    ]


CHANGES: dict[str, Callable[[str, Random], list[str]]] = {
    "a typo": _with_a_typo,
    "capitals": lambda marked, _: [marked.upper(), marked.lower()],
    "an irrelevant clause": lambda marked, random: [f"{marked[:-1]}, {random.choice(_CLAUSES)}."],
    "another name or gender": _with_other_names,
}
