"""Makes tidy training sentences look like what people type."""

from random import Random

from aspectlens.training.examples import Example

_RUN_ON_JOINS: list[list[str]] = [[], [], [","], [","], ["and"], ["-"], ["..."], [";"]]
_CONTRASTS: list[list[str]] = [["but"], [",", "but"], [",", "though"], [",", "however"]]
_FACES = {"positive": "👍", "negative": "😞"}
_ORNAMENTS = ["*", "-", "•", "✅", "⭐", "|", '"', "#"]
_MAX_JOINED_WORDS = 40


def augment(example: Example, others: list[Example], random: Random) -> Example:
    """A variant of the example. `others` are from the same set, to run on from it."""
    if random.random() < 0.15:
        example = _run_on(example, random.choice(others), random)
    if random.random() < 0.3:
        example = _without_last_mark(example)
    if random.random() < 0.05:
        example = _without_marks(example)
    if random.random() < 0.03:
        example = _decorated(example, random)
    if random.random() < 0.2:
        words = [
            _mistyped(word, random) if random.random() < 0.1 else word for word in example.words
        ]
        example = example._replace(words=words)
    return example


def with_another_target(example: Example, others: list[Example], random: Random) -> Example:
    """The same frame around a target of another example, so that the frame decides polarity."""
    other = random.choice(others)
    spans = {span for label in example.labels for span in (label.target, label.evidence)}
    places = [
        label.target
        for label in example.labels
        if label.target and sum(bool(set(span) & set(label.target)) for span in spans) == 1
    ]
    if not (places and other.labels):
        return example
    place, mine = random.choice(places), example.labels
    donor = random.choice(other.labels)
    # The product itself is judged but is no mention, so only like may stand for like.
    is_mention = any(label.mention for label in mine if label.target == place)
    if not donor.target or is_mention != any(
        label.mention for label in other.labels if label.target == donor.target
    ):
        return example
    words = list(example.words)
    words[place.start : place.stop] = other.words[donor.target.start : donor.target.stop]
    growth = len(words) - len(example.words)

    def moved(span: range) -> range:
        start, stop = (edge + growth * (edge >= place.stop) for edge in (span.start, span.stop))
        return range(start, stop)

    return example.rewritten(words, moved)


def joined(first: Example, join: list[str], second: Example) -> Example:
    """One example of the two, which has the second's marker."""
    second = _prefixed(second, first.words + join)
    return second._replace(labels=first.labels + second.labels, points=first.points + second.points)


def _run_on(first: Example, second: Example, random: Random) -> Example:
    too_long = len(first.words) + len(second.words) > _MAX_JOINED_WORDS
    if too_long or first.marker != second.marker or first.kinds:
        return first
    opposed = _polarities(first) | _polarities(second) >= {"positive", "negative"}
    join = random.choice(_RUN_ON_JOINS + _CONTRASTS * 2 if opposed else _RUN_ON_JOINS)
    return joined(_without_last_mark(first), join, second)


def _decorated(example: Example, random: Random) -> Example:
    polarities = _polarities(example)
    if len(polarities) == 1 and (face := _FACES.get(polarities.pop())) and random.random() < 0.6:
        return example._replace(words=example.words + [face] * random.randint(1, 3))
    return _prefixed(example, [random.choice(_ORNAMENTS)])


def _polarities(example: Example) -> set[str]:
    return {label.polarity for label in example.labels}


def _prefixed(example: Example, words: list[str]) -> Example:
    shift = len(words)
    return example.rewritten(
        words + example.words, lambda s: range(s.start + shift, s.stop + shift)
    )


def _without_last_mark(example: Example) -> Example:
    last = len(example.words) - 1
    return _without(example, {last}) if example.words[last][0] in ".!" else example


def _without_marks(example: Example) -> Example:
    return _without(example, {i for i, word in enumerate(example.words) if word[0] in ".,!;:"})


def _without(example: Example, positions: set[int]) -> Example:
    needed = {i for label in example.labels for i in (*label.target, *label.evidence)}
    needed.update(edge for span in example.spans() if span for edge in (span[0], span[-1]))
    kept = [i for i in range(len(example.words)) if i in needed or i not in positions]
    if not kept:
        return example
    places = {old: new for new, old in enumerate(kept)}
    words = [example.words[i] for i in kept]
    return example.rewritten(words, lambda span: range(places[span[0]], places[span[-1]] + 1))


def _mistyped(word: str, random: Random) -> str:
    if "'" in word[1:]:
        return word.replace("'", "")
    if len(word) < 5 or not word.isalpha():
        return word
    at = random.randrange(1, len(word) - 1)
    dropped = word[:at] + word[at + 1 :]
    doubled = word[: at + 1] + word[at:]
    swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return random.choice([dropped, doubled, swapped])
