import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")

import onnx

from aspectlens.inference import heads
from aspectlens.inference.folder import ModelFolder
from aspectlens.inference.graph import Graph
from aspectlens.inference.manifest import BUNDLED, MULTILINGUAL
from aspectlens.inference.model import Model
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.labels.formats.tuples import parse_line
from aspectlens.training import trainer
from aspectlens.training.batches import Inputs, Labels, input_arrays, label_arrays
from aspectlens.training.examples import Supervision, sentence_examples
from aspectlens.training.export import to_onnx
from aspectlens.training.loss import head_losses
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
def batch(tokenizer):
    supervision = Supervision(judged=True, evidence=True)
    examples = [example for review in REVIEWS for example in sentence_examples(review, supervision)]
    encoded = [PieceEncoder(tokenizer).encode(example.words) for example in examples]
    return Inputs.of(input_arrays(encoded)), Labels.of(label_arrays(examples))


def train(network, batches, checkpoint):
    def losses(batch):
        inputs, labels = batch
        return head_losses(network(inputs, labels.styles), labels)

    rates, steps = trainer.rates_by_depth(network, SCHEDULE), trainer.Steps.of(batches)
    trainer.take_steps(network, rates, steps, losses, checkpoint, steps_per_checkpoint=4)


def flat(scores):
    return torch.cat([*scores.by_head.values(), scores.links], -1)


def tiny_network():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 128}
    config = transformers.BertConfig(
        vocab_size=16, num_hidden_layers=1, num_attention_heads=2, **sizes
    )
    return OnePassNetwork(
        transformers.BertModel(config, add_pooling_layer=False), heads.OPINION_HEADS
    )


def test_a_trained_network_finds_its_labels_after_export(batch, tokenizer, tmp_path):
    network = tiny_network()
    train(network, [batch] * 80, tmp_path / "checkpoint")
    graph = to_onnx(network).SerializeToString()

    folder = ModelFolder("tiny", graph, tokenizer.encode())
    found = Model(folder).analyze(REVIEWS)
    for gold, review in zip(REVIEWS, found, strict=True):
        triplets = [
            [(o.target, o.evidence, o.polarity) for o in r.opinions] for r in (gold, review)
        ]
        assert triplets[0] == triplets[1]

    inputs, labels = batch
    ids, pieces = tuple(inputs.ids[0].tolist()), inputs.pieces[0].numpy()
    rounded = Graph(folder).run([ids])[ids]
    parts = [*(rounded.scores.values()), rounded.links[:, pieces]]
    with torch.no_grad():
        exact = flat(network(inputs, labels.styles))[0]
    assert np.linalg.norm(np.hstack(parts)[pieces] - exact.numpy()) < 0.05 * exact.norm()


def test_a_stopped_run_ends_like_an_unbroken_one(batch, tmp_path):
    unbroken, continued = tiny_network(), tiny_network()
    train(unbroken, [batch] * 8, tmp_path / "unbroken")
    with pytest.raises(TypeError):
        train(tiny_network(), [batch] * 6 + [None] * 2, tmp_path / "stopped")
    train(continued, [None] * 4 + [batch] * 4, tmp_path / "stopped")
    torch.testing.assert_close(continued.state_dict(), unbroken.state_dict())


def test_an_exported_network_is_read_back_as_it_was(batch, tmp_path):
    network, (inputs, labels) = tiny_network(), batch
    train(network, [batch] * 20, tmp_path / "checkpoint")
    restored = from_onnx(to_onnx(network).SerializeToString(), network.heads).eval()
    with torch.no_grad():
        wanted, rounded = (flat(each(inputs, labels.styles)) for each in (network, restored))
    assert (rounded - wanted).norm() < 0.03 * wanted.norm()


def test_an_evidence_style_leaves_the_other_heads_alone(batch):
    network, (inputs, labels) = tiny_network().eval(), batch
    torch.nn.init.normal_(network.styles)
    styles = torch.tensor([Supervision(evidence_style=6).styles] * len(inputs.ids))
    with torch.no_grad():
        plain, styled = (network(inputs, each).by_head for each in (labels.styles, styles))
        network.lean_towards(heads.EVIDENCE, network.styles[2, 6])
        torch.testing.assert_close(network(inputs, labels.styles).by_head, styled)
    assert [head for head in plain if not plain[head].equal(styled[head])] == [heads.EVIDENCE]


@pytest.mark.parametrize("folder", [BUNDLED, MULTILINGUAL], ids=["English", "multilingual"])
@pytest.mark.parametrize("name", ["model.onnx", "topics.onnx", "quotes.onnx"])
def test_no_bundled_weight_can_overflow_a_cpu_without_vnni(folder, name):
    """Such a CPU adds two products of a byte and a weight in 16 bits."""
    graph = onnx.load(folder / name).graph
    tensors = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    weights = [tensors[n.input[1]] for n in graph.node if n.op_type == "MatMulIntegerToFloat"]
    assert 2 * 255 * max(np.abs(w.astype(int)).max() for w in weights) < 2**15
