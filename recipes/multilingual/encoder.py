"""The stage that makes the pretrained encoder small: fewer pieces, and their vectors coded."""

import json
from collections.abc import Iterable
from pathlib import Path

import torch

from aspectlens.inference.pieces import PieceEncoder
from aspectlens.training.coded_table import CodedTable
from recipes.pretrained import load_encoder, tokenizer_json

_PIECES = 100_000
_SPECIAL = 4


def write_small_encoder(name: str, words: Iterable[str], folder: Path) -> None:
    """It keeps the pieces of `words`, and then the commonest of the others in the same scripts."""
    tokenizer = json.loads(tokenizer_json(name))
    vocabulary, encoder = tokenizer["model"]["vocab"], PieceEncoder(tokenizer_json(name))
    used = {*range(_SPECIAL), *(piece for word in set(words) for piece in encoder.pieces(word))}
    letters = {letter for piece in used for letter in vocabulary[piece][0]} | {"▁"}

    def rank(piece: int) -> tuple[bool, bool, bool, int]:
        text = vocabulary[piece][0]
        return piece not in used, not letters.issuperset(text), len(text) > 1, piece

    kept = sorted(sorted(range(len(vocabulary) - 1), key=rank)[:_PIECES])
    tokenizer["model"]["vocab"] = [[vocabulary[n][0], round(vocabulary[n][1], 3)] for n in kept]
    tokenizer["added_tokens"] = tokenizer["added_tokens"][:_SPECIAL]
    network = load_encoder(name)
    table = CodedTable.of(network.get_input_embeddings().weight.detach()[kept]).decoded()
    network.set_input_embeddings(torch.nn.Embedding.from_pretrained(table))
    network.config.vocab_size = len(kept)
    network.save_pretrained(folder)
    compact = json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":"))
    (folder / "tokenizer.json").write_text(compact, "utf-8")
