"""The teacher: the one-pass heads on an encoder that is too large and slow to ship."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from aspectlens.inference import heads
from aspectlens.inference.decoding import Decoder
from aspectlens.inference.folder import Thresholds
from aspectlens.inference.graph import Outputs, unpadded_batches
from aspectlens.inference.model import Model
from aspectlens.inference.pieces import MAX_PIECES_PER_WORD, Ids, PieceEncoder
from aspectlens.training.network import OnePassNetwork, load_pretrained
from aspectlens.training.trainer import mixed_precision
from recipes.pool import ASTE_DIALECT

ENCODER = "FacebookAI/roberta-base"
CHECKPOINT = Path(".cache/recipe/teacher.pt")
_FROZEN_LAYERS = 3  # they save a sixth of the time
# ASTE marks "good" where DMASTE marks "very good". Halfway gains 9 points of triplet F1 on
# ASTE's dev files, whose scores others publish, and loses 7 on DMASTE's.
_SHARE_OF_ASTE_EVIDENCE = 0.5


class BytePairEncoder(PieceEncoder):
    """In lower case, as most labelled sets are, and with a space before each word but no mark."""

    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
        self._opening, self._closing = self._tokenizer.encode("").ids
        self._cached_pieces = cache(self._tokenize)

    def _tokenize(self, word: str) -> list[int]:
        spaced = word.lower() if word[0] in ".,!?;:')%" else f" {word.lower()}"
        return self._tokenizer.encode(spaced, add_special_tokens=False).ids[:MAX_PIECES_PER_WORD]


def untrained_network() -> OnePassNetwork:
    network = load_pretrained(ENCODER)
    network.encoder.embeddings.requires_grad_(False)
    network.encoder.encoder.layer[:_FROZEN_LAYERS].requires_grad_(False)
    return network


class Teacher(Model):
    """The trained network, decoded as the bundled model is."""

    def __init__(self) -> None:
        self.name, self.digest, self.reads_topics, self._topics = "teacher", "", False, None
        self.network = untrained_network().eval()
        self.network.load_state_dict(torch.load(CHECKPOINT, weights_only=True)["network"])
        dialect = self.network.dialects.data[ASTE_DIALECT].T[heads.EVIDENCE_TAGS]
        self.network.scores.weight.data[heads.EVIDENCE_TAGS] += _SHARE_OF_ASTE_EVIDENCE * dialect
        self._graph = _TorchGraph(self.network)
        self._encoder = BytePairEncoder()
        self._decoder = Decoder(Thresholds(), temperature=1)


class _TorchGraph:
    def __init__(self, network: OnePassNetwork) -> None:
        self._network = network

    def run(self, inputs: Iterable[Ids], topics: None = None) -> dict[Ids, Outputs]:
        outputs = {}
        # Outside inference mode, and in one block, autocast converts each weight only once.
        with torch.no_grad(), mixed_precision():
            for batch in unpadded_batches(inputs):
                ids = torch.tensor(batch)
                results = self._network(ids, torch.ones_like(ids), torch.zeros_like(ids[:, 0]))
                outputs.update(zip(batch, map(Outputs, *map(np.asarray, results)), strict=True))
        return outputs
