"""From a user's labels and a model to a new model folder."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from aspectlens import __version__
from aspectlens.errors import AspectlensError, Notify
from aspectlens.inference import evaluation
from aspectlens.inference.folder import ARCHITECTURE, ModelFolder, parse_folder, write_folder
from aspectlens.inference.manifest import BUNDLED, folder_named, open_manifest
from aspectlens.inference.model import Model
from aspectlens.inference.topics.definitions import Topic, to_yaml
from aspectlens.labels.scoring.rules import Score, topics_in
from aspectlens.text.language import is_other_language
from aspectlens.training.finetune.coverage import Coverage
from aspectlens.training.finetune.labels import Labels, read_labels
from aspectlens.training.finetune.opinions import learn_opinions
from aspectlens.training.finetune.stage import Stage
from aspectlens.training.finetune.topics import learn_topics
from aspectlens.training.workspace import check_model_output, open_workspace

TOPIC_FILE = "topics.yaml"
_BUNDLED_NAME = "default"


@dataclass(frozen=True)
class Config:
    train: str
    dev: str | None
    start: str
    topics: tuple[Topic, ...]
    mentions: bool
    seed: int


@dataclass(frozen=True)
class Outcome:
    """The scores are on `held_out` reviews, in the same order."""

    before: list[Score]
    after: list[Score]
    held_out: int
    has_topics: bool

    def worsened(self) -> list[tuple[Score, Score]]:
        pairs = zip(self.before, self.after, strict=True)
        return [(before, after) for before, after in pairs if after.is_worse_than(before)]


def fine_tune(config: Config, output: Path, resume: bool, workers: int, notify: Notify) -> Outcome:
    """Every input is checked before the first step."""
    check_model_output(output)
    start, earlier_data = _starting_point(config.start)
    labels = read_labels(config.train, config.dev, config.topics, config.seed, notify)
    mentions = config.mentions or evaluation.takes_mention_style(labels.held_out)
    model = Model(start)
    coverage = Coverage.of(labels.train, mentions, model.knows_kinds)
    _check_learnable(model, labels, coverage, notify)
    if start.language == "en" and (foreign := sum(is_other_language(r.text) for r in labels.train)):
        notify(
            f"{start.name} reads English only, and {foreign:,} of the reviews seem to be in other "
            "languages. For those, give --from multilingual."
        )
    held_out = len(labels.held_out.reviews)
    notify(f"Learning from {len(labels.train):,} reviews, and scoring on {held_out:,} others.")

    def scores_of(model: Model) -> list[Score]:
        return evaluation.evaluate(model, labels.held_out, mentions, workers, labels.topics).scores

    with open_workspace(output, _identity(config, start, labels)) as workspace:
        stages = workspace.stages(resume)

        def stage(name: str) -> Stage:
            return Stage(stages / f"{name}.pt", config.seed, lambda s: notify(f"{name}: {s}"))

        tuned = replace(start, name=output.resolve().name)
        before = scores_of(model)
        if coverage:
            tuned = learn_opinions(tuned, model, labels.train, coverage, stage("opinions"))
        if tuned.topics and topics_in(labels.train):
            head = learn_topics(tuned, tuned.topics, labels.train, labels.topics, stage("topics"))
            tuned = replace(tuned, topics=head)
        after = scores_of(Model(tuned))
        own_data = {"name": Path(config.train).name, "sha256": labels.digests[0]}
        description = {
            "from": {"name": start.name, "digest": start.digest()},
            "training_data": [*earlier_data, own_data],
            "seed": config.seed,
            "scores": {"held out, before": _by_name(before), "held out": _by_name(after)},
        }
        workspace.finish(lambda path: _write(path, tuned, description, labels.topics))
    return Outcome(before, after, held_out, bool(labels.topics))


def _starting_point(name: str) -> tuple[ModelFolder, list[Any]]:
    """The model, and the data that it has learnt from, whose terms still hold."""
    path = BUNDLED if name.strip().lower() == _BUNDLED_NAME else folder_named(Path(name))
    with open_manifest(path) as manifest:
        if manifest["architecture"] != ARCHITECTURE:
            raise AspectlensError(
                f"{name} is a {manifest['architecture']} model, which cannot be fine-tuned. "
                f"Give --from {_BUNDLED_NAME}, or train it afresh with --architecture."
            )
        return parse_folder(path, manifest), list(manifest.get("training_data", []))


def _check_learnable(model: Model, labels: Labels, coverage: Coverage, notify: Notify) -> None:
    cannot, fix = f"The model {model.name} cannot learn", f"Give --from {_BUNDLED_NAME}"
    if labels.topics and not model.reads_topics:
        raise AspectlensError(f"{cannot} topics. {fix}.")
    if not model.knows_kinds:
        if not (coverage or topics_in(labels.train)):
            raise AspectlensError(
                f"{cannot} kinds or quotes, and there are no other labels. {fix}."
            )
        if any(opinion.kind for review in labels.train for opinion in review.opinions):
            notify(f"{cannot} kinds or quotes, so those are left out. {fix} to teach them.")


def _identity(config: Config, start: ModelFolder, labels: Labels) -> dict[str, Any]:
    return {
        "training file": labels.digests[0],
        "dev file": labels.digests[1:],
        "model to start from": start.digest(),
        "list of topics": to_yaml(labels.topics),
        "style of targets": config.mentions,
        "seed": config.seed,
        "version of aspectlens": __version__,
    }


def _by_name(scores: list[Score]) -> dict[str, float]:
    return {score.name: round(score.value, 1) for score in scores}


def _write(
    path: Path, model: ModelFolder, description: dict[str, Any], topics: tuple[Topic, ...]
) -> None:
    write_folder(path, model, description)
    if topics:
        (path / TOPIC_FILE).write_text(to_yaml(topics), "utf-8")
