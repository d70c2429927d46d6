"""The model-labelled topic schemes: for each domain its topics, and sentences labelled by them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from aspectlens.labels.formats.tuples import parse_line
from aspectlens.records import Review

_LEFT_OUT_EVERY = 12


class SchemeTopic(NamedTuple):
    parent: str
    other_names: list[str]
    description: str


@dataclass
class Scheme:
    topics: dict[str, SchemeTopic] = field(default_factory=dict)
    reviews: list[Review] = field(default_factory=list)


def read_schemes(labels: Path) -> tuple[list[Scheme], list[Scheme]]:
    """The schemes to train on, and those that are left out to tune by."""
    schemes: list[Scheme] = []
    for path in sorted(labels.glob("schemes/*.txt")):
        for line in filter(str.strip, path.read_text("utf-8").splitlines()):
            if line.startswith("## "):
                schemes.append(Scheme())
            elif line.startswith("@ "):
                name, parent, others, description = map(str.strip, line[2:].split("|"))
                other_names = [other.strip() for other in others.split(";")]
                schemes[-1].topics[name] = SchemeTopic(parent, other_names, description)
            else:
                schemes[-1].reviews.append(parse_line(line))
    left_out = schemes[_LEFT_OUT_EVERY // 2 - 1 :: _LEFT_OUT_EVERY]
    return [scheme for scheme in schemes if scheme not in left_out], left_out
