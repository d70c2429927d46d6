"""Stage 2: train the topic network beside the encoder. Run it again to continue after a stop."""

import argparse
import logging
from pathlib import Path
from random import Random

import torch
from transformers import BertModel

from aspectlens.inference.pieces import PieceEncoder
from aspectlens.training.export import topics_to_onnx
from aspectlens.training.topics.lessons import Lesson
from aspectlens.training.topics.network import TopicNetwork
from aspectlens.training.topics.states import States
from aspectlens.training.topics.trainer import TopicTrainer
from recipes.topic_pool import TopicPool
from recipes.train import CHECKPOINT, ENCODER, FIRST_GRAPH, SEED, tokenizer_json

TOPIC_CHECKPOINT = CHECKPOINT.with_name("topics.pt")
FIRST_TOPIC_GRAPH = CHECKPOINT.with_name("first-topics.onnx")
IMITATION_STEPS, STEPS = 600, 5_000


def untouched_encoder() -> BertModel:
    no_dropout = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    return BertModel.from_pretrained(
        ENCODER, add_pooling_layer=False, attn_implementation="eager", **no_dropout
    )


def first_topic_network() -> TopicNetwork:
    network = TopicNetwork(untouched_encoder())
    network.load_state_dict(torch.load(TOPIC_CHECKPOINT, weights_only=True)["network"])
    return network.eval()


def teach(
    network: TopicNetwork, graph: bytes, lessons: list[Lesson], checkpoint: Path, rate: float = 1
) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("aspectlens").setLevel(logging.INFO)
    states = States(graph, untouched_encoder(), CHECKPOINT.with_name("states"))
    TopicTrainer(network, states, PieceEncoder(tokenizer_json())).train(lessons, checkpoint, rate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/ and unlabelled/")
    pool = TopicPool(parser.parse_args().data, Random(SEED))
    lessons = [pool.imitation() for _ in range(IMITATION_STEPS)]
    lessons += [pool.lesson() for _ in range(STEPS)]
    torch.manual_seed(SEED)
    network = TopicNetwork(untouched_encoder())
    teach(network, FIRST_GRAPH.read_bytes(), lessons, TOPIC_CHECKPOINT)
    FIRST_TOPIC_GRAPH.write_bytes(topics_to_onnx(network).SerializeToString())


if __name__ == "__main__":
    main()
