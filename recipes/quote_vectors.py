"""The stage that gives quotes their vectors, for key points.

The pretrained encoder first learns which quotes say the same. A small network then imitates it.
"""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertModel

from aspectlens.inference.pieces import Encoded, PieceEncoder
from aspectlens.inference.topics.vectors import encode_phrase
from aspectlens.training.batches import Inputs, input_arrays
from aspectlens.training.quote_network import QuoteNetwork, mean_state
from aspectlens.training.trainer import Steps, mixed_precision, take_steps
from recipes.config import Config
from recipes.corpus import Corpus
from recipes.pretrained import load_encoder, tokenizer_json

CONTRAST_STEPS, IMITATION_STEPS = 500, 10_000
# Without this pull towards the pretrained vectors, only the subjects that were trained on work.
ANCHOR_WEIGHT = 4.0
_SHARPNESS = 15
_CLAUSES, _PHRASES_PER_STEP = 500_000, 512
_CLAUSE_BREAK = re.compile(r" (?:[,;:.!?-]+|but|and|so|because) ")

Pairs = list[tuple[str, str, str]]  # two phrases, and a name for what both say


def train_quote_network(config: Config, corpus: Corpus) -> QuoteNetwork:
    random, encoder = Random(config.seed), PieceEncoder(tokenizer_json(config.encoder))
    torch.manual_seed(config.seed)
    pretrained = load_encoder(config.encoder).to(config.device)
    teacher = _contrasted(pretrained, encoder, config, corpus, random)
    student = QuoteNetwork.like(deepcopy(pretrained).cpu()).to(config.device)

    phrases = [encode_phrase(text, encoder) for text in _labelled_phrases(corpus)]
    phrases += [
        encoder.encode(words) for words in _clauses(corpus, config.scaled(_CLAUSES), random)
    ]
    phrases.sort(key=lambda phrase: (len(phrase.ids), random.random()))
    batches = []
    for start in range(0, len(phrases), _PHRASES_PER_STEP):
        inputs = _inputs(phrases[start : start + _PHRASES_PER_STEP], config)
        with torch.no_grad():
            batches.append((inputs, _vectors(teacher, inputs)))

    def losses(batch: tuple[Inputs, Tensor]) -> dict[str, Tensor]:
        inputs, wanted = batch
        with mixed_precision(student):
            vectors = student(inputs)
        return {"distance": 1 - (vectors * wanted).sum(-1).mean()}

    steps = Steps.of(random.choices(batches, k=config.scaled(IMITATION_STEPS)))
    _train(student, 1e-3, steps, losses, config, "quotes")
    return student


def _contrasted(
    pretrained: BertModel, encoder: PieceEncoder, config: Config, corpus: Corpus, random: Random
) -> BertModel:
    teacher = deepcopy(pretrained)
    teacher.embeddings.requires_grad_(False)
    titled = list(_titled(corpus))

    def pairs() -> Pairs:
        domains = random.sample(corpus.paraphrases, min(len(corpus.paraphrases), 1))
        groups = [[group.title, *group.quotes] for domain in domains for group in domain]
        groups += random.sample(corpus.intents, min(len(corpus.intents), 12))
        drawn = [(*random.sample(group, 2), group[0]) for group in groups if len(group) > 1]
        return drawn + random.sample(titled, min(len(titled), 48))

    def losses(batch: Pairs) -> dict[str, Tensor]:
        inputs = _inputs(
            [encode_phrase(text, encoder) for pair in batch for text in pair[:2]], config
        )
        vectors = _vectors(teacher, inputs)
        with torch.no_grad():
            before = _vectors(pretrained, inputs)
        same = torch.tensor([[a[2] == b[2] for b in batch] for a in batch]).to(vectors)
        likeness = _SHARPNESS * vectors[::2] @ vectors[1::2].T
        wanted = functional.normalize(same, p=1)
        return {
            "contrast": sum(functional.cross_entropy(s, wanted) for s in (likeness, likeness.T))
            / 2,
            "anchor": ANCHOR_WEIGHT * (1 - (vectors * before).sum(-1).mean()),
        }

    steps = Steps.of([pairs() for _ in range(config.scaled(CONTRAST_STEPS))])
    _train(teacher, 5e-5, steps, losses, config, "quote-teacher")
    return teacher


def _train(
    network: nn.Module, rate: float, steps: Steps, losses, config: Config, name: str
) -> None:
    weights = [parameter for parameter in network.parameters() if parameter.requires_grad]
    rates = [{"params": weights, "peak": rate, "weight_decay": 0.01}]
    checkpoint, every = config.work / f"{name}.checkpoint", config.steps_per_checkpoint
    take_steps(network, rates, steps, losses, checkpoint, steps_per_checkpoint=every)


def _inputs(phrases: Sequence[Encoded], config: Config) -> Inputs:
    return Inputs.of(input_arrays(phrases), config.device)


def _vectors(encoder: BertModel, inputs: Inputs) -> Tensor:
    with mixed_precision(encoder):
        states = encoder(inputs.ids, attention_mask=inputs.mask).last_hidden_state
    return functional.normalize(mean_state(states, inputs.mask))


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
    """Short sentences, and parts of long ones, which are much like quotes."""
    domains = list(corpus.unlabelled)
    weights = [len(corpus.unlabelled[name]) * (3 if name == "apps" else 1) for name in domains]
    for domain in random.choices(domains, weights, k=count):
        sentence = random.choice(corpus.unlabelled[domain]).rstrip(" .!?")
        if sentence.count(" ") > 20 or random.random() < 0.5:
            sentence = random.choice(_CLAUSE_BREAK.split(sentence))
        if (words := sentence.split()[:30]) and len(sentence) < 200:
            yield words
