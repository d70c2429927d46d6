"""From a tagger's scores to spans of whole words."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aspectlens.inference import heads
from aspectlens.inference.graph import Floats
from aspectlens.text.sentences import Word

_LOOSE_ENDS = frozenset(",.;:-–—/&|*\"'，、；：。،؛।")
_LONGEST_GAP, _GAP_THRESHOLD = 2, 0.2
_CONJUNCTIONS = frozenset({"and", "or", "but"})
_DANGLING = frozenset({"a", "an", "the", "and", "or"})
_EMPTY_ALONE = """
    to of for in on at with as it that this is are was were be been have has had do does did
"""
_FUNCTION_WORDS = _DANGLING.union(_EMPTY_ALONE.split())


class Tagged(NamedTuple):
    """Words from `start` up to `stop`, with the mean probability that each is in a span."""

    start: int
    stop: int
    probability: float


def softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Floats = weights / weights.sum(-1, keepdims=True)
    return shares


def sigmoid(score: float | np.floating) -> float:
    return float(0.5 + 0.5 * np.tanh(float(score) / 2))


def tagged_spans(scores: Floats, words: list[Word], threshold: float) -> list[Tagged]:
    """`scores` has a row for each word, and a column for outside, begin and inside."""
    shares = softmax(scores)
    within = (1 - shares[:, heads.OUTSIDE]).tolist()
    begins = (shares[:, heads.BEGIN] > shares[:, heads.INSIDE]).tolist()
    runs: list[list[int]] = []
    for position, probability in enumerate(within):
        if probability <= threshold:
            continue
        if runs and runs[-1][-1] == position - 1 and not begins[position]:
            runs[-1].append(position)
        else:
            runs.append([position])
    spans: list[Tagged] = []
    for run in runs:
        if kept := [position for position in run if not _is_loose_end(words[position])]:
            start, stop = _whole_compounds(words, kept[0], kept[-1] + 1)
            if spans and start < spans[-1].stop:
                start = spans.pop().start
            spans.append(Tagged(start, stop, sum(within[i] for i in kept) / len(kept)))
    return spans


def evidence_spans(scores: Floats, words: list[Word], threshold: float) -> list[Tagged]:
    """Evidence runs over small words of which the tagger is unsure: "a pain to get off"."""
    shares = softmax(scores)
    joined: list[Tagged] = []
    for span in tagged_spans(scores, words, threshold):
        if joined and _runs_on(range(joined[-1].stop, span.start), shares, words):
            joined[-1] = joined[-1]._replace(stop=span.stop)
        else:
            joined.append(span)
    return list(filter(None, (_without_dangling_words(span, words) for span in joined)))


def _runs_on(gap: range, shares: Floats, words: list[Word]) -> bool:
    return (
        0 < len(gap) <= _LONGEST_GAP
        and bool(shares[gap.stop, heads.INSIDE] > shares[gap.stop, heads.BEGIN])
        and all(1 - shares[i, heads.OUTSIDE] > _GAP_THRESHOLD for i in gap)
        and all(words[i].form[0].isalnum() for i in gap)
        and _CONJUNCTIONS.isdisjoint(words[i].form.lower() for i in gap)
    )


def _without_dangling_words(span: Tagged, words: list[Word]) -> Tagged | None:
    forms = [word.form.lower() for word in words[span.start : span.stop]]
    if _FUNCTION_WORDS.issuperset(forms):
        return None
    while forms[-1] in _DANGLING:
        forms.pop()
    return span._replace(stop=span.start + len(forms))


def without_loose_ends(words: list[Word], run: range) -> range:
    kept = [position for position in run if not _is_loose_end(words[position])]
    return range(*_whole_compounds(words, kept[0], kept[-1] + 1)) if kept else range(0)


def _is_loose_end(word: Word) -> bool:
    return word.form[0] in _LOOSE_ENDS


def _whole_compounds(words: list[Word], start: int, stop: int) -> tuple[int, int]:
    """Widen a span that ends inside a word such as "check-in"."""
    while start >= 2 and _is_compound(words[start - 2 : start + 1]):
        start -= 2
    while stop + 2 <= len(words) and _is_compound(words[stop - 1 : stop + 2]):
        stop += 2
    return start, stop


def _is_compound(parts: list[Word]) -> bool:
    left, hyphen, right = (part.form for part in parts)
    unspaced = all(first.end == second.start for first, second in pairwise(parts))
    return hyphen == "-" and unspaced and left[-1].isalnum() and right[0].isalnum()
