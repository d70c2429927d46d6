"""From the graph's outputs for one window to its opinions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from aspectlens.inference import heads
from aspectlens.inference.folder import ModelFolder, Thresholds
from aspectlens.inference.graph import Floats
from aspectlens.inference.scored import ScoredWindow
from aspectlens.inference.tagging import Tagged, sigmoid, softmax
from aspectlens.records import POLARITIES, Opinion, rejudged

DECIMALS = 3


@dataclass(frozen=True)
class Decoder:
    thresholds: Thresholds
    temperature: float
    shared_target_weight: float

    @classmethod
    def of(cls, folder: ModelFolder) -> "Decoder":
        return cls(folder.thresholds, folder.temperature, folder.shared_target_weight)

    def judged(self, scored: ScoredWindow) -> Iterator[Opinion]:
        """An opinion for each pair of a target and evidence, and for either of them left alone."""
        targets = scored.targets(heads.JUDGED, self.thresholds.judged)
        pairs: list[tuple[Tagged | None, Tagged | None]] = [
            (target, evidence)
            for evidence in scored.evidence(self.thresholds.evidence)
            for target in self._judged_by(evidence, targets, scored)
        ]
        paired = Counter(target for target, _ in pairs)
        pairs += [(target, None) for target in targets if target not in paired]
        anchored = [(target or evidence, target, evidence) for target, evidence in pairs]
        for anchor, target, evidence in sorted(anchored, key=lambda item: item[0] or ()):
            if anchor and anchor.start in scored.window.own:
                scores = scored.mean(heads.TARGET_POLARITY, target)
                if paired[target] > 1:
                    scores = _less_one_sided(scores, self.shared_target_weight)
                if evidence:
                    scores = scores + scored.mean(heads.EVIDENCE_POLARITY, evidence)
                found = Opinion(scored.located(target), scored.located(evidence))
                yield self._detected(found, anchor.probability, scores)
        if not pairs:
            yield from self._wordless(scored)

    def mentions(self, scored: ScoredWindow) -> Iterator[Opinion]:
        """One opinion for each named feature, with its likeliest evidence if it has any."""
        all_evidence = scored.evidence(self.thresholds.evidence)
        for target in scored.targets(heads.MENTION, self.thresholds.mention):
            if target.start in scored.window.own:
                links = {span: scored.link(span, target) for span in _apart(all_evidence, target)}
                linked = [span for span in links if links[span] > self.thresholds.pairing]
                evidence = max(linked, key=links.__getitem__) if linked else None
                scores = scored.mean(heads.TARGET_POLARITY, target)
                found = Opinion(scored.located(target), scored.located(evidence))
                yield self._detected(found, target.probability, scores)

    def with_polarity(self, opinion: Opinion, scores: Floats) -> Opinion:
        shares = softmax(scores / np.float32(self.temperature))
        confidence = round(float(shares.max()), DECIMALS)
        return rejudged(opinion, POLARITIES[int(shares.argmax())], confidence)

    def _judged_by(
        self, evidence: Tagged, targets: list[Tagged], scored: ScoredWindow
    ) -> list[Tagged | None]:
        """The targets that the evidence is linked to, or else the likeliest, which may be none."""
        links = {span: scored.link(evidence, span) for span in [None, *_apart(targets, evidence)]}
        linked = [span for span in links if span and links[span] > self.thresholds.pairing]
        return [*linked] or [max(links, key=links.__getitem__)]

    def _wordless(self, scored: ScoredWindow) -> Iterator[Opinion]:
        """The opinion of a sentence that judges, though no words in it stand out."""
        probability = sigmoid(scored.mean(heads.IMPLICIT, None)[0])
        if probability > self.thresholds.implicit:
            scores = scored.mean(heads.TARGET_POLARITY, None)
            yield self._detected(Opinion(), probability, scores)

    def _detected(self, opinion: Opinion, probability: float, scores: Floats) -> Opinion:
        detected = replace(opinion, detection_confidence=round(probability, DECIMALS))
        return self.with_polarity(detected, scores)


def _less_one_sided(scores: Floats, weight: float) -> Floats:
    """The scores of a target that is judged more than once, which blend its judgements."""
    positive, neutral, negative = scores.tolist()
    shift = (1 - weight) * (positive - negative) / 2
    return np.array([positive - shift, neutral, negative + shift], np.float32)


def _apart(spans: list[Tagged], other: Tagged) -> list[Tagged]:
    return [span for span in spans if span.stop <= other.start or other.stop <= span.start]
