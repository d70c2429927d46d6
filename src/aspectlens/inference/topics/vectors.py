"""A topic as a vector: its name, description and examples go through the encoder once."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, islice

import numpy as np

from aspectlens.inference import heads
from aspectlens.inference.graph import Floats, Graph
from aspectlens.inference.pieces import Encoded, PieceEncoder
from aspectlens.inference.topics.competition import set_apart
from aspectlens.inference.topics.definitions import MAX_TOPICS, Topic
from aspectlens.inference.topics.settings import TopicSettings
from aspectlens.text.cleanup import spoken

_MOST_WORDS = 60


def spoken_name(topic: Topic) -> str:
    """A name's words: the same for FOOD#STYLE_OPTIONS and styleOptions with the parent Food."""
    name = f"{topic.parent}#{topic.name}" if topic.parent else topic.name
    return spoken(name).replace("#", " : ")


def topic_parts(topic: Topic) -> list[tuple[str, int, float]]:
    """Each text with its part (0 for the name, 1 the description, 2 an example) and its share."""
    described = [(topic.description, 1, 1.0)] if topic.description else []
    # Examples differ, so their sum grows only with the root of their number.
    examples = [(example, 2, len(topic.examples) ** -0.5) for example in topic.examples]
    return [(spoken_name(topic), 0, 1.0), *described, *examples]


def encode_phrase(text: str, encoder: PieceEncoder) -> Encoded:
    words = islice(chain.from_iterable(encoder.sentences(text)), _MOST_WORDS)
    ids, first_pieces = encoder.encode(word.form for word in words)
    kept = ids[: min(len(ids), heads.MAX_PIECES) - 1]
    return Encoded((*kept, ids[-1]), [piece for piece in first_pieces if piece < len(kept)])


class TopicVectors:
    def __init__(self, graph: Graph, encoder: PieceEncoder, settings: TopicSettings) -> None:
        self._graph, self._encoder, self.settings = graph, encoder, settings
        self.of: Callable[[Topic], Floats] = lru_cache(4 * MAX_TOPICS)(self._vector)
        self.competing: Callable[[tuple[Topic, ...]], Floats] = lru_cache(8)(self._competing)

    def matrix(self, topics: Sequence[Topic]) -> Floats:
        """A column for each topic."""
        return np.stack([self.of(topic) for topic in topics], axis=1)

    def _competing(self, topics: tuple[Topic, ...]) -> Floats:
        """A column for each topic, set apart from the others."""
        apart = set_apart(self.matrix(topics).astype(np.float64).T, self.settings, np)
        return np.ascontiguousarray(apart.T, np.float32)

    def _vector(self, topic: Topic) -> Floats:
        weight_of = self.settings.weight_of
        parts = [(text, weight_of(kind) * share) for text, kind, share in topic_parts(topic)]
        inputs = [encode_phrase(text, self._encoder).ids for text, _ in parts]
        outputs = self._graph.run(inputs, self._graph.axes)
        vectors = [_unit(outputs[ids].likeness.mean(0)) for ids in inputs]
        summed = np.sum([v * weight for v, (_, weight) in zip(vectors, parts, strict=True)], axis=0)
        return _unit(summed) * np.float32(self.settings.length_of(topic))


def _unit(vector: Floats) -> Floats:
    unit: Floats = vector / np.linalg.norm(vector).clip(1e-9)
    return unit
