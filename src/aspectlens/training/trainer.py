"""The training loop. It saves as it goes, and continues from its checkpoint after a stop."""

import logging
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn

from aspectlens.errors import Notify
from aspectlens.files.writing.atomic import replacing
from aspectlens.training.network import OnePassNetwork

Step = TypeVar("Step")

_ADAM = partial(torch.optim.AdamW, fused=True)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Schedule:
    encoder_rate: float = 2e-4
    head_rate: float = 1e-3
    rate_decay_per_layer: float = 0.9
    weight_decay: float = 0.05


@dataclass(frozen=True)
class Steps(Generic[Step]):
    """A run's batches, which need not all be in memory. `after` skips those that are done."""

    count: int
    after: Callable[[int], Iterable[Step]]

    @classmethod
    def of(cls, batches: Sequence[Step]) -> "Steps[Step]":
        return cls(len(batches), lambda done: batches[done:])


def take_steps(
    network: nn.Module,
    parameter_groups: list[dict[str, object]],
    steps: Steps[Step],
    losses_on: Callable[[Step], dict[str, Tensor]],
    checkpoint: Path,
    warm_up_share: float = 0.05,
    steps_per_checkpoint: int = 200,
    notify: Notify = _log.info,
    make_optimizer: Callable[..., torch.optim.Optimizer] = _ADAM,
) -> None:
    """One step on each batch, in order. Each group of parameters has its `peak` rate."""
    optimizer = make_optimizer(parameter_groups)
    steps_done = _restore(checkpoint, network, optimizer) if checkpoint.exists() else 0
    network.train()
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    recent: defaultdict[str, list[Tensor]] = defaultdict(list)
    started = time.monotonic()
    for step, batch in enumerate(steps.after(steps_done), steps_done + 1):
        torch.manual_seed(step)  # a continued run draws what an unbroken one would
        progress = (step - 0.5) / steps.count
        for parameters in optimizer.param_groups:
            parameters["lr"] = parameters["peak"] * _rate_share(progress, warm_up_share)
        losses = losses_on(batch)
        torch.autograd.backward(torch.stack(list(losses.values())).sum())
        torch.nn.utils.clip_grad_norm_(trained, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        for name, loss in losses.items():
            recent[name].append(loss.detach())
        if step % steps_per_checkpoint == 0 or step == steps.count:
            _save(checkpoint, network, optimizer, step)
            means = " ".join(f"{name} {torch.stack(v).mean():.3f}" for name, v in recent.items())
            minutes = (time.monotonic() - started) / 60
            notify(f"step {step} of {steps.count}, {minutes:.1f} min: {means}")
            recent.clear()
    network.eval()


def device_of(network: nn.Module) -> torch.device:
    return next(network.parameters()).device


def mixed_precision(network: nn.Module) -> torch.autocast:
    device = device_of(network).type
    # Without the instructions, a CPU emulates bfloat16, which is slower than float32.
    enabled = device != "cpu" or torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device, torch.bfloat16, enabled=enabled)


def _rate_share(progress: float, warm_up_share: float) -> float:
    return min(progress / warm_up_share, (1 - progress) / (1 - warm_up_share))


def rates_by_depth(network: OnePassNetwork, schedule: Schedule) -> list[dict[str, object]]:
    layers = network.encoder.config.num_hidden_layers
    groups: dict[tuple[float, float], list[torch.nn.Parameter]] = {}
    for name, parameter in network.named_parameters():
        rate = schedule.head_rate
        if name.startswith("encoder."):
            layer = re.search(r"layer\.(\d+)", name)
            depth = layers - 1 - int(layer[1]) if layer else layers
            rate = schedule.encoder_rate * schedule.rate_decay_per_layer**depth
        if parameter.requires_grad:
            decay = schedule.weight_decay if parameter.ndim > 1 else 0.0
            groups.setdefault((rate, decay), []).append(parameter)
    return [
        {"params": parameters, "peak": rate, "weight_decay": decay}
        for (rate, decay), parameters in groups.items()
    ]


def _save(path: Path, network: nn.Module, optimizer: torch.optim.Optimizer, step: int) -> None:
    state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "step": step}
    with replacing(path) as unfinished:
        torch.save(state, unfinished)


def _restore(path: Path, network: nn.Module, optimizer: torch.optim.Optimizer) -> int:
    state = torch.load(path, "cpu", weights_only=True)
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["step"])
