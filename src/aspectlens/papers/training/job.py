"""`aspectlens train --architecture`: from a user's files to a model folder."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from aspectlens import __version__
from aspectlens.errors import AspectlensError, Notify
from aspectlens.files.reading.source import open_source
from aspectlens.labels.formats import read_gold
from aspectlens.papers.architectures import ARCHITECTURES
from aspectlens.papers.runtime.folder import write_paper_folder
from aspectlens.papers.training.corpus import Corpus, LabelledSet, choose_subject, make_corpus
from aspectlens.papers.training.run import Run
from aspectlens.papers.training.settings import SettingName, setting_for
from aspectlens.papers.training.trainer import DevScore
from aspectlens.papers.training.vectors import VECTORS_HINT, load_vectors
from aspectlens.records import Review
from aspectlens.training.workspace import check_model_output, open_workspace


@dataclass(frozen=True)
class TrainingConfig:
    """The files and options of one `train` command."""

    train: str
    dev: str | None
    architecture: str
    setting: SettingName
    vectors: Path | None
    seed: int


def train_folder(config: TrainingConfig, output: Path, resume: bool, notify: Notify) -> None:
    """Trains a model into `output`, after checking every input."""
    if config.architecture not in ARCHITECTURES:
        raise AspectlensError(
            f"No architecture is named {config.architecture!r}. "
            f"Give --architecture one of: {', '.join(ARCHITECTURES)}."
        )
    kind = ARCHITECTURES[config.architecture]
    if kind.needs_vectors and not config.vectors:
        raise AspectlensError(f"{config.architecture} needs --vectors PATH. {VECTORS_HINT}")
    check_model_output(output)
    train = _read(config.train, notify)
    dev = _read(config.dev, notify) if config.dev else None
    corpus = make_corpus(train, dev, choose_subject(kind.subjects, train.reviews))
    vectors = None
    if kind.needs_vectors and config.vectors:
        vectors = load_vectors([config.vectors], corpus.word_counts())
        notify(vectors.notice())
    notify(_plan(corpus, [*train.reviews, *(dev.reviews if dev else ())]))

    setting = setting_for(config.architecture, corpus.subject, config.setting)
    run = Run(config.architecture, setting, config.seed, corpus, vectors)
    identity = {
        "training file": train.digest,
        "dev file": dev and dev.digest,
        "architecture": config.architecture,
        "setting": asdict(setting),
        "vector file": vectors and vectors.digest,
        "seed": config.seed,
        "version of aspectlens": __version__,
    }
    trainer = run.trainer
    with open_workspace(output, identity) as workspace:
        if resume and (state := workspace.saved_state()):
            trainer.restore(state)
            notify(f"Resuming after epoch {trainer.progress.epoch}.")
        for score in trainer.epochs(run.train, run.dev):
            workspace.save(trainer.state())
            notify(f"Epoch {trainer.progress.epoch}: {_in_words(score)}")
        best = trainer.progress.best
        description: dict[str, Any] = {
            "training_data": [{"name": Path(train.name).name, "sha256": train.digest}],
            "vectors": vectors and vectors.name,
            "setting": {"name": config.setting, **asdict(setting)},
            "seed": config.seed,
            "epoch": trainer.progress.best_epoch,
            "scores": {"dev": {"accuracy": best.accuracy, "detection_f1": best.detection_f1}},
        }
        workspace.finish(lambda path: write_paper_folder(path, run.folder(), description))
    notify(f"Kept epoch {trainer.progress.best_epoch}: {_in_words(best)}")


def _read(name: str, notify: Notify) -> LabelledSet:
    with open_source(name) as source:
        return LabelledSet(source.name, read_gold(source, notify).reviews, source.digest())


def _plan(corpus: Corpus, given: list[Review]) -> str:
    train, dev = map(corpus.count_known, (corpus.train, corpus.dev))
    plan = f"Learning from {train:,} opinions on {corpus.subject}s, and choosing on {dev:,} others."
    if left_out := sum(len(review.opinions) for review in given) - train - dev:
        plan += f" Not used: {left_out:,} with no usable text, {corpus.subject} or polarity."
    return plan


def _in_words(score: DevScore) -> str:
    detection = "" if score.detection_f1 is None else f", detection F1 {score.detection_f1:.1f}"
    return f"dev accuracy {score.accuracy:.1f}{detection}, loss {score.loss:.3f}"
