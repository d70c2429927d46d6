"""Which labels count in each family of gold files, and the scores that follow."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from aspectlens.labels.formats import LabelledFile
from aspectlens.labels.scoring import metrics
from aspectlens.records import KIND_POLARITIES, POLARITIES, Opinion, Review, Span

# Raise it with any change that could move a score: it is part of each signature.
RULES_VERSION = 1

POINT_SCORES = (*(f"{kind}_f1" for kind in KIND_POLARITIES), "quote_f1")

Unit = Callable[[Opinion], Hashable | None]


@dataclass(frozen=True)
class Score:
    """`value` is in percent. `count` is the number of gold items behind it."""

    name: str
    value: float
    count: int
    precision: float | None = None
    recall: float | None = None

    def is_worse_than(self, other: "Score") -> bool:
        """As they are printed, to one decimal."""
        rise = round(self.value, 1) - round(other.value, 1)
        return rise > 0 if self.name.endswith("_error") else rise < 0


def polarity_questions(gold: LabelledFile) -> list[Review]:
    """The gold reviews, with only the opinions whose polarity is scored, and no evidence.

    A quote stays only where there is no target to tell which words are meant.
    """
    has_targets = any(opinion.target for review in gold.reviews for opinion in review.opinions)
    needs_target = has_targets and gold.family not in ("semeval16", "records")
    questions = []
    for review in gold.reviews:
        opinions = [
            replace(
                opinion, evidence=None, kind=None, quote=None if opinion.target else opinion.quote
            )
            for opinion in review.opinions
            if opinion.polarity in _classes(gold) and (opinion.target or not needs_target)
        ]
        if gold.family in ("tuples", "dmaste", "memd"):  # a target is listed once per evidence
            opinions = list(dict.fromkeys(opinions))
        questions.append(replace(review, opinions=opinions))
    return questions


def polarity_scores(gold: LabelledFile, answers: Sequence[Review]) -> list[Score]:
    """A gold opinion with no answer counts as wrong."""
    questions = polarity_questions(gold)
    by_review = [list(_answered(*pair)) for pair in zip(questions, answers, strict=True)]
    pairs = [pair for review_pairs in by_review for pair in review_pairs]
    if not pairs:
        return []
    labels = [(question.polarity, answer.polarity) for question, answer in pairs]
    right = [wanted == given for wanted, given in labels]
    scores = [
        Score("polarity_accuracy", metrics.percent(sum(right), len(right)), len(right)),
        Score("polarity_macro_f1", metrics.macro_f1(labels), len(right)),
    ]
    confident = [
        (answer.polarity_confidence, is_right)
        for (_, answer), is_right in zip(pairs, right, strict=True)
        if answer.polarity_confidence is not None
    ]
    if confident:
        scores += [Score("calibration_error", metrics.calibration_error(confident), len(confident))]
    if gold.family == "arts":
        groups: defaultdict[str | None, bool] = defaultdict(lambda: True)
        for review, review_pairs in zip(questions, by_review, strict=True):
            groups[review.id] &= all(q.polarity == a.polarity for q, a in review_pairs)
        robustness = metrics.percent(sum(groups.values()), len(groups))
        scores.append(Score("robustness", robustness, len(groups)))
    return scores


def unanswered(gold: LabelledFile, answers: Sequence[Review]) -> int:
    reviews = zip(polarity_questions(gold), answers, strict=True)
    return sum(answer.polarity is None for pair in reviews for _, answer in _answered(*pair))


def extraction_scores(gold: LabelledFile, found: Sequence[Review]) -> list[Score]:
    """The scores for which the gold file has labels."""
    if gold.family == "arts":  # it labels one target of each sentence, not all
        return []
    classes = _classes(gold)

    def target(opinion: Opinion) -> Hashable | None:
        counted = gold.family != "dmaste" or opinion.polarity in classes
        return _offsets(opinion.target) if counted else None

    def with_polarity(opinion: Opinion) -> Hashable | None:
        counted = opinion.target and opinion.polarity in classes
        return (_offsets(opinion.target), opinion.polarity) if counted else None

    def triplet(opinion: Opinion) -> Hashable | None:
        pair = with_polarity(opinion)
        return (pair, _offsets(opinion.evidence)) if pair and opinion.evidence else None

    scores = [
        _f1("target_f1", gold, found, target),
        _f1("target_polarity_f1", gold, found, with_polarity),
        _f1("triplet_f1", gold, found, triplet),
        *(_kind_f1(kind, gold, found) for kind in KIND_POLARITIES),
        _quote_f1(gold, found),
    ]
    return [score for score in scores if score.count]


def topic_scores(gold: LabelledFile, found: Sequence[Review]) -> list[Score]:
    def topic_target(opinion: Opinion) -> Hashable | None:
        return (opinion.topic, _offsets(opinion.target)) if opinion.topic else None

    scores = [topic_f1(gold, found)]
    if gold.family == "semeval16" and any(o.target for r in gold.reviews for o in r.opinions):
        scores.append(_f1("topic_target_f1", gold, found, topic_target, keep_repeats=True))
    return [score for score in scores if score.count]


def topic_f1(gold: LabelledFile, found: Sequence[Review]) -> Score:
    return _f1("topic_f1", gold, found, lambda opinion: opinion.topic)


def topics_in(reviews: Sequence[Review]) -> list[str]:
    return sorted({o.topic for review in reviews for o in review.opinions if o.topic})


def _kind_f1(kind: str, gold: LabelledFile, found: Sequence[Review]) -> Score:
    """By review: whether it has an opinion of the kind."""
    return _f1(f"{kind}_f1", gold, found, lambda opinion: opinion.kind == kind or None)


def _quote_f1(gold: LabelledFile, found: Sequence[Review]) -> Score:
    """By word: whether it stands in a quote of the right kind, or of any where gold gives none."""

    def both(wanted: Review, given: Review) -> tuple[set[Hashable], set[Hashable]]:
        kindless = {place for kind, place in _quoted_words(wanted) if not kind}

        def items(review: Review) -> set[Hashable]:
            return {at if at in kindless else (kind, at) for kind, at in _quoted_words(review)}

        return items(wanted), items(given)

    counts = metrics.overlap(both(*pair) for pair in zip(gold.reviews, found, strict=True))
    return Score("quote_f1", counts.f1, counts.gold, counts.precision, counts.recall)


def _quoted_words(review: Review) -> Iterator[tuple[str | None, int]]:
    for opinion in review.opinions:
        if opinion.quote and opinion.polarity != "neutral":
            for word in re.finditer(r"\w+", opinion.quote.text):
                yield opinion.kind, opinion.quote.start + word.start()


def _classes(gold: LabelledFile) -> Sequence[str]:
    return ("positive", "negative") if gold.family == "dmaste" else POLARITIES


def _offsets(span: Span | None) -> tuple[int, int] | None:
    return (span.start, span.end) if span else None


def _answered(question: Review, answer: Review) -> Iterator[tuple[Opinion, Opinion]]:
    """Each gold opinion with the answer about the same target and topic, repeats in order.

    One that has only a quote takes the answer whose quote shares the most with it.
    """
    offered: defaultdict[Hashable, list[Opinion]] = defaultdict(list)
    for opinion in answer.opinions:
        offered[_offsets(opinion.target), opinion.topic].append(opinion)
    for opinion in question.opinions:
        if (quote := opinion.quote) and (quoted := [o for o in answer.opinions if o.quote]):
            nearest = max(quoted, key=partial(_nearness, opinion))
            yield opinion, nearest if _shared(quote, nearest.quote) > 0 else Opinion()
            continue
        place = _offsets(opinion.target)
        fitting = offered[place, opinion.topic] or offered[place, None] or [Opinion()]
        yield opinion, fitting.pop(0) if len(fitting) > 1 else fitting[0]


def _nearness(wanted: Opinion, given: Opinion) -> tuple[float, bool, bool]:
    return _shared(wanted.quote, given.quote), not given.target, wanted.topic == given.topic


def _shared(one: Span | None, other: Span | None) -> float:
    """Their overlap, as a share of the stretch that covers both."""
    if not (one and other):
        return 0
    overlap = min(one.end, other.end) - max(one.start, other.start)
    return overlap / max(max(one.end, other.end) - min(one.start, other.start), 1)


def _f1(
    name: str, gold: LabelledFile, found: Sequence[Review], unit: Unit, keep_repeats: bool = False
) -> Score:
    def items(review: Review) -> list[Hashable]:
        units = [item for item in map(unit, review.opinions) if item is not None]
        return units if keep_repeats else list(set(units))

    counts = metrics.overlap(zip(map(items, gold.reviews), map(items, found), strict=True))
    return Score(name, counts.f1, counts.gold, counts.precision, counts.recall)
