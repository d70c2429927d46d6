"""The model-labelled groups of quotes that say the same thing."""

from pathlib import Path
from typing import NamedTuple

_KINDS = {"P": "problem", "R": "request", "G": "praise"}


class Group(NamedTuple):
    kind: str
    title: str
    topic: str
    quotes: list[str]


def read_paraphrases(labels: Path) -> list[list[Group]]:
    """The groups of each domain. Within one, no two groups say the same."""
    domains: list[list[Group]] = []
    for path in sorted(labels.glob("paraphrases/*.txt")):
        for line in filter(str.strip, path.read_text("utf-8").splitlines()):
            if line.startswith("## "):
                domains.append([])
            else:
                code, title, topic, quotes = map(str.strip, line.split("|"))
                domains[-1].append(Group(_KINDS[code], title, topic, quotes.split("; ")))
    return domains
