"""Stage 1: fine-tune the encoder and its heads. Run it again to continue after a stop."""

import argparse
import logging
from pathlib import Path
from random import Random

import torch
from huggingface_hub import hf_hub_download

from aspectlens.inference.pieces import PieceEncoder
from aspectlens.training.batches import group_by_length
from aspectlens.training.export import to_onnx
from aspectlens.training.network import load_pretrained
from aspectlens.training.trainer import Schedule, train
from recipes.pool import draw_epoch, load_pool
from recipes.teacher_labels import TEACHER_SOURCE, teacher_examples

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
CHECKPOINT = Path(".cache/recipe/checkpoint.pt")
EPOCHS = 3
PIECES_PER_BATCH = 640
SEED = 1


def tokenizer_json() -> str:
    return Path(hf_hub_download(ENCODER, "tokenizer.json")).read_text("utf-8")


def exported_graph() -> bytes:
    network = load_pretrained(ENCODER)
    network.load_state_dict(torch.load(CHECKPOINT, weights_only=True)["network"])
    return to_onnx(network.eval()).SerializeToString()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/")
    parser.add_argument(
        "--distil", action="store_true", help="add the teacher's labels and faults/"
    )
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("aspectlens").setLevel(logging.INFO)

    random, encoder = Random(SEED), PieceEncoder(tokenizer_json())
    pool = load_pool(arguments.data, with_faults=arguments.distil)
    if arguments.distil:
        pool.append((TEACHER_SOURCE, teacher_examples(arguments.data)))
    groups = [
        group
        for _ in range(EPOCHS)
        for group in group_by_length(draw_epoch(pool, random), encoder, PIECES_PER_BATCH, random)
    ]
    print(f"{sum(len(examples) for _, examples in pool):,} sentences, {len(groups):,} steps")
    torch.manual_seed(SEED)
    CHECKPOINT.parent.mkdir(parents=True, exist_ok=True)
    train(load_pretrained(ENCODER), groups, Schedule(), CHECKPOINT)


if __name__ == "__main__":
    main()
