"""The training loop. It saves as it goes, and continues from its checkpoint after a stop."""

import logging
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from aspectlens.errors import Notify
from aspectlens.files.writing.atomic import replacing
from aspectlens.training.batches import EncodedExample, to_batch
from aspectlens.training.loss import head_losses
from aspectlens.training.network import OnePassNetwork

Lesson = TypeVar("Lesson")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Schedule:
    encoder_rate: float = 2e-4
    head_rate: float = 1e-3
    rate_decay_per_layer: float = 0.9
    warm_up_share: float = 0.05
    weight_decay: float = 0.05


def train(
    network: OnePassNetwork,
    groups: list[list[EncodedExample]],
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    def losses(group: list[EncodedExample]) -> dict[str, Tensor]:
        batch = to_batch(group)
        with mixed_precision():
            scores, links = network(batch.ids, batch.mask, batch.dialect)
        sums = head_losses(scores, links, batch)
        return {name: loss / batch.mask.sum() for name, loss in sums.items()}

    parameters = rates_by_depth(network, schedule)
    take_steps(network, parameters, groups, losses, schedule.warm_up_share, checkpoint)


def take_steps(
    network: nn.Module,
    parameter_groups: list[dict[str, object]],
    lessons: Sequence[Lesson],
    losses_on: Callable[[Lesson], dict[str, Tensor]],
    warm_up_share: float,
    checkpoint: Path,
    steps_per_checkpoint: int = 200,
    notify: Notify = _log.info,
) -> None:
    """One step on each lesson, in order. Each group of parameters has its `peak` rate."""
    optimizer = torch.optim.AdamW(parameter_groups, fused=True)
    steps_done = _restore(checkpoint, network, optimizer) if checkpoint.exists() else 0
    network.train()
    recent: Counter[str] = Counter()
    started = time.monotonic()
    for step, lesson in enumerate(lessons[steps_done:], steps_done + 1):
        torch.manual_seed(step)  # a continued run draws what an unbroken one would
        progress = (step - 0.5) / len(lessons)
        for parameters in optimizer.param_groups:
            parameters["lr"] = parameters["peak"] * _rate_share(progress, warm_up_share)
        losses = losses_on(lesson)
        torch.autograd.backward(torch.stack(list(losses.values())).sum())
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        recent.update({name: loss.item() for name, loss in losses.items()}, steps=1)
        if step % steps_per_checkpoint == 0 or step == len(lessons):
            _save(checkpoint, network, optimizer, step)
            steps = recent.pop("steps")
            means = " ".join(f"{name} {total / steps:.3f}" for name, total in recent.items())
            minutes = (time.monotonic() - started) / 60
            notify(f"step {step} of {len(lessons)}, {minutes:.1f} min: {means}")
            recent.clear()
    network.eval()


def mixed_precision() -> torch.autocast:
    # Without the instructions, bfloat16 is emulated and slower than float32.
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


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
    state = torch.load(path, weights_only=True)
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["step"])
