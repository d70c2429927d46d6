from functools import partial
from random import Random

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")

import onnx

from aspectlens.inference.folder import ModelFolder
from aspectlens.inference.graph import Graph
from aspectlens.inference.manifest import BUNDLED
from aspectlens.inference.model import Model
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.labels.formats.tuples import parse_line
from aspectlens.training import trainer
from aspectlens.training.batches import group_by_length, to_batch
from aspectlens.training.examples import Supervision, sentence_examples
from aspectlens.training.export import to_onnx
from aspectlens.training.network import OnePassNetwork
from aspectlens.training.restore import from_onnx

REVIEWS = [
    parse_line("good food but bad wine####[([1], [0], 'POS'), ([4], [3], 'NEG')]"),
    parse_line("the food was bad####[([1], [3], 'NEG')]"),
]
SCHEDULE = trainer.Schedule(encoder_rate=1e-2, head_rate=1e-2)


@pytest.fixture
def tokenizer(fixtures):
    return (fixtures / "format-1" / "model" / "tokenizer.json").read_text()


@pytest.fixture
def groups(tokenizer):
    supervision = Supervision(judged=True, evidence=True)
    examples = [example for review in REVIEWS for example in sentence_examples(review, supervision)]
    return group_by_length(examples, PieceEncoder(tokenizer), 64, Random(0)) * 80


def tiny_network():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 128}
    config = transformers.BertConfig(
        vocab_size=16, num_hidden_layers=1, num_attention_heads=2, **sizes
    )
    return OnePassNetwork(transformers.BertModel(config, add_pooling_layer=False))


def test_a_trained_network_finds_its_labels_after_export(groups, tokenizer, tmp_path):
    network = tiny_network()
    trainer.train(network, groups, SCHEDULE, tmp_path / "checkpoint")
    graph = to_onnx(network).SerializeToString()

    found = Model.from_folder(ModelFolder("tiny", graph, tokenizer.encode())).analyze(REVIEWS)
    for gold, review in zip(REVIEWS, found, strict=True):
        triplets = [
            [(o.target, o.evidence, o.polarity) for o in r.opinions] for r in (gold, review)
        ]
        assert triplets[0] == triplets[1]

    ids = groups[0][0][1].ids
    with torch.no_grad():
        exact = network(torch.tensor([ids]), torch.ones(1, len(ids)), torch.zeros(1, 3).long())
    for rounded, wanted in zip(Graph(graph).run([ids])[ids][:2], exact, strict=True):
        assert np.linalg.norm(rounded - wanted[0].numpy()) < 0.05 * wanted.norm()


def test_a_stopped_run_ends_like_an_unbroken_one(groups, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "take_steps", partial(trainer.take_steps, steps_per_checkpoint=4))
    unbroken, continued = tiny_network(), tiny_network()
    trainer.train(unbroken, groups[:8], SCHEDULE, tmp_path / "unbroken")
    with pytest.raises(TypeError):
        trainer.train(tiny_network(), [*groups[:6], None, None], SCHEDULE, tmp_path / "stopped")
    trainer.train(continued, [None] * 4 + groups[4:8], SCHEDULE, tmp_path / "stopped")
    torch.testing.assert_close(continued.state_dict(), unbroken.state_dict())


def test_an_exported_network_is_read_back_as_it_was(groups, tmp_path):
    network = tiny_network()
    trainer.train(network, groups[:20], SCHEDULE, tmp_path / "checkpoint")
    restored = from_onnx(to_onnx(network).SerializeToString()).eval()
    batch = to_batch(groups[0])
    with torch.no_grad():
        outputs = [each(batch.ids, batch.mask, batch.dialect) for each in (network, restored)]
    for wanted, rounded in zip(*outputs, strict=True):
        assert (rounded - wanted).norm() < 0.03 * wanted.norm()


def test_an_evidence_dialect_leaves_the_other_heads_alone(groups):
    network, batch = tiny_network().eval(), to_batch(groups[0])
    torch.nn.init.normal_(network.dialects)
    dialect = torch.tensor([Supervision(evidence_dialect=6).dialects] * len(batch.ids))
    with torch.no_grad():
        plain, spoken = (network(batch.ids, batch.mask, d)[0] for d in (batch.dialect, dialect))
        network.lean_evidence_towards(6, 1.0)
        torch.testing.assert_close(network(batch.ids, batch.mask, batch.dialect)[0], spoken)
    assert (plain != spoken).any(1).any(0).nonzero().flatten().tolist() == [6, 7, 8]


@pytest.mark.parametrize("name", ["model.onnx", "topics.onnx"])
def test_no_bundled_weight_can_overflow_a_cpu_without_vnni(name):
    """Such a CPU adds two products of a byte and a weight in 16 bits."""
    graph = onnx.load(BUNDLED / name).graph
    tensors = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    weights = [tensors[n.input[1]] for n in graph.node if n.op_type == "MatMulIntegerToFloat"]
    assert 2 * 255 * max(np.abs(w.astype(int)).max() for w in weights) < 2**15
