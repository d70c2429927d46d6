"""What each ingredient is worth: short runs of equal length, each with one thing changed.

A run takes one core. Run it again to continue after a stop.
"""

import argparse
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from statistics import fmean

import torch

from aspectlens.inference.folder import Thresholds
from aspectlens.inference.model import Model
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.training.batches import group_by_length
from aspectlens.training.examples import Example
from aspectlens.training.network import OnePassNetwork, load_pretrained
from aspectlens.training.trainer import Schedule, mixed_precision, train
from benchmarks.behaviour import is_right
from benchmarks.behaviour_cases import as_review, marked_cases
from recipes.distil import varied, weighted_pool
from recipes.paper_heads import WithCnnAttention, WithGate
from recipes.pool import OWN_SOURCE, Source, Variation, draw_epoch
from recipes.teacher_labels import TEACHER_SOURCE
from recipes.train import CHECKPOINT, ENCODER, PIECES_PER_BATCH, tokenizer_json
from recipes.tuning import dev_sets
from recipes.unrounded import Unrounded

STEPS = 600
_FOLDER = CHECKPOINT.with_name("ingredients")
_SCORED_SETS = ("semeval14-*", "mams-terms", "aste-*14", "dmaste-*")


def _without_dialects(example: Example, others: list[Example], random: Random) -> Example:
    plain = replace(example.supervision, dialect=0, evidence_dialect=0)
    return varied(example, others, random)._replace(supervision=plain)


@dataclass(frozen=True)
class Run:
    takes: Callable[[Source], bool] = lambda source: True
    vary: Variation = varied
    network: type[OnePassNetwork] = OnePassNetwork
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    seed: int = 1


RUNS = {
    "everything": Run(),
    "second-seed": Run(seed=2),
    "no-teacher": Run(takes=lambda source: source.pattern != TEACHER_SOURCE.pattern),
    "no-written-sentences": Run(takes=lambda source: source.pattern != OWN_SOURCE.pattern),
    "scored-sets-only": Run(takes=lambda source: source.pattern in _SCORED_SETS),
    "no-augmentation": Run(vary=lambda example, others, random: example),
    "no-dialects": Run(vary=_without_dialects),
    "gate": Run(network=WithGate),
    "cnn-attention": Run(network=WithCnnAttention),
    "twelve-layers": Run(encoder=ENCODER),
}


def trained(run: Run, pool: list[tuple[Source, list[Example]]], checkpoint: Path) -> Model:
    random, encoder = Random(run.seed), PieceEncoder(tokenizer_json())
    taken = [(source, examples) for source, examples in pool if run.takes(source)]
    groups = []
    while len(groups) < STEPS:
        epoch = draw_epoch(taken, random, run.vary)
        groups += group_by_length(epoch, encoder, PIECES_PER_BATCH, random)
    torch.manual_seed(run.seed)
    network = load_pretrained(run.encoder, run.network)
    train(network, groups[:STEPS], Schedule(), checkpoint)
    return Unrounded(network, encoder, precision=mixed_precision)


def scores_on_dev_files(data: Path, model: Model) -> dict[str, float]:
    sets, untuned = dev_sets(data, model), Thresholds()
    mentions, judged = ([s for s in sets if s.mentions == style] for style in (True, False))
    cases = [as_review(case) for kind in marked_cases().values() for case in kind]
    return {
        "polarity accuracy": fmean(dev.accuracy() for dev in mentions),
        "mentions F1": fmean(dev.score("target_polarity_f1", untuned) for dev in mentions),
        "judged F1": fmean(dev.score("target_polarity_f1", untuned) for dev in judged),
        "triplet F1": fmean(dev.score("triplet_f1", untuned) for dev in judged),
        "behaviour": 100 * fmean(map(is_right, model.analyze(cases), cases)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/ and unlabelled/")
    parser.add_argument("--only", nargs="+", choices=RUNS, default=list(RUNS))
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    _FOLDER.mkdir(parents=True, exist_ok=True)
    pool = weighted_pool(arguments.data)
    for name in arguments.only:
        if not (result := _FOLDER / f"{name}.json").exists():
            model = trained(RUNS[name], pool, _FOLDER / f"{name}.pt")
            result.write_text(json.dumps(scores_on_dev_files(arguments.data, model)))
        scores = json.loads(result.read_text())
        print(name, *(f"{key} {value:.1f}" for key, value in scores.items()), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
