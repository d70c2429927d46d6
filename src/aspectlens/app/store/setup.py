"""What a study's reviews are analysed with."""

import hashlib
from dataclasses import dataclass

from aspectlens.app.store.database import as_json
from aspectlens.app.store.edits import Edit, Edits
from aspectlens.inference.topics.definitions import Topic, as_topics


@dataclass(frozen=True)
class Setup:
    """`model` names a fine-tuned model. It is empty for the bundled one, of whichever release."""

    topics: tuple[Topic, ...] = ()
    model: str = ""

    @classmethod
    def of(cls, edits: Edits) -> "Setup":
        return cls(as_topics(edits.value("topics")), edits.value("model") or "")

    @property
    def topic_names(self) -> tuple[str, ...]:
        return tuple(topic.name for topic in self.topics)

    @property
    def key(self) -> str:
        """Stands beside each result. It is part of the format: stored results depend on it."""
        topics = [[t.name, t.parent, t.description, t.examples] for t in self.topics]
        return hashlib.sha256(as_json([self.model, topics]).encode()).hexdigest()[:12]


def topics_edit(topics: tuple[Topic, ...]) -> Edit:
    return Edit("topics", list(map(vars, topics)))
