"""How a model is trained: as its paper prints it, or by the best of four shared candidates."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from aspectlens.papers.runtime.queries import Subject

SettingName = Literal["tuned", "paper"]
# Each architecture's place in CANDIDATES, as recipes/tune_papers.py chose it.
TUNED = Path(__file__).parent / "tuned.json"


@dataclass(frozen=True)
class Setting:
    """The hyperparameters of a run."""

    rate: float
    # The share of the word vectors' values that are dropped, and that of whole words.
    dropout: float
    word_dropout: float = 0.0
    optimizer: Literal["adam", "sgd"] = "adam"
    batch_size: int = 32
    # Epochs without a better dev score before training stops.
    patience: int = 4
    # A checkpoint is the mean of the weights over its epoch, not those of the last step.
    averaged: bool = True
    # Every weight starts within this distance of 0. None leaves PyTorch's own start.
    start_range: float | None = None
    # AARCNN's α (Eq. 8), its λ (Eq. 11), and whether Eq. 10 is read as printed.
    entity_share: float = 0.5
    output_penalty: float = 0.0
    printed_readout: bool = False
    # The SVM's C.
    cost: float = 0.01


CANDIDATES = (
    Setting(rate=0.003, dropout=0.3, word_dropout=0.1, entity_share=0.5, cost=0.003),
    Setting(rate=0.002, dropout=0.5, word_dropout=0.15, entity_share=0.7, cost=0.01),
    Setting(rate=0.003, dropout=0.6, word_dropout=0.1, entity_share=0.5, cost=0.03),
    Setting(rate=0.002, dropout=0.7, word_dropout=0.0, entity_share=0.7, cost=0.1),
)

# LGAJM's paper for models of targets, and AARCNN's for models of topics.
PAPER: dict[Subject, Setting] = {
    "target": Setting(rate=0.0005, dropout=0.5, patience=8, averaged=False, start_range=0.01),
    "topic": Setting(
        rate=0.01,
        dropout=0.5,
        optimizer="sgd",
        patience=8,
        averaged=False,
        output_penalty=3.0,
        printed_readout=True,
    ),
}


def setting_for(architecture: str, subject: Subject, name: SettingName) -> Setting:
    """An architecture's setting. One that was tuned for one subject keeps it for the other."""
    if name == "paper":
        return PAPER[subject]
    chosen: dict[Subject, int] = json.loads(TUNED.read_bytes())[architecture]
    return CANDIDATES[chosen.get(subject, next(iter(chosen.values())))]
