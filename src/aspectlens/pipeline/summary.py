"""What a run found, in a few counts."""

from collections import Counter

from aspectlens.records import POLARITIES, Opinion, Review
from aspectlens.text.cleanup import plain_words

_LONGEST_TARGET = 40


class Summary:
    """Counts reviews by status, opinions by polarity, and reviews by polarity and subject.

    The subjects are the topics. With `by_target`, an opinion's target comes before its topic.
    """

    def __init__(self, by_target: bool = False) -> None:
        self._by_target = by_target
        self.statuses: Counter[str] = Counter()
        self.languages: Counter[str | None] = Counter()
        self.polarities: Counter[str | None] = Counter()
        self.subjects: dict[str, Counter[str]] = {name: Counter() for name in POLARITIES}

    def add(self, review: Review) -> None:
        self.statuses[review.status] += 1
        if review.status == "ok":
            self.languages[review.language] += 1
        self.polarities.update(opinion.polarity for opinion in review.opinions)
        # A review counts once for a subject, however often it names it.
        for polarity, name in dict.fromkeys(
            (opinion.polarity, self._subject(opinion)) for opinion in review.opinions
        ):
            if polarity and name:
                self.subjects[polarity][name] += 1

    def _subject(self, opinion: Opinion) -> str | None:
        if self._by_target and opinion.target:
            return plain_words(opinion.target.text)[:_LONGEST_TARGET]
        return opinion.topic
