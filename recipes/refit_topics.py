"""Stage 4: fit the topic network to the distilled encoder. It continues after a stop."""

import argparse
from pathlib import Path
from random import Random

import torch

from aspectlens.training.restore import topics_from_onnx
from aspectlens.training.topics.network import TopicNetwork
from recipes.distil import exported_graph
from recipes.topic_pool import TopicPool
from recipes.train import CHECKPOINT, SEED
from recipes.train_topics import FIRST_TOPIC_GRAPH, teach

REFITTED = CHECKPOINT.with_name("refitted-topics.pt")
STEPS = 1_000
_RATE_SHARE = 0.3


def refitted_network() -> TopicNetwork:
    network = topics_from_onnx(FIRST_TOPIC_GRAPH.read_bytes())
    network.load_state_dict(torch.load(REFITTED, weights_only=True)["network"])
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/ and unlabelled/")
    pool = TopicPool(parser.parse_args().data, Random(SEED + 1))
    lessons = [pool.lesson() for _ in range(STEPS)]
    network = topics_from_onnx(FIRST_TOPIC_GRAPH.read_bytes())
    teach(network, exported_graph(), lessons, REFITTED, _RATE_SHARE)


if __name__ == "__main__":
    main()
