"""Every model's scores, seed by seed, and the t-test between two of them."""

import math
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from scipy import stats

from aspectlens.inference.loading import load_model
from aspectlens.inference.workers import in_chunks
from aspectlens.labels.scoring import metrics
from aspectlens.labels.scoring.rules import polarity_questions
from aspectlens.papers.experiments.distances import GROUPS, groups_of
from aspectlens.papers.experiments.studies import Study, System
from aspectlens.papers.experiments.study_data import StudyData
from aspectlens.papers.experiments.trials import MARKS, Outcome, as_marks
from aspectlens.records import Review

ALWAYS_POSITIVE, BUNDLED = "always positive", "bundled model"
SIGNIFICANCE = 0.05

# By the name of a measure, its value in each run.
Runs = dict[str, list[float]]


@dataclass(frozen=True)
class DataSetResults:
    """The figures on one data set. The counts are of opinions, by their group of distance."""

    data: StudyData
    train_counts: Counter[str | None]
    test_counts: Counter[str | None]
    runs: dict[str, Runs]


@dataclass
class Results:
    study: Study
    systems: list[System]
    seeds: int
    parts: dict[str, DataSetResults] = field(default_factory=dict)

    def values(self, model: str, data_set: str, measure: str) -> list[float]:
        return self.parts[data_set].runs.get(model, {}).get(measure, [])

    def p_value(self, better: str, worse: str, data_set: str, measure: str) -> float | None:
        return one_tailed_p(*(self.values(model, data_set, measure) for model in (better, worse)))


def one_tailed_p(higher: Sequence[float], lower: Sequence[float]) -> float | None:
    """Welch's unpaired t-test, which allows one side to have no variance, as the SVM has."""
    if min(len(higher), len(lower)) < 2:
        return None
    with warnings.catch_warnings(action="ignore"):  # it warns of values that are all the same
        p = float(stats.ttest_ind(higher, lower, equal_var=False, alternative="greater").pvalue)
    return None if math.isnan(p) else p


def collect(
    study: Study, data: StudyData, spans: list[Review], outcomes: dict[str, list[Outcome]]
) -> DataSetResults:
    questions = polarity_questions(data.test)
    gold, groups = as_marks(questions), groups_of(questions, spans, study.subject)

    def scores(answers: str) -> dict[str, float]:
        pairs = list(zip(gold, answers, strict=True))
        positive = {MARKS["positive"]}
        of_positive = metrics.overlap(({g} & positive, {a} & positive) for g, a in pairs)
        by_group = {
            name: [pair for pair, group in zip(pairs, groups, strict=True) if group == name]
            for name in GROUPS[study.subject]
        }
        return {
            "accuracy": _accuracy(pairs),
            "macro_f1": metrics.macro_f1(pairs),
            "positive_f1": of_positive.f1,
            **{name: _accuracy(part) for name, part in by_group.items() if part},
        }

    runs = {
        model: _by_measure([scores(o.answers) | o.measures | _costs(o) for o in of_model])
        for model, of_model in outcomes.items()
    }
    runs[ALWAYS_POSITIVE] = _by_measure([scores(MARKS["positive"] * len(gold))])
    if data.corpus.language == "en":
        answers = list(in_chunks(load_model().classify, questions, workers=1))
        runs[BUNDLED] = _by_measure([scores(as_marks(answers))])
    in_training = groups_of([*data.corpus.train, *data.corpus.dev], spans, study.subject)
    return DataSetResults(data, Counter(in_training), Counter(groups), runs)


def _accuracy(pairs: Sequence[tuple[str, str]]) -> float:
    return metrics.percent(sum(wanted == given for wanted, given in pairs), len(pairs))


def _costs(outcome: Outcome) -> dict[str, float]:
    return {
        "dev_score": outcome.dev_merit,
        "epochs": outcome.epochs,
        "seconds": outcome.seconds,
        "seconds_per_epoch": outcome.seconds / outcome.epochs,
    }


def _by_measure(runs: list[dict[str, float]]) -> Runs:
    values = defaultdict(list)
    for run in runs:
        for measure, value in run.items():
            values[measure].append(value)
    return dict(values)
