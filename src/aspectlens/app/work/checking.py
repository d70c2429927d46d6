"""Reviews for a person to check, the least certain first, and what she makes of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from aspectlens.app.counting.findings import Findings
from aspectlens.app.store.study import Study
from aspectlens.errors import AspectlensError
from aspectlens.records import KIND_POLARITIES, Kind, Opinion, Polarity, Review, Span
from aspectlens.text.cleanup import FILLER, clean
from aspectlens.text.sentences import split_sentences

Edges = tuple[int, int]


@dataclass(frozen=True)
class Marked:
    """An opinion as the editor holds it. Edges count code points."""

    polarity: Polarity | None = None
    kind: Kind | None = None
    topic: str | None = None
    question: str | None = None
    quote: Edges | None = None
    target: Edges | None = None
    evidence: Edges | None = None

    @classmethod
    def of(cls, opinion: Opinion) -> "Marked":
        spans = (opinion.quote, opinion.target, opinion.evidence)
        quote, target, evidence = ((span.start, span.end) if span else None for span in spans)
        said = (opinion.polarity, opinion.kind, opinion.topic, opinion.question)
        return cls(*said, quote, target, evidence)

    def as_opinion(self, text: str, topics: Sequence[str]) -> Opinion:
        """Its quote is widened to hold the target and the evidence, as every quote does."""
        spans = list(filter(None, (self.quote, self.target, self.evidence)))
        if not all(0 <= start < end <= len(text) for start, end in spans):
            raise AspectlensError("Some marked words are not in the review. Reload the page.")
        if self.kind and self.polarity not in KIND_POLARITIES[self.kind]:
            raise AspectlensError(f"An opinion of the kind {self.kind} cannot be {self.polarity}.")
        if self.topic and self.topic not in topics:
            raise AspectlensError("The topics were changed in another tab. Reload the page.")
        whole = (min(chain(*spans)), max(chain(*spans))) if spans else None
        target, evidence, quote = (
            Span.of(text, *edges) if edges else None
            for edges in (self.target, self.evidence, whole)
        )
        said = (self.topic or None, self.polarity)
        return Opinion(target, evidence, *said, kind=self.kind, quote=quote, question=self.question)


def unchecked(study: Study, findings: Findings) -> Iterator[int]:
    """The reviews' numbers. Of those with one text, only the first is asked about."""
    index, checked = findings.index, set(study.checked())
    places = index.counted[np.argsort(index.certainty[index.counted], kind="stable")]
    numbers = (int(index.numbers[place]) for place in index.first_of_each_text(places))
    return (number for number in numbers if number not in checked)


def words_of(review: Review) -> Iterator[tuple[str, str, int, int]]:
    """For each word: the spacing before it, the word without markup, and its edges."""
    shown, last = clean(review.text), 0
    for word in chain.from_iterable(split_sentences(review.text)):
        gap = shown[last : word.start].replace(FILLER, "")
        spacing = "" if not (gap and last) else "\n" if "\n" in gap else " "
        yield spacing, shown[word.start : word.end].replace(FILLER, ""), word.start, word.end
        last = word.end
