"""The heads of the graphs. A model's manifest says which columns each one has."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from aspectlens.records import POLARITIES, Polarity

Scores = TypeVar("Scores", bound=Any)

# Taggers, whose columns are outside, begin and inside.
JUDGED, MENTION, EVIDENCE = "judged", "mention", "evidence"
OUTSIDE, BEGIN, INSIDE = range(3)
# A target's polarity is the mean of its words' scores; evidence adds its own mean.
TARGET_POLARITY, EVIDENCE_POLARITY = "target_polarity", "evidence_polarity"
# Read on the opening piece only: whether the sentence judges something that it does not name.
IMPLICIT = "implicit"

# A point is one thing that a review says. Two taggers mark its quote, and what it is about.
QUOTE, SUBJECT = "quote", "subject"
# Each word of a quote votes for one of `KINDS`. A heading is tagged as a quote is.
KIND = "kind"
POINT_KINDS: dict[str, Polarity] = {
    "problem": "negative",
    "request": "negative",
    "praise": "positive",
    "verdict+": "positive",
    "verdict-": "negative",
}
# What a question or heading asks for. The first three mark the sentences that answer it.
ASKS = ("good", "bad", "wishes", "anything")
KINDS = (*POINT_KINDS, *(f"heading:{asks}" for asks in ASKS))
# The marker of a question itself, all of which is read as a heading.
QUESTION_MARKER = "question"

# The topic graph's heads. Salience is added to a piece's likeness to every topic.
SALIENCE = "salience"
TOPIC_POLARITY, TOPIC_TARGET_POLARITY = "topic_polarity", "topic_target_polarity"
# The topic graph reads these outputs of the main one: an early layer's states, and the last's.
TOPIC_INPUTS = ["early_states", "states"]

# The opening piece stands for the sentence as a whole, and for the target of an implicit opinion.
WHOLE_SENTENCE = 0

# The most pieces of a sentence that the encoder sees at once.
MAX_PIECES = 128


@dataclass(frozen=True)
class Layout:
    """The width of each head of one output, in the order of its columns.

    `labels` is the order of the columns within each polarity head.
    """

    widths: dict[str, int]
    labels: tuple[str, ...] = POLARITIES

    def __post_init__(self) -> None:
        if sorted(self.labels) != sorted(POLARITIES):
            raise ValueError(f"its labels must be {', '.join(POLARITIES)}, in any order")

    def __contains__(self, head: str) -> bool:
        return head in self.widths

    def __iter__(self) -> Iterator[str]:
        return iter(self.widths)

    @property
    def width(self) -> int:
        return sum(self.widths.values())

    @cached_property
    def columns(self) -> dict[str, slice | list[int]]:
        """Each head's columns, with polarities in the records' order."""
        columns: dict[str, slice | list[int]] = {}
        start = 0
        for head, width in self.widths.items():
            columns[head] = slice(start, start + width)
            if head.endswith("polarity") and self.labels != POLARITIES:
                columns[head] = [start + self.labels.index(label) for label in POLARITIES]
            start += width
        return columns

    def split(self, scores: Scores) -> dict[str, Scores]:
        """An array's or a tensor's last axis, by head."""
        return {head: scores[..., columns] for head, columns in self.columns.items()}


# A manifest that lists no heads has these.
OPINION_HEADS = Layout(
    {JUDGED: 3, MENTION: 3, EVIDENCE: 3, TARGET_POLARITY: 3, EVIDENCE_POLARITY: 3, IMPLICIT: 1}
)
TOPIC_HEADS = Layout({SALIENCE: 1, TOPIC_POLARITY: 3, TOPIC_TARGET_POLARITY: 3})

ALL_HEADS = Layout(OPINION_HEADS.widths | {QUOTE: 3, SUBJECT: 3, KIND: len(KINDS)})
