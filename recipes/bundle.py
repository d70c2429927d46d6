"""Scores the finished model on the test files, and writes its folder."""

import json
import logging
from pathlib import Path

from aspectlens.cli.options import usable_cores
from aspectlens.inference.evaluation import evaluate, takes_mention_style
from aspectlens.inference.folder import write_folder
from aspectlens.inference.model import Model
from aspectlens.labels.datasets import catalog
from aspectlens.labels.formats import read_labelled
from recipes.corpus import WRITTEN
from recipes.stages import Stages

_log = logging.getLogger(__name__)


def bundle(stages: Stages, output: Path) -> None:
    folder = stages.shrunk
    description = {
        **stages.origins(),
        "recipe": json.loads((stages.config.work / "inputs.json").read_bytes()),
        "training_data": credited(stages.sentence_counts()),
        "scores": stages.once("scores", lambda: scores_on(stages.test_files(), Model(folder))),
    }
    write_folder(output, folder, description)


def credited(counts: dict[str, int]) -> list[dict[str, object]]:
    """Each source that gave the corpus a sentence, with its credit and terms."""
    credits = {name: (public.credit, public.terms) for name, public in catalog().items()}
    credits[WRITTEN] = "labelled, and in part written, by a language model for aspectlens", "MIT"
    credits["unlabelled"] = "public reviews, listed in recipes/README.md", "no licence stated"
    return [
        {"name": name, "sentences": count, "credit": credits[name][0], "terms": credits[name][1]}
        for name, count in sorted(counts.items())
        if count
    ]


def scores_on(paths: list[Path], model: Model) -> dict[str, dict[str, float]]:
    scores = {}
    for path in paths:
        gold, key = read_labelled(path), f"{path.parent.name}/{path.name}"
        result = evaluate(model, gold, takes_mention_style(gold), usable_cores())
        scores[key] = {score.name: round(score.value, 1) for score in result.scores}
        _log.info("%s %s", key, scores[key])
    return scores
