"""The short summary after a run."""

from collections import Counter
from itertools import zip_longest

from rich.table import Table

from aspectlens.cli import terminal
from aspectlens.records import MAX_REVIEW_CHARACTERS, POLARITIES, Opinion, Review
from aspectlens.text.cleanup import plain_words

_TOP_TARGETS = 8
_LONGEST_TARGET = 40
_PRONOUNS = frozenset(["it", "this", "that", "they", "them", "these", "those", "one", "he", "she"])
_SKIP_REASONS = {
    "empty": "empty",
    "too_long": f"too long (over {MAX_REVIEW_CHARACTERS:,} characters)",
    "other_language": "in another language than the model's (the bundled one reads English only)",
}


class Summary:
    """It lists the leading targets, or with `by_topic` the leading topics."""

    def __init__(self, by_topic: bool = False) -> None:
        self._name = _topic_name if by_topic else _target_name
        self._statuses: Counter[str] = Counter()
        self._polarities: Counter[str | None] = Counter()
        self._targets: dict[str, Counter[str]] = {name: Counter() for name in POLARITIES}

    def add(self, review: Review) -> None:
        self._statuses[review.status] += 1
        self._polarities.update(opinion.polarity for opinion in review.opinions)
        # A review counts once for a target, however often it names it.
        for polarity, name in dict.fromkeys(
            (opinion.polarity, self._name(opinion)) for opinion in review.opinions
        ):
            if polarity and name is not None:
                self._targets[polarity][name] += 1

    def print(self) -> None:
        split = ", ".join(f"{self._polarities[name]:,} {name}" for name in POLARITIES)
        terminal.notify(
            f"Read {terminal.counted(self._statuses.total(), 'review')}, with "
            f"{terminal.counted(self._polarities.total(), 'opinion')}: {split}."
        )
        for status, reason in _SKIP_REASONS.items():
            if self._statuses[status]:
                terminal.notify(f"Skipped {self._statuses[status]:,}: {reason}.")
        if self._targets["positive"] or self._targets["negative"]:
            terminal.messages.print("", self._top_targets(), "", sep="\n")

    def _top_targets(self) -> Table:
        table = Table(box=None, pad_edge=False)
        for title, polarity in (("Most praised", "positive"), ("   Most criticised", "negative")):
            table.add_column(title, style=terminal.POLARITY_STYLES[polarity])
            table.add_column("reviews", justify="right")
        praised, criticised = (
            [(name, f"{count:,}") for name, count in self._targets[side].most_common(_TOP_TARGETS)]
            for side in ("positive", "negative")
        )
        for left, right in zip_longest(praised, criticised, fillvalue=("", "")):
            table.add_row(*map(terminal.inert, (*left, "   " + right[0], right[1])))
        return table


def _topic_name(opinion: Opinion) -> str | None:
    return opinion.topic or None


def _target_name(opinion: Opinion) -> str | None:
    if not opinion.target:
        return _topic_name(opinion)
    name = plain_words(opinion.target.text)[:_LONGEST_TARGET]
    return None if name in _PRONOUNS else name
