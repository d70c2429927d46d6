"""What the quote, subject and kind heads should say of each word.

Labels only rule classes out. The rest keep the odds that the model gave them before, so a label
with a polarity but no kind teaches a side, and a word that no label speaks of stays as it was.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from aspectlens.inference import heads
from aspectlens.inference.folder import Thresholds
from aspectlens.inference.graph import Floats
from aspectlens.inference.points.tagging import Stretch, find_stretches, holding, votes_of
from aspectlens.inference.scored import ScoredWindow
from aspectlens.inference.tagging import softmax
from aspectlens.records import Opinion, words_of
from aspectlens.text.clauses import clause_around
from aspectlens.training.examples import positions
from aspectlens.training.finetune.coverage import Coverage
from aspectlens.training.network import Scores

HEADS = (heads.QUOTE, heads.SUBJECT, heads.KIND)
_TAG_WEIGHT, _KIND_WEIGHT = 0.5, 0.3
_KIND_WEIGHT_OUTSIDE_QUOTES = 0.1
_RULED_OUT = -1e4

Wanted = dict[str, Floats]  # by head: word, class
Allowed = NDArray[np.bool_]


class _Claim(NamedTuple):
    """Words that make a point of one of `kinds`. Unless `drawn`, its edges are the model's."""

    window: int
    words: range
    kinds: list[int]
    drawn: bool


@dataclass(frozen=True)
class PointTeacher:
    coverage: Coverage
    thresholds: Thresholds

    def wanted(self, opinions: list[Opinion], parts: list[ScoredWindow]) -> Iterator[Wanted]:
        """For each window of a review. Every opinion has a polarity."""
        sided = [opinion for opinion in opinions if _kinds(opinion)]
        claims = [claim for opinion in sided for claim in self._claims(opinion, parts)]
        denied = {*self.coverage.kinds} if all(o.kind for o in sided) else set()
        denied -= {opinion.kind for opinion in sided}
        for number, scored in enumerate(parts):
            words, own = scored.window.words, [c for c in claims if c.window == number]
            allowed = {
                heads.QUOTE: self._quote_tags(scored, own, {*map(str, denied)}),
                heads.KIND: _kinds_by_word(own, len(words)),
            }
            if self.coverage.targets and not self.coverage.mentions:
                targets = [positions(opinion.target, words) for opinion in sided]
                allowed[heads.SUBJECT] = _tagged(_outside(len(words)), targets)
            yield {
                head: softmax(np.where(allowed.get(head, True), scored.by_word(head), _RULED_OUT))
                for head in HEADS
            }

    def _claims(self, opinion: Opinion, parts: list[ScoredWindow]) -> Iterator[_Claim]:
        kinds, quote = _kinds(opinion), opinion.quote if self.coverage.quotes else None
        if not words_of(opinion):
            yield self._likeliest(kinds, parts)
        for number, scored in enumerate(parts):
            words = scored.window.words
            if not (own := positions(quote or opinion.evidence or words_of(opinion), words)):
                continue
            if quote:
                yield _Claim(number, own, kinds, drawn=True)
            elif point := self._point_at(scored, own):
                yield _Claim(number, range(point.span.start, point.span.stop), kinds, drawn=False)
            else:
                # Decoding leaves out a judgement that is part of no point.
                yield _Claim(number, clause_around(words, own), kinds, drawn=True)

    def _point_at(self, scored: ScoredWindow, words: range) -> Stretch | None:
        return holding(find_stretches(scored, self.thresholds), words) or holding(
            find_stretches(scored, self.thresholds, faint=True), words
        )

    def _likeliest(self, kinds: list[int], parts: list[ScoredWindow]) -> _Claim:
        """Nothing says where an opinion with no words is, so the likeliest point gets it."""

        def likelihood(claim: _Claim) -> float:
            scored, words = parts[claim.window], slice(claim.words.start, claim.words.stop)
            outside = softmax(scored.by_word(heads.QUOTE))[words, heads.OUTSIDE].mean()
            return float((1 - outside) * votes_of(scored, claim.words)[kinds].sum())

        candidates = [
            _Claim(number, words, kinds, drawn=not points)
            for number, scored in enumerate(parts)
            for points in [find_stretches(scored, self.thresholds)]
            for words in [range(p.span.start, p.span.stop) for p in points] or [scored.window.own]
        ]
        return max(candidates, key=likelihood)

    def _quote_tags(self, scored: ScoredWindow, claims: list[_Claim], denied: set[str]) -> Allowed:
        allowed = _outside(len(scored.window.words))
        if not self.coverage.quotes:
            allowed[:] = True
            for span, votes in find_stretches(scored, self.thresholds) if denied else []:
                if heads.KINDS[votes.argmax()].rstrip("+-") in denied:
                    allowed[span.start : span.stop] = _outside(1)
        for claim in claims:
            allowed[claim.words.start : claim.words.stop] = True
        return _tagged(allowed, [claim.words for claim in claims if claim.drawn])


def unchanged(scored: ScoredWindow) -> Wanted:
    return {head: softmax(scored.by_word(head)) for head in HEADS}


def point_losses(scores: Scores, wanted: list[Wanted]) -> dict[str, Tensor]:
    """Sums over the batch. A word's kind counts as far as it stands in a quote."""
    shares = {
        head: pad_sequence([torch.tensor(row[head]) for row in wanted], batch_first=True)
        for head in HEADS
    }
    by_word = {
        head: (s.xlogy(s) - s * scores.by_head[head][:, 1:].log_softmax(-1)).sum(-1)
        for head, s in shares.items()
    }
    quoted = 1 - shares[heads.QUOTE][..., heads.OUTSIDE] + _KIND_WEIGHT_OUTSIDE_QUOTES
    return {
        "quotes": _TAG_WEIGHT * (by_word[heads.QUOTE] + by_word[heads.SUBJECT]).sum(),
        "kinds": _KIND_WEIGHT * (by_word[heads.KIND] * quoted).sum(),
    }


def _kinds(opinion: Opinion) -> list[int]:
    """The columns of the kind head that suit the opinion. None suits a neutral one."""
    return [
        column
        for column, (kind, side) in enumerate(heads.POINT_KINDS.items())
        if side == opinion.polarity and opinion.kind in (None, kind.rstrip("+-"))
    ]


def _kinds_by_word(claims: list[_Claim], words: int) -> Allowed:
    allowed = np.zeros((words, len(heads.KINDS)), bool)
    for claim in claims:
        allowed[claim.words.start : claim.words.stop, claim.kinds] = True
    allowed[~allowed.any(-1)] = True
    return allowed


def _outside(words: int) -> Allowed:
    return np.eye(3, dtype=bool)[[heads.OUTSIDE] * words]


def _tagged(allowed: Allowed, spans: list[range]) -> Allowed:
    """Spans that overlap become one."""
    begin, inside = np.eye(3, dtype=bool)[[heads.BEGIN, heads.INSIDE]]
    allowed[[span.start for span in spans if span]] = begin
    allowed[[position for span in spans for position in span[1:]]] = inside
    return allowed
