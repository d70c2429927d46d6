"""LGAJM (Wang et al. 2020), and its ablations LAM and GAM. The numbers are its equations'."""

import torch
from torch import Tensor, nn

from aspectlens.papers.training import layers
from aspectlens.papers.training.layers import WIDTH
from aspectlens.papers.training.network import Inputs, Network, NetworkConfig, Outputs

# The paper gives none of these.
_HEADS = 4
_POSITION_WIDTH = 50
_FILTERS = 100


class LocalAttention(nn.Module):
    def __init__(self, width: int, aspect_width: int) -> None:
        super().__init__()
        self.w = nn.Linear(aspect_width, width, bias=False)

    def forward(self, h: Tensor, a_avg: Tensor, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """The output at each word, and each word's weight."""
        nearness = layers.nearness(inputs.target, inputs.mask)  # (8), (9)
        k = torch.tanh((h * self.w(a_avg)[:, None]).sum(-1))  # (10)
        weights = layers.masked_softmax(nearness * k, inputs.mask)  # (11), (12)
        return weights[..., None] * h, weights  # (13)


class GlobalAttention(nn.Module):
    def __init__(self, width: int, position_width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.d_k = heads, width // heads
        self.position = layers.DistanceVectors(position_width)
        self.w_qkv = nn.Linear(width + position_width, 3 * width, bias=False)
        self.w_o = nn.Linear(width, width, bias=False)

    def forward(self, h: Tensor, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """The output at each word, and the weight that the target's words give to each word."""
        placed = torch.cat([h, self.position(inputs.target)], -1)  # (14)
        by_head = self.w_qkv(placed).reshape(h.shape[0], -1, 3, self.heads, self.d_k)
        q, k, v = by_head.permute(2, 0, 3, 1, 4).unbind(0)  # (15)
        scores = q @ k.transpose(2, 3) / self.d_k**0.5
        weights = layers.masked_softmax(scores, inputs.mask[:, None, None])  # (16)
        m_global = self.w_o((weights @ v).transpose(1, 2).flatten(2))  # (17)
        return m_global, layers.masked_mean(weights.mean(1), inputs.target)


class _Base(Network):
    """What the three models share: all that comes before and after the attention."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config, _FILTERS)
        self.bigru = layers.BiRecurrent(nn.GRU, 2 * self.vectors.width, WIDTH)
        self.convolution = layers.Trigrams(WIDTH, _FILTERS)

    def forward(self, inputs: Inputs) -> Outputs:
        a_avg = self.vectors.mean(inputs.aspect)  # (1)
        s = layers.joined_to_each(self.vectors(inputs.words), a_avg)  # (2)
        h = self.bigru(s, inputs.mask)  # (3) to (7), but PyTorch resets after U in (5)
        m, weights = self.attend(h, a_avg, inputs)
        c = self.convolution(m, inputs.mask)  # (20)
        z = c.max(1).values  # (21); padding is 0 there, and no c is below 0
        return {"polarity": self.output(z)[:, None], **weights}  # (22)

    def attend(self, h: Tensor, a_avg: Tensor, inputs: Inputs) -> tuple[Tensor, Outputs]:
        raise NotImplementedError


class Lgajm(_Base):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        self.local_attention = LocalAttention(WIDTH, self.vectors.width)
        self.global_attention = GlobalAttention(WIDTH, _POSITION_WIDTH, _HEADS)
        self.v = nn.Linear(WIDTH, 1, bias=False)

    def attend(self, h: Tensor, a_avg: Tensor, inputs: Inputs) -> tuple[Tensor, Outputs]:
        m_local, local_weights = self.local_attention(h, a_avg, inputs)
        m_global, global_weights = self.global_attention(h, inputs)
        f = torch.sigmoid(self.v(h))  # (18)
        local_part, global_part = f * m_local, (1 - f) * m_global
        local_size, global_size = local_part.norm(dim=-1), global_part.norm(dim=-1)
        return local_part + global_part, {  # (19)
            "local": local_weights,
            "global": global_weights,
            "gate": f[..., 0],
            "local_share": local_size / (local_size + global_size).clamp(min=1e-12),
        }


class Lam(_Base):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        self.local_attention = LocalAttention(WIDTH, self.vectors.width)

    def attend(self, h: Tensor, a_avg: Tensor, inputs: Inputs) -> tuple[Tensor, Outputs]:
        m_local, weights = self.local_attention(h, a_avg, inputs)
        return m_local, {"local": weights}


class Gam(_Base):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        self.global_attention = GlobalAttention(WIDTH, _POSITION_WIDTH, _HEADS)

    def attend(self, h: Tensor, a_avg: Tensor, inputs: Inputs) -> tuple[Tensor, Outputs]:
        m_global, weights = self.global_attention(h, inputs)
        return m_global, {"global": weights}
