"""From how well each word fits each topic to opinions that have topics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from aspectlens.inference import heads
from aspectlens.inference.decoding import DECIMALS, Decoder
from aspectlens.inference.graph import Floats
from aspectlens.inference.scored import ScoredWindow
from aspectlens.inference.tagging import Tagged, sigmoid, softmax
from aspectlens.inference.topics.competition import competition
from aspectlens.inference.topics.settings import TopicSettings
from aspectlens.inference.topics.statements import Statement
from aspectlens.records import Opinion, words_of

# In logits below a topic's best word: how well an opinion must fit to take the topic as a last
# resort, and how well the next word must fit to belong to the same phrase.
_OPINION_REACH = 5.0
_PHRASE_REACH = 1.5
_GIVEN_TOPIC_CREDIT = 2.0  # in logits


@dataclass(frozen=True)
class TopicDecoder:
    decoder: Decoder
    settings: TopicSettings
    names: Sequence[str]
    threshold: float
    statements: Sequence[Statement | None]

    def with_topics(self, scored: ScoredWindow, opinions: list[Opinion]) -> Iterator[Opinion]:
        """Each opinion once for each topic that it fits, then one for each topic that is left."""
        fit = word_fit(scored)
        likeness = scored.outputs.likeness[scored.window.encoded.first_pieces]
        contested = fit + competition(likeness, self.settings, np)
        own = scored.window.own
        peaks = contested[own.start : own.stop].max(0)
        spoken_of = np.flatnonzero(0.5 + 0.5 * np.tanh(peaks / 2) > self.threshold).tolist()
        if not spoken_of:
            yield from opinions
            return
        takers = {t: self._takers(scored, opinions, contested[:, t]) for t in spoken_of}
        for topic in spoken_of:
            if statement := self.statements[topic]:
                takers[topic] = [i for i in takers[topic] if statement.is_made_by(opinions[i])]
        for position, opinion in enumerate(opinions):
            taken = [topic for topic in spoken_of if position in takers[topic]]
            # An opinion with no words of its own says nothing that the topics do not.
            if not taken and (opinion.target or opinion.evidence or opinion.quote):
                yield opinion
            yield from (self._named(opinion, topic, peaks[topic]) for topic in taken)
        for topic in spoken_of:
            if not (takers[topic] or self.statements[topic]):
                opinion = self._of_its_own(scored, fit[:, topic], is_judging=bool(opinions))
                yield self._named(opinion, topic, peaks[topic])

    def _takers(self, scored: ScoredWindow, opinions: list[Opinion], fit: Floats) -> list[int]:
        """The opinions that fit the topic, or else the one that quotes it or comes nearest."""
        fits = {
            position: own_fit
            for position, opinion in enumerate(opinions)
            if (own_fit := _fit_of(scored, opinion, fit)) is not None
        }
        best = max(scored.window.own, key=fit.__getitem__)
        fitting = [position for position in fits if sigmoid(fits[position]) > self.threshold]
        quoting = [i for i in fits if best in scored.positions(opinions[i].quote)]
        near = [position for position in fits if fits[position] > fit[best] - _OPINION_REACH]
        return fitting or sorted(quoting or near, key=fits.__getitem__)[-1:]

    def _of_its_own(self, scored: ScoredWindow, fit: Floats, is_judging: bool) -> Opinion:
        """The topic's best words are its target if they name a feature, and else its evidence."""
        own, words = scored.window.own, scored.window.words
        scores = topic_polarity(fit, scored.by_word(heads.TOPIC_POLARITY), self.settings)
        if not is_judging:
            scores = scores + np.array([0, self.settings.neutral_bias, 0], np.float32)
        best = max(own, key=lambda i: (words[i].form[0].isalnum(), fit[i]))
        features = scored.targets(heads.MENTION, self.decoder.thresholds.mention)
        if feature := next((span for span in features if span.start <= best < span.stop), None):
            return self.decoder.with_polarity(Opinion(scored.located(feature)), scores)
        belongs = [
            i for i in own if fit[i] > fit[best] - _PHRASE_REACH and words[i].form[0].isalnum()
        ]
        start, stop = best, best + 1
        while start - 1 in belongs:
            start -= 1
        while stop in belongs:
            stop += 1
        phrase = scored.located(Tagged(start, stop, 0))
        return self.decoder.with_polarity(Opinion(evidence=phrase), scores)

    def _named(self, opinion: Opinion, topic: int, peak: float) -> Opinion:
        confidence = round(sigmoid(peak), DECIMALS)
        return replace(opinion, topic=self.names[topic], detection_confidence=confidence)


def word_fit(scored: ScoredWindow) -> Floats:
    """A logit for each word and topic."""
    fit = scored.outputs.likeness + scored.outputs.scores[heads.SALIENCE]
    return fit[scored.window.encoded.first_pieces]


def topic_polarity(fit: Floats, scores: Floats, settings: TopicSettings) -> Floats:
    """The topic attends to the words that fit it, and takes their polarity."""
    attention = softmax(fit * np.float32(settings.focus))
    attended: Floats = (attention[:, None] * scores).sum(0)
    return attended


def polarity_of_given(
    opinion: Opinion,
    parts: list[ScoredWindow],
    vector: Floats,
    settings: TopicSettings,
    without_topic: Floats,
) -> Floats:
    """Polarity scores of a topic, in the sentence of its span if it has one.

    The parts are along the graph's axes, so their `likeness` is each piece's own vector.
    """
    if span := words_of(opinion):
        ended = [r for r in parts if r.window.words[r.window.own[-1]].end > span.start]
        parts = ended[:1] or parts[-1:]
    salience, scores, target_scores = (
        np.concatenate([scored.by_word(head) for scored in parts])
        for head in (heads.SALIENCE, heads.TOPIC_POLARITY, heads.TOPIC_TARGET_POLARITY)
    )
    fit = salience[:, 0] + np.concatenate(
        [
            np.einsum("pw,w->p", r.outputs.likeness, vector)[r.window.encoded.first_pieces]
            for r in parts
        ]
    )
    polarity = topic_polarity(fit, scores, settings)
    for target in _word_ranges(parts[0], Opinion(opinion.target)):
        polarity = polarity + target_scores[target].mean(0)
        # A name that fits no word, such as a code, must not sway its target.
        say = np.float32(sigmoid(fit.max() + _GIVEN_TOPIC_CREDIT))
        polarity = say * polarity + (1 - say) * without_topic
    return polarity


def _word_ranges(scored: ScoredWindow, opinion: Opinion) -> list[range]:
    return list(filter(None, map(scored.positions, (opinion.target, opinion.evidence))))


def _fit_of(scored: ScoredWindow, opinion: Opinion, fit: Floats) -> float | None:
    """How well an opinion's words fit. With no evidence to go by, its quote's best word counts."""
    if opinion.quote and not opinion.evidence:
        return float(fit[scored.positions(opinion.quote)].max())
    spans = _word_ranges(scored, opinion)
    return sum(float(fit[span].mean()) for span in spans) / len(spans) if spans else None
