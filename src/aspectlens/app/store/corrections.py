"""A person's opinions for a review. They stand in place of the model's, whatever it finds later."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from aspectlens.app.store.edits import Edit
from aspectlens.app.store.written import opinion_fields, read_opinions
from aspectlens.files.checked import as_checked
from aspectlens.records import Opinion, Review


def correction_edit(review: int, opinions: list[Opinion], topics: Sequence[str]) -> Edit:
    """`topics` are those that the person could choose from."""
    return Edit("correction", {"opinions": opinion_fields(opinions), "topics": topics}, str(review))


def corrected(found: Review, correction: dict[str, Any], topics: Collection[str]) -> Review:
    """The review as it was corrected.

    Topics may have been added or renamed since. The person said nothing of those, so an opinion
    that is left without one takes the new topic that the model finds in the same words.
    """
    news = [o for o in found.opinions if o.topic and o.topic not in correction["topics"]]

    def with_topic(opinion: Opinion) -> Opinion:
        if opinion.topic in topics:
            return opinion
        return replace(opinion, topic=next((o.topic for o in news if _meet(o, opinion)), None))

    opinions = map(with_topic, read_opinions(correction["opinions"]))
    return as_checked(replace(found, opinions=list(dict.fromkeys(opinions))))


def _meet(one: Opinion, other: Opinion) -> bool:
    first, second = (o.quote or o.target or o.evidence for o in (one, other))
    return bool(first and second and first.start < second.end and second.start < first.end)
