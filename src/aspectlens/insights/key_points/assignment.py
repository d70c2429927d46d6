"""Which quote stands in which key point. It holds no figures, so it outlasts any filter."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from aspectlens.inference.graph import Floats
from aspectlens.insights.corpus import NONE, Integers

PointKind = Literal["problem", "request", "praise"]
POINT_KINDS: tuple[PointKind, ...] = ("problem", "request", "praise")

# In place of a point's number: in no point; a verdict or neutral; in a point that was dropped.
OTHER, GENERAL, DROPPED = -1, -2, -3


@dataclass(frozen=True)
class Point:
    """A key point as people know it. Its `quotes` define it: what is like them belongs to it."""

    title: str
    kind: PointKind
    quotes: tuple[str, ...] = ()
    topic: str = ""
    is_kept: bool = False  # by a points file, which has it shown however few make it


@dataclass(frozen=True)
class Assignment:
    """The points, and three values for each of the corpus's opinions.

    `point_of` has its point, and `typicality` how like that point it is. For an opinion that is
    `OTHER`, `nearest` has a point that is on the same subject, if there is one.
    """

    points: list[Point]
    point_of: Integers
    typicality: Floats
    nearest: Integers
    product_names: tuple[str, ...] = ()
    points_file: str | None = None

    @classmethod
    def of_nothing(cls, opinions: int) -> "Assignment":
        nowhere = np.full(opinions, GENERAL)
        return cls([], nowhere, np.zeros(opinions, np.float32), np.full(opinions, NONE))
