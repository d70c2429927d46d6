"""Fine-tune the teacher. Run it again to continue after a stop."""

import argparse
import logging
from dataclasses import replace
from pathlib import Path
from random import Random

import torch

from aspectlens.training.batches import group_by_length
from aspectlens.training.trainer import Schedule, train
from recipes.pool import draw_epoch, load_pool
from recipes.teacher import CHECKPOINT, BytePairEncoder, untrained_network
from recipes.train import PIECES_PER_BATCH, SEED

EPOCHS = 3
# A step costs four times the student's, so the teacher reads mostly what is labelled best.
_REPEATS = {
    "semeval14-*": 1.3,
    "mams-terms": 0.8,
    "semeval16-restaurant": 0.3,
    "aste-*14": 1,
    "asqp-restaurant16": 0.3,
    "dmaste-*": 0.45,
    "memd-*": 0.08,
    "model-labelled": 0.65,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/")
    pool = [
        (replace(source, repeats=_REPEATS[source.pattern]), examples)
        for source, examples in load_pool(parser.parse_args().data, with_faults=True)
        if source.pattern in _REPEATS
    ]
    logging.basicConfig(format="%(message)s")
    logging.getLogger("aspectlens").setLevel(logging.INFO)

    random, encoder = Random(SEED), BytePairEncoder()
    groups = [
        group
        for _ in range(EPOCHS)
        for group in group_by_length(draw_epoch(pool, random), encoder, PIECES_PER_BATCH, random)
    ]
    print(f"{sum(map(len, groups)):,} sentences drawn, {len(groups):,} steps", flush=True)
    torch.manual_seed(SEED)
    CHECKPOINT.parent.mkdir(parents=True, exist_ok=True)
    train(untrained_network(), groups, Schedule(encoder_rate=8e-5), CHECKPOINT)


if __name__ == "__main__":
    main()
