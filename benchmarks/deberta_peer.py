"""The speed of a pipeline with the shape of DeBERTa-base, or of BERT-base."""

import time

import torch
from transformers import BertConfig, BertModel, DebertaV2Config, DebertaV2Model

_BATCH, _TOKENS = 32, 19
# One pass finds the aspects, and one more classifies each: 1.1 a sentence in SemEval-2014.
_PASSES_PER_SENTENCE = 2.1


def baseline_model() -> DebertaV2Model:
    """Its weights are random, so it stands in for speed only."""
    config = DebertaV2Config(
        hidden_size=768,
        num_hidden_layers=12,
        num_attention_heads=12,
        intermediate_size=3072,
        relative_attention=True,
        position_buckets=256,
        pos_att_type=["p2c", "c2p"],
    )
    return DebertaV2Model(config).eval()


def bert_model() -> BertModel:
    return BertModel(BertConfig()).eval()


@torch.inference_mode()
def baseline_speed(model: torch.nn.Module, batches: int) -> float:
    started = time.process_time()
    for _ in range(batches):
        model(torch.randint(1000, 30000, (_BATCH, _TOKENS)))
    return batches * _BATCH / _PASSES_PER_SENTENCE / (time.process_time() - started)
