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
from aspectlens.training.network import OnePassNetwork, load_pretrained
from aspectlens.training.trainer import Schedule, train
from recipes.pool import draw_epoch, load_pool

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
CHECKPOINT = Path(".cache/recipe/checkpoint.pt")
FIRST_GRAPH = CHECKPOINT.with_name("first.onnx")
EPOCHS = 3
PIECES_PER_BATCH = 640
SEED = 1


def tokenizer_json() -> str:
    return Path(hf_hub_download(ENCODER, "tokenizer.json")).read_text("utf-8")


def first_network() -> OnePassNetwork:
    network = load_pretrained(ENCODER)
    network.load_state_dict(torch.load(CHECKPOINT, weights_only=True)["network"])
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("aspectlens").setLevel(logging.INFO)

    random, encoder = Random(SEED), PieceEncoder(tokenizer_json())
    pool = load_pool(arguments.data)
    groups = [
        group
        for _ in range(EPOCHS)
        for group in group_by_length(draw_epoch(pool, random), encoder, PIECES_PER_BATCH, random)
    ]
    print(f"{sum(len(examples) for _, examples in pool):,} sentences, {len(groups):,} steps")
    torch.manual_seed(SEED)
    CHECKPOINT.parent.mkdir(parents=True, exist_ok=True)
    network = load_pretrained(ENCODER)
    train(network, groups, Schedule(), CHECKPOINT)
    FIRST_GRAPH.write_bytes(to_onnx(network).SerializeToString())


if __name__ == "__main__":
    main()
