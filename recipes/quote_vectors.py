"""The stage that gives quotes their vectors, for key points.

A small network imitates a pretrained encoder, and learns beside that which quotes say the same.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from aspectlens.inference import heads
from aspectlens.inference.pieces import Encoded, PieceEncoder
from aspectlens.inference.topics.vectors import encode_phrase
from aspectlens.text.sentences import split_sentences
from aspectlens.training.batches import Inputs, input_arrays
from aspectlens.training.quote_network import QuoteNetwork, mean_state
from aspectlens.training.trainer import Steps, mixed_precision, take_steps
from recipes.config import Config
from recipes.corpus import Corpus
from recipes.pretrained import load_encoder, tokenizer_json

_RATE = 1e-3
_CONTRAST_EVERY, _CONTRAST_WEIGHT, _SHARPNESS = 5, 0.1, 15
_CLAUSES_PER_STEP = 0.16  # for each phrase of a step, beside the labelled phrases
_LONGEST_CONTRASTED, _MOST_WORDS = 14, 30
_CLAUSE_BREAK = re.compile(r" (?:[,;:.!?，、،-]+|but|and|so|because) ")

Pairs = list[tuple[str, str, str]]  # two phrases, and a name for what both say


class Lessons(NamedTuple):
    """Phrases, and a row for each with the vector that it should have."""

    phrases: list[Encoded]
    vectors: Tensor


def english_lessons(config: Config, corpus: Corpus, clause_share: float = 1.0) -> Lessons:
    steps, size = config.scaled(config.budget.quote_steps), config.budget.quote_phrases
    labelled, random = _labelled_phrases(corpus), Random(config.seed)
    labelled = random.sample(labelled, min(len(labelled), steps * size))
    phrases = [[w.form for some in split_sentences(text) for w in some] for text in labelled]
    phrases += _clauses(corpus, round(clause_share * _CLAUSES_PER_STEP * steps * size), random)
    phrases = [words[:_MOST_WORDS] for words in phrases if words]
    encoded = list(map(PieceEncoder(tokenizer_json(config.encoder)).encode, phrases))
    return Lessons(encoded, sentence_vectors(config.quote_encoder, phrases, config))


def sentence_vectors(name: str, phrases: list[list[str]], config: Config) -> Tensor:
    """A pretrained encoder's vector of unit length for each phrase."""
    network = load_encoder(name).to(config.device)
    encoded = list(map(PieceEncoder(tokenizer_json(name)).encode, phrases))
    vectors = torch.empty(len(phrases), network.config.hidden_size, device=config.device)
    order = torch.tensor([len(phrase.ids) for phrase in encoded]).argsort()
    for rows in order.split(4 * config.budget.quote_phrases):
        inputs = _inputs([encoded[row] for row in rows.tolist()], config)
        with torch.no_grad(), mixed_precision(network):
            states = network(inputs.ids, attention_mask=inputs.mask).last_hidden_state
        vectors[rows] = functional.normalize(mean_state(states, inputs.mask))
    return vectors


def train_quote_network(
    config: Config, corpus: Corpus, student: QuoteNetwork, lessons: list[Lessons]
) -> QuoteNetwork:
    random, encoder = Random(config.seed), PieceEncoder(tokenizer_json(config.encoder))
    count, size = config.scaled(config.budget.quote_steps), config.budget.quote_phrases
    torch.manual_seed(config.seed)
    student.to(config.device)
    phrases = [phrase for some in lessons for phrase in some.phrases]
    vectors = torch.cat([some.vectors for some in lessons])
    rows = [row for row, phrase in enumerate(phrases) if len(phrase.ids) <= heads.MAX_PIECES]
    rows.sort(key=lambda row: (len(phrases[row].ids), random.random()))
    starts = range(0, len(rows), size)
    rounds = (random.sample(starts, len(starts)) for _ in range(count // len(starts) + 1))
    order, titled = list(chain.from_iterable(rounds))[:count], list(_titled(corpus))
    pairs = [[] if n % _CONTRAST_EVERY else _pairs(corpus, titled, random) for n in range(count)]

    @cache
    def taught(start: int) -> tuple[Inputs, Tensor]:
        some = rows[start : start + size]
        return _inputs([phrases[row] for row in some], config), vectors[some]

    def losses(step: tuple[int, Pairs]) -> dict[str, Tensor]:
        (inputs, wanted), batch = taught(step[0]), step[1]
        with mixed_precision(student):
            losses = {"distance": 1 - (student(inputs) * wanted).sum(-1).mean()}
            if batch:
                both = [encode_phrase(text, encoder) for pair in batch for text in pair[:2]]
                losses["contrast"] = _CONTRAST_WEIGHT * _contrast(
                    student(_inputs(both, config)), batch
                )
        return losses

    take_steps(
        student,
        [{"params": list(student.parameters()), "peak": _RATE, "weight_decay": 0.0}],
        Steps.of(list(zip(order, pairs, strict=True))),
        losses,
        config.work / "quotes.checkpoint",
        steps_per_checkpoint=config.steps_per_checkpoint,
    )
    return student


def _pairs(corpus: Corpus, titled: Pairs, random: Random) -> Pairs:
    """One domain's groups, whose differences are small, with some intents and titled quotes."""
    groups = [[group.title, *group.quotes] for group in random.choice(corpus.paraphrases)]
    groups += random.sample(corpus.intents, min(len(corpus.intents), 8))
    drawn = [(*random.sample(group, 2), group[0]) for group in groups if len(group) > 1]
    drawn += random.sample(titled, min(len(titled), 40))
    return [pair for pair in drawn if max(text.count(" ") for text in pair) < _LONGEST_CONTRASTED]


def _contrast(vectors: Tensor, pairs: Pairs) -> Tensor:
    """Each phrase should be nearer to its own pair's other phrase than to the other pairs'."""
    same = torch.tensor([[a[2] == b[2] for b in pairs] for a in pairs]).to(vectors)
    likeness, wanted = _SHARPNESS * vectors[::2] @ vectors[1::2].T, functional.normalize(same, p=1)
    return (
        functional.cross_entropy(likeness, wanted) + functional.cross_entropy(likeness.T, wanted)
    ) / 2


def _inputs(phrases: Sequence[Encoded], config: Config) -> Inputs:
    return Inputs.of(input_arrays(phrases), config.device)


def _titled(corpus: Corpus) -> Iterator[tuple[str, str, str]]:
    for sentence in corpus.real:
        for quote, (_, title) in sentence.names.items():
            yield " ".join(sentence.example.words[quote.start : quote.stop]), title, title


def _labelled_phrases(corpus: Corpus) -> list[str]:
    phrases = [title for _, title, _ in _titled(corpus)]
    phrases += [text for texts in corpus.intents for text in texts]
    phrases += [
        text for domain in corpus.paraphrases for g in domain for text in (g.title, *g.quotes)
    ]
    phrases += [
        " ".join(example.words[quote.start : quote.stop])
        for pool in corpus.labelled
        for example in pool.examples
        for _, quote, _ in example.points
    ]
    phrases += [" ".join(s.words) for _, sentences in corpus.schemes for s in sentences]
    return list(dict.fromkeys(phrases))


def _clauses(corpus: Corpus, count: int, random: Random) -> Iterator[list[str]]:
    domains = list(corpus.unlabelled)
    weights = [len(corpus.unlabelled[name]) * (3 if name == "apps" else 1) for name in domains]
    for domain in random.choices(domains, weights, k=count):
        yield clause_of(random.choice(corpus.unlabelled[domain]), random)


def clause_of(sentence: str, random: Random) -> list[str]:
    """A short sentence, or a part of a long one, which is much like a quote."""
    sentence = sentence.rstrip(" .!?。！")
    if sentence.count(" ") > 20 or random.random() < 0.5:
        sentence = random.choice(_CLAUSE_BREAK.split(sentence))
    return sentence.split()[:_MOST_WORDS] if len(sentence) < 200 else []
