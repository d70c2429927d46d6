"""The stage that trains the topic network, beside the finished one-pass network."""

from random import Random

import torch

from aspectlens.inference.pieces import PieceEncoder
from aspectlens.training.network import OnePassNetwork
from aspectlens.training.topics.network import TopicNetwork
from aspectlens.training.topics.states import States
from aspectlens.training.topics.trainer import TopicTrainer
from recipes.config import Config
from recipes.corpus import Corpus
from recipes.pretrained import load_encoder, tokenizer_json
from recipes.topic_pool import TopicPool

LAYERS = 3
IMITATION_STEPS, STEPS = 1_000, 6_500


def train_topic_network(config: Config, corpus: Corpus, student: OnePassNetwork) -> TopicNetwork:
    pool = TopicPool(corpus, Random(config.seed))
    batches = [pool.imitation() for _ in range(config.scaled(IMITATION_STEPS))]
    batches += [pool.batch() for _ in range(config.scaled(STEPS))]
    torch.manual_seed(config.seed)
    network = TopicNetwork(load_encoder(config.encoder), LAYERS).to(config.device)
    states = States(
        student.encoder.to(config.device), load_encoder(config.encoder).to(config.device)
    )
    trainer = TopicTrainer(network, states, PieceEncoder(tokenizer_json(config.encoder)))
    trainer.train(batches, config.work / "topics.checkpoint", 10 * config.steps_per_checkpoint)
    return network
