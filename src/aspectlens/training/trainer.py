"""The training loop. It saves as it goes, and continues from its checkpoint after a stop."""

import logging
import re
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import torch

from aspectlens.training.batches import EncodedExample, to_batch
from aspectlens.training.loss import head_losses
from aspectlens.training.network import OnePassNetwork

_log = logging.getLogger(__name__)
_STEPS_PER_CHECKPOINT = 200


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
    """Take one step on each group, in order."""
    optimizer = torch.optim.AdamW(_parameter_groups(network, schedule), fused=True)
    steps_done = _restore(checkpoint, network, optimizer) if checkpoint.exists() else 0
    # Without the instructions, bfloat16 is emulated and slower than float32.
    bfloat16 = torch.cpu._is_avx512_bf16_supported()
    network.train()
    recent: Counter[str] = Counter()
    started = time.monotonic()
    for step, group in enumerate(groups[steps_done:], steps_done + 1):
        torch.manual_seed(step)  # a continued run draws what an unbroken one would
        progress = (step - 0.5) / len(groups)
        for parameters in optimizer.param_groups:
            parameters["lr"] = parameters["peak"] * _rate_share(progress, schedule.warm_up_share)
        batch = to_batch(group)
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
            scores, links = network(batch.ids, batch.mask, batch.dialect)
        losses = head_losses(scores, links, batch)
        torch.autograd.backward(torch.stack(list(losses.values())).sum() / batch.mask.sum())
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        recent.update({name: loss.item() for name, loss in losses.items()}, sentences=len(group))
        if step % _STEPS_PER_CHECKPOINT == 0 or step == len(groups):
            _save(checkpoint, network, optimizer, step)
            sentences = recent.pop("sentences")
            means = " ".join(f"{name} {total / sentences:.3f}" for name, total in recent.items())
            minutes = (time.monotonic() - started) / 60
            _log.info("step %d of %d, %.1f min: %s", step, len(groups), minutes, means)
            recent.clear()
    network.eval()


def _rate_share(progress: float, warm_up_share: float) -> float:
    return min(progress / warm_up_share, (1 - progress) / (1 - warm_up_share))


def _parameter_groups(network: OnePassNetwork, schedule: Schedule) -> list[dict[str, object]]:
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


def _save(path: Path, network: OnePassNetwork, optimizer: torch.optim.Optimizer, step: int) -> None:
    unfinished = path.with_suffix(".partial")
    state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "step": step}
    torch.save(state, unfinished)
    unfinished.replace(path)


def _restore(path: Path, network: OnePassNetwork, optimizer: torch.optim.Optimizer) -> int:
    state = torch.load(path, weights_only=True)
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["step"])
