"""What a file's labels have, and so what they can teach."""

from dataclasses import dataclass

from aspectlens.records import Kind, Opinion, Review


@dataclass(frozen=True)
class Coverage:
    """With `mentions`, targets need not be judged. A kind that no label has is not denied."""

    targets: bool
    evidence: bool
    implicit: bool
    mentions: bool
    quotes: bool = False
    kinds: frozenset[Kind] = frozenset()

    @classmethod
    def of(cls, reviews: list[Review], mentions: bool, knows_kinds: bool) -> "Coverage":
        opinions = [opinion for review in reviews for opinion in review.opinions]
        # A model that knows no kinds quotes whole clauses, and those are nothing to learn from.
        quotes = any(o.quote and (o.kind or not r.model) for r in reviews for o in r.opinions)
        return cls(
            any(opinion.target for opinion in opinions),
            any(opinion.evidence for opinion in opinions),
            any(map(_is_implicit, opinions)),
            mentions,
            quotes and knows_kinds,
            frozenset(opinion.kind for opinion in opinions if opinion.kind and knows_kinds),
        )

    def __bool__(self) -> bool:
        return self.targets or self.evidence or self.implicit or self.quotes or bool(self.kinds)


def _is_implicit(opinion: Opinion) -> bool:
    """A polarity that comes with a topic or a bare kind says nothing of the review as a whole."""
    of_the_whole = opinion.polarity and not opinion.topic and (opinion.quote or not opinion.kind)
    return not opinion.target and bool(opinion.evidence or of_the_whole)
