"""What an analysis is asked for."""

from dataclasses import dataclass
from numbers import Real

from aspectlens.errors import AspectlensError
from aspectlens.inference.topics.definitions import Topic
from aspectlens.text.language import language_code


@dataclass(frozen=True)
class Request:
    """With no `topic_threshold`, the model's own applies. A `language` overrules detection."""

    topics: tuple[Topic, ...] = ()
    topic_threshold: float | None = None
    mentions: bool = False
    language: str | None = None

    def __post_init__(self) -> None:
        if self.language is not None:
            object.__setattr__(self, "language", language_code(self.language))
        threshold: object = self.topic_threshold
        if threshold is not None and not (
            isinstance(threshold, Real) and 0 <= float(threshold) <= 1
        ):
            raise AspectlensError(f"The topic threshold is {threshold!r}. Give one from 0 to 1.")

    def threshold_or(self, default: float) -> float:
        return default if self.topic_threshold is None else float(self.topic_threshold)


NO_OPTIONS = Request()
