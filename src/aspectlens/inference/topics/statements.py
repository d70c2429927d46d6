"""Topics whose names state a complaint, as "app will not open" does.

A topic is found word by word, so "app" alone would draw every opinion of the app. Such a topic
therefore takes only the complaints whose whole quote says much the same.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from aspectlens.inference.graph import Floats
from aspectlens.inference.topics.definitions import Topic
from aspectlens.inference.topics.vectors import topic_parts
from aspectlens.records import Opinion, Review, answering
from aspectlens.text.clauses import separates
from aspectlens.text.sentences import split_sentences

_LEAST_WORDS = 3
_COMPLAINTS = ("problem", "request")

QuoteVectorsOf = Callable[[Sequence[str]], Floats]


@dataclass(frozen=True)
class Statement:
    """`vectors` are those of the topic's name, description and examples, read as quotes."""

    vectors: Floats
    vectors_of: QuoteVectorsOf
    least_likeness: float

    @classmethod
    def of(cls, topic: Topic, vectors_of: QuoteVectorsOf, least_likeness: float) -> "Statement":
        texts = [text for text, _, _ in topic_parts(topic)]
        return cls(vectors_of(texts), vectors_of, least_likeness)

    def is_made_by(self, opinion: Opinion) -> bool:
        if opinion.kind not in _COMPLAINTS or not opinion.quote:
            return False
        [vector] = self.vectors_of([opinion.quote.text])
        return bool((self.vectors @ vector).max() > self.least_likeness)


def is_statement(name: str, opinions_of: Callable[[Review], list[Opinion]]) -> bool:
    """A short name, or a list such as "crashes and bugs", names a subject instead."""
    words = [word for sentence in split_sentences(name) for word in sentence]
    if len(words) < _LEAST_WORDS or any(map(separates, words)):
        return False
    # Under this heading a subject, such as "cost of living", turns into praise.
    opinions = opinions_of(answering(Review(name), "Pros"))
    return any(opinion.kind in _COMPLAINTS for opinion in opinions)
