"""A user's labels, checked and split into those to learn from and those to score on."""

from collections import Counter
from dataclasses import dataclass, replace
from random import Random

from aspectlens.errors import AspectlensError, Notify
from aspectlens.files.checked import mark_of
from aspectlens.files.reading.source import open_source
from aspectlens.inference.status import status_of, within
from aspectlens.inference.topics.definitions import MAX_TOPICS, Topic, name_key
from aspectlens.labels.formats import LabelledFile, read_gold
from aspectlens.labels.questions import with_questions
from aspectlens.records import Review, answers_of, words_of

_HELD_OUT_SHARE = 0.2
_FEWEST_REVIEWS = 5


@dataclass(frozen=True)
class Labels:
    """`topics` has every name that the labels use, and `digests` the hash of each file."""

    train: list[Review]
    held_out: LabelledFile
    topics: tuple[Topic, ...]
    digests: list[str]


def read_labels(
    name: str, dev_name: str | None, described: tuple[Topic, ...], seed: int, notify: Notify
) -> Labels:
    gold, digest = _read(name, notify)
    if dev_name:
        dev, dev_digest = _read(dev_name, notify)
        scored = {_text_key(review) for review in dev.reviews}
        digests = [digest, dev_digest]
    else:
        scored, digests = _drawn_texts(gold.reviews, name, seed), [digest]
        dev = replace(gold, reviews=[r for r in gold.reviews if _text_key(r) in scored])
    train = [review for review in gold.reviews if _text_key(review) not in scored]
    if not any(review.opinions for review in train):
        raise AspectlensError(f"Every labelled review of {name} is held out. Give other reviews.")
    topics = _topics([*train, *dev.reviews], described, name)
    held_out = replace(dev, reviews=_respelt(dev.reviews, topics))
    return Labels(_respelt(train, topics), held_out, tuple(topics.values()), digests)


def _read(name: str, notify: Notify) -> tuple[LabelledFile, str]:
    with open_source(name) as source:
        gold, digest = read_gold(source, notify), source.digest()
    if any(review.model and not mark_of(review) for review in gold.reviews):
        if gold.has_marks:
            raise source.error(
                "it holds a model's results, and no review is marked as checked. "
                "Correct some reviews, and put an x in their column 'checked'."
            )
        notify(f"{name} holds a model's results. All of them are taken as right.")
    usable = [
        replace(review, opinions=[o for o in review.opinions if within(review.text, o)])
        for review in gold.reviews
        if status_of(review.text) == "ok"
    ]
    if unusable := len(gold.reviews) - len(usable):
        notify(f"Reviews in {name} that are empty or too long, and left out: {unusable:,}.")
    opinions = [opinion for review in usable for opinion in review.opinions]
    if not any(words_of(o) or o.topic or o.polarity or o.kind for o in opinions):
        raise source.error("it has no targets, topics, polarities or kinds to learn. Add them.")
    if 0 < (unjudged := sum(not (o.polarity or o.kind) for o in opinions)) < len(opinions):
        notify(f"Opinions in {name} that have no polarity, and so teach none: {unjudged:,}.")
    return replace(gold, reviews=_merged(usable)), digest


def _merged(reviews: list[Review]) -> list[Review]:
    """A table without ids repeats a text for each opinion. Apart, each would deny the others.

    One line under two questions stays two reviews: "Price" may be praise or a problem.
    """
    alike: dict[object, Review] = {}
    for review, asked in zip(reviews, with_questions(reviews), strict=True):
        key = review.text, "\n" in review.text.strip() or answers_of(asked)
        alike.setdefault(key, replace(review, opinions=[])).opinions.extend(review.opinions)
    return with_questions(
        [replace(r, opinions=list(dict.fromkeys(r.opinions))) for r in alike.values()]
    )


def _drawn_texts(reviews: list[Review], name: str, seed: int) -> set[str]:
    """A like share of those with opinions and of those without. Copies stay on one side."""
    judged = {_text_key(review) for review in reviews if review.opinions}
    if len(judged) < _FEWEST_REVIEWS:
        raise AspectlensError(
            f"{name} has too few reviews with labels ({len(judged)}) to hold some out. "
            f"Label at least {_FEWEST_REVIEWS}; a hundred or more do real good."
        )
    random, drawn = Random(seed), set()
    for texts in (judged, {_text_key(review) for review in reviews} - judged):
        drawn.update(random.sample(sorted(texts), round(_HELD_OUT_SHARE * len(texts))))
    return drawn


def _text_key(review: Review) -> str:
    return name_key(review.text)


def _topics(reviews: list[Review], described: tuple[Topic, ...], name: str) -> dict[str, Topic]:
    """A topic that was retyped in another case takes its commonest spelling."""
    spellings = Counter(o.topic for review in reviews for o in review.opinions if o.topic)
    topics = {name_key(topic.name): topic for topic in described}
    for spelling, _ in spellings.most_common():
        if name_key(spelling):
            topics.setdefault(name_key(spelling), Topic(spelling))
    if len(topics) > MAX_TOPICS:
        raise AspectlensError(f"{name} has over {MAX_TOPICS} topics. Merge or drop some.")
    return topics


def _respelt(reviews: list[Review], topics: dict[str, Topic]) -> list[Review]:
    def spelling(given: str | None) -> str | None:
        topic = topics.get(name_key(given or ""))
        return topic.name if topic else None

    return [
        replace(review, opinions=[replace(o, topic=spelling(o.topic)) for o in review.opinions])
        for review in reviews
    ]
