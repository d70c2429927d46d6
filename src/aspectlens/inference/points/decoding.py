"""Gives opinions their kinds and quotes, and makes an opinion of each point that has none."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

from aspectlens.inference import heads
from aspectlens.inference.decoding import DECIMALS
from aspectlens.inference.folder import Thresholds
from aspectlens.inference.graph import Floats
from aspectlens.inference.points.context import confidence
from aspectlens.inference.points.tagging import Stretch, find_stretches, holding, votes_of
from aspectlens.inference.scored import ScoredWindow
from aspectlens.inference.tagging import Tagged
from aspectlens.records import Kind, Opinion, Polarity
from aspectlens.text.clauses import clause_around, separates
from aspectlens.text.sentences import Word


@dataclass(frozen=True)
class PointDecoder:
    thresholds: Thresholds

    def with_points(self, scored: ScoredWindow, judged: list[Opinion]) -> list[Opinion]:
        """Every point of the window once. A judgement that is part of no point is left out."""
        points = find_stretches(scored, self.thresholds)
        members: dict[Tagged, list[Opinion]] = defaultdict(list)
        opinions = []
        for opinion in judged:
            if not (words := scored.positions(opinion.evidence or opinion.target)):
                continue
            if not (point := holding(points, words)) and (
                point := self._faint_point(scored, words, points)
            ):
                points.append(point)
            if point:
                members[point.span].append(opinion)
            elif opinion.polarity == "neutral":
                opinions.append(with_clause(scored, opinion))
        for point in points:
            if not point.asks and (members[point.span] or point.span.start in scored.window.own):
                opinions += self._opinions_of(scored, point, members[point.span])
        return sorted(opinions, key=_place)

    def described(self, scored: ScoredWindow, opinion: Opinion) -> Opinion:
        """The opinion as it is, with a quote and the kind that suits its polarity."""
        if opinion.quote:
            return opinion
        words = scored.positions(opinion.evidence or opinion.target)
        if point := holding(find_stretches(scored, self.thresholds), words):
            quote = _covering(range(point.span.start, point.span.stop), _own_words(scored, opinion))
            opinion = replace(opinion, quote=scored.located(quote))
        else:
            opinion = with_clause(scored, opinion)
        votes = point.votes if point else votes_of(scored, scored.positions(opinion.quote))
        return replace(opinion, kind=_kind(votes, opinion.polarity))

    def _faint_point(
        self, scored: ScoredWindow, words: range, points: list[Stretch]
    ) -> Stretch | None:
        """A point that is too unsure to stand by itself, but that a judgement bears out."""
        point = holding(find_stretches(scored, self.thresholds, faint=True), words)
        if not point:
            return None
        edges = [edge for other in points for edge in other.span[:2]]
        start = max([point.span.start, *(edge for edge in edges if edge <= words.start)])
        stop = min([point.span.stop, *(edge for edge in edges if edge >= words.stop)])
        kept = _trimmed(scored.window.words, range(int(start), int(stop)), words)
        return Stretch(
            Tagged(kept.start, kept.stop, point.span.probability), votes_of(scored, kept)
        )

    def _opinions_of(
        self, scored: ScoredWindow, point: Stretch, judged: list[Opinion]
    ) -> Iterator[Opinion]:
        polarity, share = _polarity(point.votes)
        targeted = [opinion for opinion in judged if opinion.target]
        if not targeted:
            # The point speaks for itself, with its subjects or else its best evidence.
            agreeing = (opinion for opinion in judged if opinion.polarity == polarity)
            evidence = max(agreeing, key=confidence, default=Opinion()).evidence
            whole = Opinion(
                evidence=evidence,
                polarity=polarity,
                detection_confidence=round(point.span.probability, DECIMALS),
                polarity_confidence=round(share, DECIMALS),
            )
            subjects = map(scored.located, self._subjects(scored, point))
            targeted = [replace(whole, target=s, evidence=None) for s in subjects] or [whole]
        distinct: dict[object, Opinion] = {}
        for opinion in sorted(targeted, key=confidence, reverse=True):
            found = self._quoted(scored, point, opinion, _quote(scored, point, opinion, targeted))
            distinct.setdefault((found.quote, found.target, found.polarity), found)
        yield from distinct.values()

    def _quoted(
        self, scored: ScoredWindow, point: Stretch, opinion: Opinion, quote: range
    ) -> Opinion:
        """A quote that is a part of its point goes by its own words: the rest may say otherwise."""
        votes = votes_of(scored, quote) if quote.stop < point.span.stop else point.votes
        polarity, share = _polarity(votes)
        sure = share * point.span.probability > self.thresholds.overrule
        if sure and opinion.polarity != polarity:
            opinion = replace(
                opinion, polarity=polarity, polarity_confidence=round(share, DECIMALS)
            )
        return replace(opinion, kind=_kind(votes, opinion.polarity), quote=scored.located(quote))

    def _subjects(self, scored: ScoredWindow, point: Stretch) -> list[Tagged]:
        """What a point is about, where nothing in it is judged. Only a list has several."""
        words, subjects = scored.window.words, list[Tagged]()
        for subject in scored.targets(heads.SUBJECT, self.thresholds.subject):
            if point.span.start <= subject.start < point.span.stop:
                if subjects and not any(map(separates, words[subjects[-1].stop : subject.start])):
                    subject = max(subjects.pop(), subject, key=lambda span: span.probability)
                subjects.append(subject)
        return subjects


def with_clause(scored: ScoredWindow, opinion: Opinion) -> Opinion:
    """The opinion with its clause as its quote, or its sentence if it has no words of its own."""
    words = _own_words(scored, opinion)
    quote = clause_around(scored.window.words, words) if words else scored.window.own
    return replace(opinion, quote=scored.located(quote))


def _quote(scored: ScoredWindow, point: Stretch, opinion: Opinion, fellows: list[Opinion]) -> range:
    """The point's words, less other judgements of the same target: "kind" in "kind and quick"."""
    words, own = scored.window.words, _own_words(scored, opinion)
    start, stop = point.span.start, point.span.stop
    for other in fellows:
        theirs = scored.positions(other.evidence)
        if own and theirs and other.target == opinion.target:
            between = range(own.stop, theirs.start)
            stop = min([stop, *(i for i in between if separates(words[i]))])
            if theirs.start <= point.span.start:
                between = range(theirs.stop, own.start)
                start = max([start, *(i + 1 for i in between if separates(words[i]))])
    return _covering(range(start, stop), own)


def _trimmed(words: list[Word], span: range, kept: range) -> range:
    start, stop = span.start, span.stop
    while start < kept.start and separates(words[start]):
        start += 1
    while stop > kept.stop and separates(words[stop - 1]):
        stop -= 1
    return range(start, stop)


def _own_words(scored: ScoredWindow, opinion: Opinion) -> range:
    return _covering(scored.positions(opinion.target), scored.positions(opinion.evidence))


def _covering(first: range, second: range) -> range:
    if not (first and second):
        return first or second
    return range(min(first.start, second.start), max(first.stop, second.stop))


def _polarity(votes: Floats) -> tuple[Polarity, float]:
    """The side that most of a point's votes are on, and their share."""
    sides: dict[Polarity, float] = {"positive": 0.0, "negative": 0.0}
    for polarity, vote in zip(heads.POINT_KINDS.values(), votes.tolist(), strict=False):
        sides[polarity] += vote
    polarity = max(sides, key=sides.__getitem__)
    return polarity, sides[polarity] / max(sum(sides.values()), 1e-9)


def _kind(votes: Floats, polarity: Polarity | None) -> Kind | None:
    by_kind = dict(zip(heads.POINT_KINDS, votes.tolist(), strict=False))
    suited = [kind for kind, side in heads.POINT_KINDS.items() if side == polarity]
    return cast(Kind, max(suited, key=by_kind.__getitem__).rstrip("+-")) if suited else None


def _place(opinion: Opinion) -> list[int]:
    """Opinions stand in the order of their targets, and then of their evidence."""
    return [span.start for span in (opinion.target, opinion.evidence, opinion.quote) if span]
