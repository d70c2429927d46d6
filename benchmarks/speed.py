"""Sentences a second, as a ratio to a DeBERTa-base pipeline's on the same cores."""

import argparse
import time
from itertools import islice
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import torch
from transformers import DebertaV2Config, DebertaV2Model

from aspectlens.inference.folder import TOKENIZER
from aspectlens.inference.manifest import BUNDLED
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.text.sentences import split_sentences
from benchmarks import corpus
from benchmarks.process import measure, write_reviews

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


@torch.inference_mode()
def baseline_speed(model: DebertaV2Model, batches: int) -> float:
    started = time.perf_counter()
    for _ in range(batches):
        model(torch.randint(1000, 30000, (_BATCH, _TOKENS)))
    return batches * _BATCH / _PASSES_PER_SENTENCE / (time.perf_counter() - started)


def mean_tokens(sentences: list[str]) -> float:
    encoder = PieceEncoder((BUNDLED / TOKENIZER).read_text("utf-8"))
    return fmean(
        len(encoder.encode(word.form for words in split_sentences(text) for word in words).ids)
        for text in sentences
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds unlabelled/")
    parser.add_argument("--sentences", type=int, default=5_000)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    distinct = corpus.distinct_sentences(corpus.reviews(arguments.data))
    sentences = list(islice(distinct, arguments.sentences))
    print(f"{len(sentences):,} sentences of {mean_tokens(sentences):.1f} tokens on average")
    torch.set_num_threads(arguments.workers)
    model = baseline_model()
    baseline_speed(model, batches=1)  # warms it up
    ratios = []
    with TemporaryDirectory() as folder:
        reviews = write_reviews(Path(folder, "reviews.csv"), sentences)
        for _ in range(arguments.rounds):
            options = ("-o", Path(folder, "out.csv"), "--workers", arguments.workers)
            ours = len(sentences) / measure("analyze", reviews, *options).seconds
            theirs = baseline_speed(model, batches=4)
            ratios.append(ours / theirs)
            print(f"aspectlens {ours:.0f}/s, baseline {theirs:.1f}/s: {ratios[-1]:.1f} times")
    print(f"median: {median(ratios):.1f} times")


if __name__ == "__main__":
    main()
