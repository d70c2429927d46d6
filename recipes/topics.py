"""The stage that trains the topic network, beside the finished one-pass network."""

from random import Random

import torch

from aspectlens.inference.folder import TopicHead
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.training.export import dither
from aspectlens.training.network import OnePassNetwork
from aspectlens.training.restore import topics_from_onnx
from aspectlens.training.topics.network import TopicNetwork
from aspectlens.training.topics.states import States
from aspectlens.training.topics.trainer import TopicTrainer
from recipes.config import Config
from recipes.corpus import Corpus
from recipes.pretrained import load_encoder, tokenizer_json
from recipes.topic_pool import TopicPool

_LAYERS = 2
_PACE_FROM_A_MODEL = 0.4


def train_topic_network(
    config: Config, corpus: Corpus, student: OnePassNetwork, earlier: TopicHead | None
) -> TopicNetwork:
    pool = TopicPool(corpus, config.budget.topic_steps, Random(config.seed))
    batches = [pool.imitation() for _ in range(config.scaled(config.budget.imitation_steps))]
    batches += [pool.batch() for _ in range(config.scaled(config.budget.topic_steps))]
    torch.manual_seed(config.seed)
    if earlier:
        network, pace = topics_from_onnx(earlier.graph), _PACE_FROM_A_MODEL
    else:
        network, pace = TopicNetwork(load_encoder(config.encoder), _LAYERS), 1.0
    states = States(
        student.encoder.to(config.device), load_encoder(config.encoder).to(config.device)
    )
    encoder = PieceEncoder(tokenizer_json(config.encoder))
    TopicTrainer(network.to(config.device), states, encoder).train(
        batches, config.work / "topics.checkpoint", 2 * config.steps_per_checkpoint, pace
    )
    if earlier:
        dither(network.cpu())
    return network
