"""How far a target is from its opinion words, by a second set that labels the same sentences."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

import regex

from aspectlens.papers.runtime.queries import Subject
from aspectlens.records import Opinion, Review

NEAR, MIDDLE, FAR = "0 or 1 words between", "2 to 4 words between", "5 or more words between"
SPECIAL, OTHER = "target first, over 2 words between", "other targets"

_NOT_LETTERS = regex.compile(r"[^\p{L}\p{N}]+")
_WORD = regex.compile(r"(?<!\S)\S*[\p{L}\p{N}]\S*")

# The words between a target and its nearest opinion words, and whether the target comes first.
Gap = tuple[int, bool]


def _by_distance(gap: Gap) -> str:
    return NEAR if gap[0] <= 1 else MIDDLE if gap[0] <= 4 else FAR


def _by_order(gap: Gap) -> str:
    return SPECIAL if gap[0] > 2 and gap[1] else OTHER


GROUPS: dict[Subject, tuple[str, ...]] = {"target": (NEAR, MIDDLE, FAR), "topic": (SPECIAL, OTHER)}
_GROUP_OF: dict[Subject, Callable[[Gap], str]] = {"target": _by_distance, "topic": _by_order}


def groups_of(
    reviews: Sequence[Review], spans: Sequence[Review], subject: Subject
) -> list[str | None]:
    """The group of each opinion in turn; None where `spans` has no opinion words for it."""
    gaps: defaultdict[Hashable, list[Gap]] = defaultdict(list)
    for review in spans:
        for opinion in review.opinions:
            if (target := opinion.target) and (evidence := opinion.evidence):
                between = review.text[
                    min(target.end, evidence.end) : max(target.start, evidence.start)
                ]
                gap = (len(_WORD.findall(between)), target.start < evidence.start)
                gaps[_place(review.text, opinion)].append(gap)
    found = (gaps.get(_place(r.text, opinion)) for r in reviews for opinion in r.opinions)
    return [_GROUP_OF[subject](min(options)) if options else None for options in found]


def _place(text: str, opinion: Opinion) -> Hashable:
    """A key for a target's place, by letters and digits: the sets differ in case and spacing."""
    if not opinion.target:
        return None
    start, end = opinion.target.start, opinion.target.end
    parts = (text[:start], text[start:end], text[end:])
    topic = _NOT_LETTERS.sub("", (opinion.topic or "").lower())
    return (*(_NOT_LETTERS.sub("", part.lower()) for part in parts), topic)
