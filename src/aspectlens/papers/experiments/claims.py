"""What each paper claims, and whether the figures bear it out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import NamedTuple

from aspectlens.papers.experiments.distances import FAR, NEAR, SPECIAL
from aspectlens.papers.experiments.results import SIGNIFICANCE, Results
from aspectlens.papers.experiments.studies import AARCNN, LGAJM

HELD, WITHIN_NOISE, FAILED = "held", "held, partly within noise", "did not hold"
UNTESTED = "not tested"


class Verdict(NamedTuple):
    claim: str
    verdict: str
    evidence: str


class _Comparison(NamedTuple):
    margin: float
    significant: bool
    place: str


@dataclass(frozen=True)
class Beats:
    """The claim that each of `better` is above each of `worse`, by every measure and data set."""

    claim: str
    better: Sequence[str]
    worse: Sequence[str]
    measures: Sequence[str] = ("accuracy",)
    data_sets: Sequence[str] = ()
    significantly: bool = False

    def judge(self, results: Results) -> Verdict:
        comparisons = []
        data_sets = self.data_sets or results.parts
        for better, worse, *where in product(self.better, self.worse, data_sets, self.measures):
            ours, theirs = (results.values(model, *where) for model in (better, worse))
            if not (ours and theirs):
                return Verdict(self.claim, UNTESTED, "Some of its runs or labels are missing.")
            p = results.p_value(better, worse, *where)
            measure = where[1].replace("_f1", " F1")
            place = f"{better} against {worse}, {where[0]}, {measure}"
            comparisons.append(
                _Comparison(
                    round(fmean(ours) - fmean(theirs), 6), p is not None and p < SIGNIFICANCE, place
                )
            )
        if self.significantly and results.seeds < 2:
            return Verdict(self.claim, UNTESTED, "A t-test needs at least two seeds.")
        ahead, clear = (
            sum(d.margin > 0 for d in comparisons),
            sum(d.significant for d in comparisons),
        )
        verdict = HELD if clear == len(comparisons) else WITHIN_NOISE
        if (clear if self.significantly else ahead) < len(comparisons):
            verdict = FAILED
        least = min(comparisons)
        evidence = (
            f"Ahead in {ahead} of {len(comparisons)}, significantly in {clear}. "
            f"Least margin: {least.margin:+.2f} ({least.place})."
        )
        return Verdict(self.claim, verdict, evidence)


@dataclass(frozen=True)
class Costs:
    """The claim that one model's time for an epoch over another's is within a range."""

    claim: str
    slower: str
    faster: str
    least: float
    most: float = float("inf")

    def judge(self, results: Results) -> Verdict:
        ratios = []
        for measure in ("seconds_per_epoch", "seconds"):
            times = [results.values(m, "restaurants", measure) for m in (self.slower, self.faster)]
            if not all(map(sum, times)):
                return Verdict(self.claim, UNTESTED, "Some of its runs are missing.")
            ratios.append(fmean(times[0]) / fmean(times[1]))
        verdict = HELD if self.least <= ratios[0] <= self.most else FAILED
        evidence = f"{ratios[0]:.1f} times for an epoch ({ratios[1]:.1f} for a whole run)."
        return Verdict(self.claim, verdict, evidence)


@dataclass(frozen=True)
class Share:
    """The claim that a group's share of the test opinions is within a range, in percent."""

    claim: str
    group: str
    least: float
    most: float
    of_all: bool = False

    def judge(self, results: Results) -> Verdict:
        shares = {}
        for title, part in results.parts.items():
            counts = part.test_counts
            if placed := counts.total() - counts[None]:
                shares[title] = (
                    100 * counts[self.group] / (counts.total() if self.of_all else placed)
                )
        if not shares:
            return Verdict(self.claim, UNTESTED, "The labels of opinion words are missing.")
        verdict = HELD if all(self.least <= s <= self.most for s in shares.values()) else FAILED
        evidence = ", ".join(f"{share:.0f}% on {title}" for title, share in shares.items())
        return Verdict(self.claim, verdict, f"{evidence} ({self.group}).")


_MACRO, _POSITIVE = ("accuracy", "macro_f1"), ("accuracy", "positive_f1")
_LGAJM_BASELINES = [system.name for system in LGAJM.baselines]
_AARCNN_BASELINES = [system.name for system in AARCNN.baselines]
_STARRED = ["td-lstm", "atae-lstm", "memnet", "ian", "ram", "pban"]
_WITHOUT_POSITIONS = ["ian", "td-lstm", "atae-lstm"]
_ONE_WAY = "aarcnn-one-way"
_AS_PRINTED = "It does so in the paper's setting (against tuned baselines)"

_CLAIMS: dict[str, list[Beats | Costs | Share]] = {
    "lgajm": [
        Beats("LGAJM beats every baseline", ["lgajm"], _LGAJM_BASELINES, _MACRO),
        Beats(_AS_PRINTED, ["lgajm (paper)"], _LGAJM_BASELINES, _MACRO),
        Beats(
            "It beats TD-LSTM, ATAE-LSTM, MemNet, IAN, RAM and PBAN at p < 0.05",
            ["lgajm"],
            _STARRED,
            _MACRO,
            significantly=True,
        ),
        Beats("The gated whole beats LAM and GAM", ["lgajm"], ["lam", "gam"], _MACRO),
        Beats("LAM beats GAM", ["lam"], ["gam"], _MACRO),
        Beats("LAM beats SVM, IAN, TD-LSTM and ATAE-LSTM", ["lam"], ["svm", *_WITHOUT_POSITIONS]),
        Beats("GAM beats IAN, TD-LSTM and ATAE-LSTM", ["gam"], _WITHOUT_POSITIONS),
        Beats(
            "GAM also beats SVM and MemNet on laptops",
            ["gam"],
            ["svm", "memnet"],
            data_sets=["laptops"],
        ),
        Share("Most opinion words are near their target", NEAR, 50, 100),
        Beats("Local attention is better where they are near", ["lam"], ["gam"], [NEAR]),
        Beats("Global attention helps where they are far", ["lgajm", "gam"], ["lam"], [FAR]),
    ],
    "aarcnn": [
        Beats("AARCNN beats every baseline", ["aarcnn"], _AARCNN_BASELINES, _POSITIVE),
        Beats(
            "It does so with the printed read-out", ["aarcnn-printed"], _AARCNN_BASELINES, _POSITIVE
        ),
        Beats(_AS_PRINTED, ["aarcnn (paper)"], _AARCNN_BASELINES, _POSITIVE),
        Beats("The plain LSTM is the worst", _AARCNN_BASELINES[1:], ["lstm"]),
        Beats("TD-LSTM beats the plain LSTM", ["td-lstm"], ["lstm"]),
        Beats("AT-LSTM and AT-CNN beat both", ["at-lstm", "at-cnn"], ["lstm", "td-lstm"]),
        Beats("AT-CNN beats AT-LSTM (in its text, not its table)", ["at-cnn"], ["at-lstm"]),
        Beats("RCNN-LSTM is the best baseline", ["rcnn-lstm"], _AARCNN_BASELINES[:-1]),
        Beats("The Bi-LSTM beats the one-way LSTM", ["aarcnn"], [_ONE_WAY], _POSITIVE),
        Beats(
            "It does so where the opinion words come well after the target",
            ["aarcnn"],
            [_ONE_WAY],
            [SPECIAL],
            ["restaurants"],
        ),
        Share("Those are 10 to 15% of the test opinions", SPECIAL, 10, 15, of_all=True),
        Beats("The one-way variant still beats RCNN-LSTM", [_ONE_WAY], ["rcnn-lstm"]),
        Costs("AARCNN takes about twice an LSTM's time (1.5 to 2.5)", "aarcnn", "lstm", 1.5, 2.5),
        Costs("The Bi-LSTM takes much longer than one way (1.5 or more)", "aarcnn", _ONE_WAY, 1.5),
    ],
}


def verdicts(results: Results) -> list[Verdict]:
    return [claim.judge(results) for claim in _CLAIMS[results.study.name]]
