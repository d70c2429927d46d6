"""The teacher: the one-pass heads on an encoder that is too large and slow to ship."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download

from aspectlens.inference.pieces import MAX_PIECES_PER_WORD, PieceEncoder
from aspectlens.training.network import OnePassNetwork, load_pretrained
from aspectlens.training.trainer import mixed_precision
from recipes.pool import ASTE_DIALECT
from recipes.unrounded import Unrounded

ENCODER = "FacebookAI/roberta-base"
CHECKPOINT = Path(".cache/recipe/teacher.pt")
_FROZEN_LAYERS = 3  # they save a sixth of the time
# ASTE marks "good" where DMASTE marks "very good". Halfway gains 9 points of triplet F1 on
# ASTE's dev files, whose scores others publish, and loses 7 on DMASTE's.
_SHARE_OF_ASTE_EVIDENCE = 0.5


class BytePairEncoder(PieceEncoder):
    """In lower case, as most labelled sets are, and with a space before each word but no mark."""

    def __init__(self) -> None:
        super().__init__(
            Path(hf_hub_download(ENCODER, "tokenizer.json")).read_text("utf-8"), "<unk>"
        )

    def _tokenize(self, word: str) -> list[int]:
        spaced = word.lower() if word[0] in ".,!?;:')%" else f" {word.lower()}"
        return self._tokenizer.encode(spaced, add_special_tokens=False).ids[:MAX_PIECES_PER_WORD]


def untrained_network() -> OnePassNetwork:
    network = load_pretrained(ENCODER)
    network.freeze_below(_FROZEN_LAYERS)
    return network


def load_teacher() -> Unrounded:
    network = untrained_network()
    network.load_state_dict(torch.load(CHECKPOINT, weights_only=True)["network"])
    network.lean_evidence_towards(ASTE_DIALECT, _SHARE_OF_ASTE_EVIDENCE)
    return Unrounded(network, BytePairEncoder(), precision=mixed_precision)
