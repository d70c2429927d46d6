"""Which English word each translated word stands for, so that an English teacher can teach it."""

from collections.abc import Sequence
from itertools import compress

import torch
from torch import Tensor
from torch.nn import functional
from transformers import BertModel

from aspectlens.inference import heads
from aspectlens.inference.pieces import Encoded, PieceEncoder
from aspectlens.training.batches import TAGGERS, Inputs, input_arrays
from aspectlens.training.network import Scores
from aspectlens.training.quote_network import mean_state
from aspectlens.training.trainer import device_of, mixed_precision
from recipes.multilingual.corpus import Translation

_AT_ONCE = 128
_DEPTH = 0.75  # the last layers blur words into their sentence
_SHARPNESS = 40
_LEAST_SHARE = 0.02
_LEAST_LIKENESS = 0.55  # of two sentences; below it, the encoder does not know the language

Places = dict[Translation, list[int]]


def align(translations: Sequence[Translation], network: BertModel, encoder: PieceEncoder) -> Places:
    """For each word, its English word's position from 1, or 0 where it has none."""
    encoded = {
        words: each
        for words in {words for translation in translations for words in translation}
        if len((each := encoder.encode(words)).ids) <= heads.MAX_PIECES
    }
    usable = [pair for pair in translations if pair.english in encoded and pair.words in encoded]
    usable.sort(key=lambda pair: len(encoded[pair.words].ids))
    places = {}
    for start in range(0, len(usable), _AT_ONCE):
        some = usable[start : start + _AT_ONCE]
        (english, in_english, english_means), (ours, in_ours, our_means) = (
            _word_states([encoded[words] for words in side], network)
            for side in zip(*some, strict=True)
        )
        absent = ~(in_ours[:, :, None] & in_english[:, None, :])
        likeness = (_SHARPNESS * ours @ english.mT).masked_fill(absent, -1e4)
        # Two words belong together where each is a fair choice for the other.
        best, place = likeness.softmax(2).minimum(likeness.softmax(1)).max(2)
        rows = ((place + 1) * (best > _LEAST_SHARE)).tolist()
        alike = (functional.cosine_similarity(english_means, our_means) > _LEAST_LIKENESS).tolist()
        for pair, row in compress(zip(some, rows, strict=True), alike):
            places[pair] = _like_with_like(pair, row)
    return places


def _like_with_like(pair: Translation, places: list[int]) -> list[int]:
    """Words that English lacks drift to its full stop, which would put holes in their quotes."""
    return [
        place if word[0].isalnum() == pair.english[place - 1][0].isalnum() else 0
        for word, place in zip(pair.words, places, strict=False)
    ]


def _word_states(encoded: list[Encoded], network: BertModel) -> tuple[Tensor, Tensor, Tensor]:
    """The mean state of each word's pieces, which words are there, and each sentence's vector."""
    inputs = Inputs.of(input_arrays(encoded), device_of(network))
    with torch.no_grad(), mixed_precision(network):
        layers = network(inputs.ids, attention_mask=inputs.mask, output_hidden_states=True)
    states = layers.hidden_states[round(_DEPTH * network.config.num_hidden_layers)].float()
    starts, ends = inputs.pieces[:, 1:], inputs.mask.sum(1, keepdim=True) - 1
    stops = functional.pad(starts[:, 1:], (0, 1))
    stops, pieces = stops.where(stops > 0, ends), torch.arange(states.shape[1]).to(starts)
    own = (starts[..., None] <= pieces) & (pieces < stops[..., None])
    words = functional.normalize(own.float(), p=1, dim=-1) @ states
    present = starts > 0
    mean = (words * present[..., None]).sum(1, keepdim=True) / present.sum(1)[:, None, None]
    sentences = mean_state(layers.last_hidden_state, inputs.mask)
    return functional.normalize(words - mean / 2, dim=-1), present, sentences


def carried_over(taught: Scores, places: Tensor, ours: Scores) -> Scores:
    """The teacher's scores at the translation's positions. `places` has the English ones.

    Word order differs, so whether a word begins its span follows from the word before it. Where
    that one has no English word, the student's own opinion stands.
    """
    by_head = {
        head: scores.take_along_dim(places[..., None], 1) for head, scores in taught.by_head.items()
    }
    before = functional.pad(places[:, :-1], (1, 0))
    known = (before > 0) | (torch.arange(places.shape[1]).to(places) == 1)
    for tagger in TAGGERS:
        tags = taught.by_head[tagger].argmax(-1)
        spans = (tags == heads.BEGIN).cumsum(1).where((tags != heads.OUTSIDE) & taught.words, -1)
        goes_on = (spans.gather(1, places) == spans.gather(1, before)) & (
            spans.gather(1, before) >= 0
        )
        shares = torch.stack([~goes_on, goes_on], -1) * 6.0
        shares = shares.where(known[..., None], ours.by_head[tagger].detach()[..., 1:])
        outside, inside = by_head[tagger][..., :1], by_head[tagger][..., 1:].logsumexp(-1, True)
        rebuilt = torch.cat([outside, inside + shares.log_softmax(-1)], -1)
        # An English sentence stands at its own places, and keeps the teacher's doubts.
        in_order = (places == before + 1) & (before > 0)
        by_head[tagger] = by_head[tagger].where(in_order[..., None], rebuilt)
    links = taught.links.take_along_dim(places[:, :, None], 1).take_along_dim(places[:, None], 2)
    return Scores(by_head, links, places > 0)
