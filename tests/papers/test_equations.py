"""The two papers' equations, on numbers small enough to work by hand."""

from dataclasses import replace
from math import exp, log, sqrt, tanh

import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from aspectlens.papers.architectures.aarcnn import Aarcnn, AarcnnPrinted, CnnAttention
from aspectlens.papers.architectures.lgajm import GlobalAttention, Lgajm, LocalAttention
from aspectlens.papers.architectures.td_lstm import reading_orders
from aspectlens.papers.training import layers
from aspectlens.papers.training.examples import Examples
from aspectlens.papers.training.network import Inputs, NetworkConfig
from aspectlens.papers.training.settings import PAPER
from aspectlens.papers.training.trainer import Trainer, loss

# Row 0 is padding.
TABLE = torch.tensor([[0.0, 0], [1, 0], [0, 2], [3, 4]])
SETTING = replace(PAPER["topic"], dropout=0, entity_share=0.75, printed_readout=False)


def inputs(words, target=None, aspect=(1,), entities=((1,),), attributes=((2,),)):
    rows = (words, target or [0] * len(words), [0] * len(words), aspect)
    return Inputs(
        *(torch.tensor([row]) for row in rows), *map(torch.tensor, (entities, attributes))
    )


def softmax(*scores):
    return [exp(score) / sum(map(exp, scores)) for score in scores]


def put(parameter, values):
    parameter.data = torch.tensor(values, dtype=torch.float32)


def close(given, wanted):
    torch.testing.assert_close(given.detach(), torch.tensor(wanted, dtype=torch.float32))


class Fixed(torch.nn.Module):
    def __init__(self, value):
        super().__init__()
        self.value = value

    def forward(self, *given):
        self.given = given
        return self.value


def test_lgajm_1_and_2_join_the_mean_of_the_target_words_to_each_word():
    network = Lgajm(NetworkConfig(TABLE, 3, SETTING))
    network.bigru = Fixed(torch.zeros(1, 3, layers.WIDTH))
    network(inputs([1, 2, 3], [0, 1, 1], aspect=[2, 3, 0]))
    close(network.bigru.given[0], [[[1, 0, 1.5, 3], [0, 2, 1.5, 3], [3, 4, 1.5, 3]]])


def test_lgajm_3_to_7_are_a_standard_bidirectional_gru():
    ours = layers.BiRecurrent(torch.nn.GRU, 2, 6)
    standard = torch.nn.GRU(2, 3, batch_first=True, bidirectional=True)
    backward = {
        f"{name}_reverse": value for name, value in ours.backward.cells.state_dict().items()
    }
    standard.load_state_dict(ours.onward.cells.state_dict() | backward)
    words = torch.tensor([[3, 1, 2, 0, 0]])
    torch.testing.assert_close(
        ours(TABLE[words], words > 0)[:, :3], standard(TABLE[words[:, :3]])[0]
    )


def test_lgajm_8_and_9_go_by_the_sentence_s_own_length():
    given = inputs([1, 1, 1, 1, 1, 0, 0], [0, 0, 1, 1, 0, 0, 0])
    assert layers.target_distances(given.target)[0, :5].tolist() == [2, 1, 0, 0, 1]
    close(layers.nearness(given.target, given.mask)[0, :5], [0.6, 0.8, 1, 1, 0.8])


def test_lgajm_10_to_13():
    attention = LocalAttention(width=2, aspect_width=1)
    put(attention.w.weight, [[1], [-1]])
    h = torch.tensor([[[1.0, 0], [0, 0.5], [9, 1]]])
    output, weights = attention(h, torch.tensor([[0.5]]), inputs([1, 1, 0], [1, 0, 0]))
    first, second = softmax(1 * tanh(0.5), 0.5 * tanh(-0.25))
    close(weights, [[first, second, 0]])
    close(output, [[[first, 0], [0, 0.5 * second], [0, 0]]])


def test_lgajm_14_to_17():
    attention = GlobalAttention(width=4, position_width=1, heads=2)
    put(attention.position.weight, [[0], [3], [7]])
    identity, position = torch.eye(4, 5), torch.zeros(4, 5)
    position[3, 4] = 1  # the last value also takes in the position
    put(attention.w_qkv.weight, torch.cat([identity, identity, identity + position]).tolist())
    put(attention.w_o.weight, (2 * torch.eye(4)).tolist())
    h = torch.tensor([[[1.0, 1, 2, 0], [0, 1, 0, 0], [9, 9, 9, 9]]])
    output, weights = attention(h, inputs([1, 1, 0], [1, 0, 0]))
    one, two = softmax(2 / sqrt(2), 1 / sqrt(2)), softmax(4 / sqrt(2), 0)
    close(output[0, 0], [2 * one[0], 2, 2 * 2 * two[0], 2 * 3 * two[1]])
    close(weights, [[(one[0] + two[0]) / 2, (one[1] + two[1]) / 2, 0]])


def test_lgajm_18_and_19():
    network = Lgajm(NetworkConfig(TABLE, 3, SETTING))
    network.local_attention = Fixed((torch.tensor([[[4.0, 0]]]), None))
    network.global_attention = Fixed((torch.tensor([[[0, 8.0]]]), None))
    put(network.v.weight, [[log(3), 0]])
    m, maps = network.attend(torch.tensor([[[1.0, 5]]]), None, None)
    close(maps["gate"], [[0.75]])
    close(m, [[[3, 2]]])
    close(maps["local_share"], [[3 / 5]])


def test_lgajm_20_to_22():
    network = Lgajm(NetworkConfig(TABLE, 2, SETTING))
    network.attend = lambda *_: (torch.tensor([[[1.0], [2], [-3], [50]]]), {})
    put(network.convolution.filters.weight, [[1, 10, 100], [1, 0, 0]])
    put(network.convolution.filters.bias, [0, -5])
    put(network.output.weight, [[1, 1], [-1, 0]])
    put(network.output.bias, [0, 1])
    # The first filter gives 210, -279 and -28; the second never gets above 0.
    close(network(inputs([1, 1, 1, 0], [1, 0, 0, 0]))["polarity"], [[[210, -209]]])


def test_aarcnn_attention_is_the_mean_of_its_filters_between_start_and_end():
    attention = CnnAttention(width=1, filters=2)
    put(attention.start, [5])
    put(attention.end, [7])
    put(attention.convolution.filters.weight, [[1, 0, 1], [0, -1, 0]])
    put(attention.convolution.filters.bias, [0, 0])
    weights = attention(torch.tensor([[[1.0], [-2], [0]]]), torch.tensor([[True, True, False]]))
    means = [sum(log(1 + exp(c)) for c in filters) / 2 for filters in [(5 - 2, -1), (1 + 7, 2)]]
    close(weights, [[*means, 0]])


def worked_aarcnn(kind):
    network = kind(NetworkConfig(TABLE, 2, SETTING))
    network.memory = Fixed(torch.tensor([[[1.0, 0], [-2, 1], [0, 0]]]))
    network.attention = Fixed(torch.tensor([[2, 0.5, 0]]))
    put(network.output.bias, [0, 1])
    return network, inputs([1, 1, 0], entities=[[1, 0], [2, 3]], attributes=[[2], [1]])


def test_aarcnn_7_to_9_and_detection():
    network, given = worked_aarcnn(Aarcnn)
    # r is (2, 0) and (-1, 0.5). A is 3/4 (1, 0) + 1/4 (0, 2), and 3/4 (1.5, 3) + 1/4 (1, 0).
    close(network(given)["rows"], [[[1.5, -0.5, 0], [2.75, -0.25, 0]]])
    close(network(given)["detection"], [[1.5, 2.75]])
    network.attention.value = torch.tensor([[-2, 0.5, 0]])
    close(network(given)["detection"], [[-0.5, -0.25]])  # not the padding's 0


def test_aarcnn_10_as_printed_reads_the_row():
    network, given = worked_aarcnn(AarcnnPrinted)
    put(network.output.weight, [[1, 2] + [9] * 98, [0, -4] + [9] * 98])
    close(network(given)["polarity"][0, 0], [1.5 - 1, 2 + 1])


def test_aarcnn_10_pooled_attends_with_the_row():
    network, given = worked_aarcnn(Aarcnn)
    put(network.output.weight, [[1, 0], [0, 1]])
    first, second = softmax(1.5, -0.5)
    close(network(given)["polarity"][0, 0], [first - 2 * second, second + 1])


def test_aarcnn_11_sums_over_labels_and_adds_detection():
    outputs = {
        "polarity": torch.tensor([[[log(3), 0], [5, 0]]]),
        "detection": torch.tensor([[log(4), 0]]),
    }
    batch = Examples(None, torch.tensor([[[2.0, 1], [0, 0]]]), torch.tensor([[1.0, 0]]))
    close(loss(outputs, batch), -(2 * log(0.75) + log(0.25)) - log(0.8) - log(0.5))


def test_aarcnn_11_penalises_the_softmax_weights_in_the_paper_s_setting():
    network = Aarcnn(NetworkConfig(TABLE, 2, PAPER["topic"]))
    before = network.output.weight.detach().clone()
    many = Inputs(*(part.expand(64, -1) for part in inputs([1, 2])[:4]), *inputs([1])[4:])
    unlabelled = Examples(many, torch.zeros(64, 1, 2), torch.zeros(64, 1))
    Trainer(network, PAPER["topic"], seed=1).run_epoch(unlabelled)
    # Each of the two batches bears half of λ = 3.
    close(network.output.weight, (before * (1 - 0.01 * 2 * 1.5) ** 2).tolist())


@pytest.mark.parametrize(
    ("target", "left", "right"),
    [([0, 1, 1, 0, 0], [0, 1, 2], [3, 2, 1]), ([0] * 5, [0, 1, 2, 3, 5, 6], [3, 2, 1, 0, 5, 6])],
)
def test_td_lstm_ends_on_the_target_or_else_on_the_topic_s_words(target, left, right):
    orders = reading_orders(inputs([1, 1, 1, 1, 0], target, aspect=[2, 3, 0]))
    assert [order[mask].tolist() for order, mask in orders] == [left, right]
