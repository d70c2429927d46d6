import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from transformers import BertConfig, BertModel

from aspectlens.inference import heads
from aspectlens.inference.graph import open_session
from aspectlens.training.export import to_onnx
from aspectlens.training.network import OnePassNetwork
from aspectlens.training.restore import from_onnx
from recipes.shrinking.pruning import product_weights, prune
from recipes.shrinking.stage import Loss

IDS = torch.randint(200, (40, 30), generator=torch.Generator().manual_seed(0))
ONE_HEAD, HALF_THE_UNITS = 4 * 32 * 8, 2 * 32 * 32


def states(network):
    return network.encoder(IDS).last_hidden_state


@pytest.fixture
def pruned():
    """The first layer has an idle head, and the second each of its units twice."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "max_position_embeddings": 128}
    config = BertConfig(vocab_size=200, num_hidden_layers=2, num_attention_heads=4, **sizes)
    config.initializer_range = 0.2
    network = OnePassNetwork(BertModel(config, add_pooling_layer=False)).eval()
    first, second = network.encoder.encoder.layer
    first.attention.output.dense.weight.data[:, 8:16] = 0
    second.intermediate.dense.weight.data[32:] = second.intermediate.dense.weight.data[:32]
    second.output.dense.weight.data[:, 32:] = 0.2 * second.output.dense.weight.data[:, :32]
    before = states(network).detach()
    probes = ((states(network) * torch.randn_like(before)).sum() for _ in range(2))
    prune(network.encoder, product_weights(network.encoder) - ONE_HEAD - HALF_THE_UNITS, probes)
    return network.requires_grad_(False), before


def test_pruning_takes_what_is_not_needed_and_refits_the_rest(pruned):
    network, before = pruned
    widths = [
        (layer.attention.self.key.out_features, layer.intermediate.dense.out_features)
        for layer in network.encoder.encoder.layer
    ]
    assert widths == [(24, 64), (32, 32)]
    assert (states(network) - before).norm() < 0.03 * before.norm()


def test_a_pruned_network_runs_as_a_graph_and_is_read_back(pruned):
    network, _ = pruned
    graph, exact = to_onnx(network).SerializeToString(), states(network)
    [run] = open_session(graph).run(["states"], {"ids": IDS.numpy()})
    for rounded in (torch.from_numpy(run), states(from_onnx(graph, heads.ALL_HEADS).eval())):
        assert (rounded - exact).norm() < 0.06 * exact.norm()


def test_a_gain_lowers_the_mean_loss_but_not_the_worst():
    assert Loss.between({"a": 80, "b": 60}, {"a": 78, "b": 61}) == (0.5, 2)
