"""Token states of every input, from two encoders that training does not change, kept on disk."""

import hashlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from transformers import BertModel

from aspectlens.files.writing.atomic import replacing
from aspectlens.inference import heads
from aspectlens.inference.graph import open_session, unpadded_batches
from aspectlens.inference.pieces import Ids
from aspectlens.training.trainer import mixed_precision

EARLY, LAST, UNTOUCHED = range(3)
_BATCHES_PER_FILE = 500


class States:
    """The one-pass states come from the exported graph, so they are rounded as they are in use."""

    def __init__(self, graph: bytes, untouched: BertModel, folder: Path) -> None:
        self._session, self._untouched = open_session(graph), untouched
        self._folder = folder / hashlib.sha256(graph).hexdigest()[:12]
        self._folder.mkdir(parents=True, exist_ok=True)
        self._known: dict[Ids, Tensor] = {}
        for path in self._folder.glob("*.pt"):
            self._load(path)

    def add(self, inputs: Iterable[Ids], disguises: dict[Ids, Ids]) -> None:
        """The untouched encoder reads an input's disguise in its place, if it has one."""
        batches = list(unpadded_batches(ids for ids in inputs if ids not in self._known))
        for start in range(0, len(batches), _BATCHES_PER_FILE):
            some = batches[start : start + _BATCHES_PER_FILE]
            with ThreadPoolExecutor(torch.get_num_threads()) as pool:
                ours = list(pool.map(self._one_pass_states, some))
            saved = [
                (torch.tensor(batch), torch.stack([*both, self._plain_states(batch, disguises)], 2))
                for batch, both in zip(some, ours, strict=True)
            ]
            path = self._folder / f"{len(self._known)}.pt"
            with replacing(path) as unfinished:
                torch.save(saved, unfinished)
            self._load(path)

    def padded(self, inputs: list[Ids]) -> tuple[Tensor, Tensor]:
        """States by input, piece and encoder, and the mask of the pieces that are there."""
        states = torch.nn.utils.rnn.pad_sequence([self._known[ids] for ids in inputs], True)
        return states, torch.arange(states.shape[1]) < torch.tensor([*map(len, inputs)])[:, None]

    def _load(self, path: Path) -> None:
        for batch, states in torch.load(path, weights_only=True, mmap=True):
            self._known.update(zip(map(tuple, batch.tolist()), states, strict=True))

    def _one_pass_states(self, batch: list[Ids]) -> list[Tensor]:
        outputs = self._session.run(heads.TOPIC_INPUTS, {"ids": np.array(batch, np.int64)})
        return [torch.from_numpy(states).bfloat16() for states in outputs]

    def _plain_states(self, batch: list[Ids], disguises: dict[Ids, Ids]) -> Tensor:
        with torch.no_grad(), mixed_precision():
            ids = torch.tensor([disguises.get(ids, ids) for ids in batch])
            states: Tensor = self._untouched(ids).last_hidden_state.bfloat16()
        return states
