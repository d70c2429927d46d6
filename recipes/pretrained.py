"""Pretrained encoders and their tokenizers, from Hugging Face or from a folder."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from transformers import AutoModel, BertModel

from aspectlens.inference.pieces import PieceEncoder


class CaselessEncoder(PieceEncoder):
    """A teacher's encoder, which sees no case or spacing: most labelled sets have lost both."""

    def spelling(self, word: str) -> str:
        word = super().spelling(word).lower()
        return word if word[0] in ".,!?;:')%" else f" {word}"


def tokenizer_json(name: str) -> str:
    local = Path(name, "tokenizer.json")
    return (local if local.exists() else Path(hf_hub_download(name, local.name))).read_text("utf-8")


def vocabulary(name: str) -> dict[str, int]:
    return Tokenizer.from_str(tokenizer_json(name)).get_vocab()


def load_encoder(name: str, dropout: float = 0.0) -> BertModel:
    # cuDNN's attention makes a new plan for every shape of batch, and ours all differ.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return AutoModel.from_pretrained(
        name,
        add_pooling_layer=False,
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=0.0,
        dtype="float32",
        # On a CPU the fused kernel is slow to go backwards in bfloat16.
        attn_implementation="sdpa" if torch.cuda.is_available() else "eager",
    )
