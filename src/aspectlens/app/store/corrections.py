"""A person's opinions for a review. They stand in place of the model's, whatever it finds later."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from aspectlens.app.store.edits import Edit
from aspectlens.files.checked import as_checked
from aspectlens.records import Opinion, Review, Span


def opinions_as_json(opinions: list[Opinion]) -> list[dict[str, Any]]:
    """As in a record, without the fields that are null."""
    written = Review("", opinions).to_dict()["opinions"]
    return [{name: value for name, value in one.items() if value is not None} for one in written]


def opinions_from_json(written: list[dict[str, Any]]) -> list[Opinion]:
    return [Opinion(**{name: _value(value) for name, value in one.items()}) for one in written]


def _value(written: Any) -> Any:
    return Span(**written) if type(written) is dict else written


def correction_edit(review: int, opinions: list[Opinion], topics: Sequence[str]) -> Edit:
    """`topics` are those that the person could choose from."""
    return Edit(
        "correction", {"opinions": opinions_as_json(opinions), "topics": topics}, str(review)
    )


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

    opinions = map(with_topic, opinions_from_json(correction["opinions"]))
    return as_checked(replace(found, opinions=list(dict.fromkeys(opinions))))


def _meet(one: Opinion, other: Opinion) -> bool:
    first, second = (o.quote or o.target or o.evidence for o in (one, other))
    return bool(first and second and first.start < second.end and second.start < first.end)
