"""What the topic network learns from in one step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from aspectlens.inference.topics.definitions import Topic
from aspectlens.records import Polarity, Review
from aspectlens.text.sentences import Splitter, split_sentences
from aspectlens.training.examples import labelled_sentences


class TopicLabel(NamedTuple):
    """An opinion by word positions. An empty range stands for no span."""

    topic: str
    polarity: Polarity | None
    target: range
    evidence: range


class Sentence(NamedTuple):
    """Words with their labels. The one at `code` is a stand-in, as "DRIVER1", with no meaning."""

    words: tuple[str, ...]
    labels: tuple[TopicLabel, ...] = ()
    code: int | None = None


@dataclass(frozen=True)
class TopicBatch:
    """Sentences with `topics`, by the labels' names. A sentence lacks those it has no label for.

    The `strangers` are from elsewhere: a sentence is taken to lack only those that are unlike its
    own topics. In a batch that is not `complete`, that goes for its `topics` too.
    """

    sentences: Sequence[Sentence]
    topics: dict[str, Topic]
    strangers: Sequence[Topic] = ()
    unlabelled: Sequence[Sentence] = ()
    complete: bool = True
    many_neutrals: bool = False


def topic_sentences(review: Review, split: Splitter = split_sentences) -> Iterator[Sentence]:
    for words, placed in labelled_sentences(review, split):
        labels = (TopicLabel(o.topic, o.polarity, *spans) for o, *spans in placed if o.topic)
        yield Sentence(tuple(words), tuple(dict.fromkeys(labels)))
