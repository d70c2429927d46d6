"""One run of a study: train, export, and score the exported model on the test file."""

import hashlib
import time
from dataclasses import asdict, dataclass
from statistics import fmean

from aspectlens import __version__
from aspectlens.inference.evaluation import evaluate
from aspectlens.papers.architectures import ARCHITECTURES
from aspectlens.papers.experiments.study_data import StudyData
from aspectlens.papers.runtime.model import PaperModel
from aspectlens.papers.runtime.queries import Passages
from aspectlens.papers.training.run import Run
from aspectlens.papers.training.settings import Setting
from aspectlens.records import Review

MARKS = {"positive": "+", "neutral": "0", "negative": "-", None: "?"}


@dataclass(frozen=True)
class Trial:
    data: StudyData
    architecture: str
    setting: Setting
    seed: int

    @property
    def key(self) -> str:
        """A hash that changes with any input of the run, and with the release."""
        data = self.data
        needs_vectors = ARCHITECTURES[self.architecture].needs_vectors
        vectors = needs_vectors and data.vectors and data.vectors.digest
        parts = (__version__, data.digest, vectors, self.architecture, self.seed)
        return hashlib.sha256(repr((parts, asdict(self.setting))).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Outcome:
    """A trial's line in `runs.jsonl`. `answers` has one of MARKS for each scored test opinion."""

    key: str
    data_set: str
    architecture: str
    seed: int
    dev_merit: float
    best_epoch: int
    epochs: int
    seconds: float
    measures: dict[str, float]
    answers: str


def run_trial(trial: Trial) -> Outcome:
    data = trial.data
    run = Run(trial.architecture, trial.setting, trial.seed, data.corpus, data.vectors)
    started = time.process_time()
    epochs = len(list(run.trainer.epochs(run.train, run.dev)))
    seconds = time.process_time() - started
    model = PaperModel(run.folder())
    result = evaluate(model, data.test, mentions=False)
    scores = {score.name: score.value for score in result.scores}
    measures = {"detection_f1": scores["topic_f1"]} if "topic_f1" in scores else {}
    if trial.architecture == "lgajm":
        measures |= _gate_means(model, result.answers)
    return Outcome(
        trial.key,
        data.name,
        trial.architecture,
        trial.seed,
        round(run.trainer.progress.best.criterion, 3),
        run.trainer.progress.best_epoch,
        epochs,
        round(seconds, 2),
        {name: round(value, 3) for name, value in measures.items()},
        as_marks(result.answers),
    )


def as_marks(reviews: list[Review]) -> str:
    return "".join(MARKS[opinion.polarity] for review in reviews for opinion in review.opinions)


def _gate_means(model: PaperModel, reviews: list[Review]) -> dict[str, float]:
    """LGAJM's mean gate and local share over the test targets, in percent."""
    outputs = [
        model.run(query)
        for review in reviews
        for opinion in review.opinions
        for query in Passages(review.text).queries(opinion, model.subject, model.language)
    ]
    return {
        name: 100 * fmean(float(output[name].mean()) for output in outputs)
        for name in ("gate", "local_share")
    }
