import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")

from aspectlens.inference.folder import ModelFolder, TopicHead
from aspectlens.inference.heads import OPINION_HEADS
from aspectlens.inference.model import Model
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.inference.request import Request
from aspectlens.inference.topics.competition import competition, set_apart
from aspectlens.inference.topics.definitions import Topic
from aspectlens.inference.topics.settings import TopicSettings
from aspectlens.labels.formats.tuples import parse_line
from aspectlens.training.export import to_onnx, topics_to_onnx
from aspectlens.training.network import OnePassNetwork
from aspectlens.training.topics.batches import TopicBatch, topic_sentences
from aspectlens.training.topics.network import TopicNetwork
from aspectlens.training.topics.states import States
from aspectlens.training.topics.trainer import TopicTrainer
from recipes.config import MODEL_LABELLED
from recipes.schemes import read_schemes

REVIEWS = [
    parse_line("good food####[['food', 'food', 'positive', 'good']]"),
    parse_line("bad wine####[['wine', 'wine', 'negative', 'bad']]"),
    parse_line("the but was####[]"),
]
TOPICS = {name: Topic(name) for name in ("food", "wine")}


def trained_folder(tokenizer, folder):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 128}
    config = transformers.BertConfig(
        vocab_size=16, num_hidden_layers=2, num_attention_heads=2, **sizes
    )
    ours, untouched, start = (transformers.BertModel(config, False).eval() for _ in range(3))
    untouched.load_state_dict(ours.state_dict())
    graph = to_onnx(OnePassNetwork(ours, OPINION_HEADS)).SerializeToString()
    network = TopicNetwork(start, layers=2)
    batch = TopicBatch([sentence for r in REVIEWS for sentence in topic_sentences(r)], TOPICS)
    trainer = TopicTrainer(network, States(ours, untouched), PieceEncoder(tokenizer))
    trainer.train([batch] * 150, folder / "checkpoint")
    head = TopicHead(topics_to_onnx(network).SerializeToString(), network.settings())
    return ModelFolder("tiny-topics", graph, tokenizer.encode(), topics=head)


@pytest.mark.parametrize("bfloat16", [False, True])
def test_a_trained_topic_network_finds_its_labels_after_export(
    fixtures, tmp_path, monkeypatch, bfloat16
):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: bfloat16)
    tokenizer = (fixtures / "format-1" / "model" / "tokenizer.json").read_text()
    model = Model(trained_folder(tokenizer, tmp_path))
    found = model.analyze(REVIEWS, Request(tuple(TOPICS.values())))
    topics = [{opinion.topic for opinion in review.opinions} - {None} for review in found]
    assert topics == [{"food"}, {"wine"}, set()]
    polarities = [o.polarity for review in model.classify(REVIEWS) for o in review.opinions]
    assert polarities == ["positive", "negative"]


@pytest.mark.parametrize("formula", [competition, set_apart])
def test_topics_compete_alike_in_numpy_and_pytorch(formula):
    settings = TopicSettings(
        1, 1, 2, 1, separation=0.5, unlisted_fit=1, unlisted_decay=0.5, offset=2
    )
    values = np.random.default_rng(0).normal(size=(4, 6))
    in_numpy = formula(values, settings, np)
    assert not np.allclose(in_numpy, values)
    np.testing.assert_allclose(formula(torch.tensor(values), settings, torch), in_numpy)


def test_schemes_use_their_own_topics_and_some_are_left_out():
    trained, left_out = read_schemes(MODEL_LABELLED)
    assert left_out and not any(scheme in trained for scheme in left_out)
    for scheme in trained + left_out:
        assert {o.topic for r in scheme.reviews for o in r.opinions} == set(scheme.topics)
