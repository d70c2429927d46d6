"""Topics in a corrected table that look like slips of the keyboard."""

from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches

_LIKENESS = 0.8
_MOST_TOPICS = 1_000


class TypedTopics:
    """Counts a table's topics, to find those that stand once and are close to a known one."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, tuple[str, str]] = {}
        self._asked: dict[str, str] = {}

    def add(self, topic: str, place: str, asked: tuple[str, ...]) -> None:
        self._asked.update((_key(name), name) for name in asked)
        if key := _key(topic):
            self._counts[key] += 1
            self._first.setdefault(key, (topic, place))

    def slips(self) -> Iterator[tuple[str, str, str]]:
        """Each doubtful topic with its place, and the topic that was probably meant."""
        known = {key: self._first[key][0] for key, count in self._counts.items() if count > 1}
        known |= self._asked
        for key in self._counts if len(self._counts) <= _MOST_TOPICS else ():
            if key not in known and (close := get_close_matches(key, known, 1, _LIKENESS)):
                yield *self._first[key], known[close[0]]


def _key(topic: str) -> str:
    return " ".join(topic.casefold().split())
