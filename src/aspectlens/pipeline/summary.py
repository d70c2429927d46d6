"""What a run found, in a few counts."""

from collections import Counter

from aspectlens.records import POLARITIES, Opinion, Review
from aspectlens.text.cleanup import plain_words

_LONGEST_TARGET = 40
_PRONOUNS = frozenset(["it", "this", "that", "they", "them", "these", "those", "one", "he", "she"])


class Summary:
    """Counts reviews by status, opinions by polarity, and reviews by polarity and subject.

    The subjects are the targets, or with `by_topic` the topics.
    """

    def __init__(self, by_topic: bool = False) -> None:
        self._subject = _topic_name if by_topic else _target_name
        self.statuses: Counter[str] = Counter()
        self.polarities: Counter[str | None] = Counter()
        self.subjects: dict[str, Counter[str]] = {name: Counter() for name in POLARITIES}

    def add(self, review: Review) -> None:
        self.statuses[review.status] += 1
        self.polarities.update(opinion.polarity for opinion in review.opinions)
        # A review counts once for a subject, however often it names it.
        for polarity, name in dict.fromkeys(
            (opinion.polarity, self._subject(opinion)) for opinion in review.opinions
        ):
            if polarity and name is not None:
                self.subjects[polarity][name] += 1


def _topic_name(opinion: Opinion) -> str | None:
    return opinion.topic or None


def _target_name(opinion: Opinion) -> str | None:
    if not opinion.target:
        return _topic_name(opinion)
    name = plain_words(opinion.target.text)[:_LONGEST_TARGET]
    return None if name in _PRONOUNS else name
