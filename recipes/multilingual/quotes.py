"""Phrases in other languages, with the vectors that their English would have."""

from random import Random

import torch
from tokenizers import Tokenizer
from torch.nn import functional

from aspectlens.inference.pieces import PieceEncoder
from recipes.config import Config
from recipes.multilingual.corpus import ForeignCorpus
from recipes.pretrained import tokenizer_json
from recipes.quote_vectors import Lessons, clause_of, sentence_vectors

_MOST_WORDS = 30
_MAPPED_FROM, _RIDGE = 10_000, 1e-2


def foreign_lessons(config: Config, foreign: ForeignCorpus) -> Lessons:
    """A phrase with no translation gets the multilingual encoder's vector, mapped to English's."""
    random, pieces = Random(config.seed), tokenizer_json(config.encoder)
    most = config.scaled(config.budget.translations)
    pairs = [pair for pair in foreign.translations if len(pair.words) <= _MOST_WORDS]
    pairs = random.sample(pairs, min(len(pairs), 2 * most))
    translated = [list(pair.words) for pair in pairs]
    rows = {english: row for row, english in enumerate(dict.fromkeys(p.english for p in pairs))}
    vectors = sentence_vectors(config.quote_encoder, list(map(list, rows)), config)
    wanted = vectors[[rows[pair.english] for pair in pairs]]
    sentences = foreign.unlabelled + [" ".join(pair.words) for pair in foreign.translations]
    others = [clause for sentence in sentences if (clause := clause_of(sentence, random))]
    vocabulary = sorted(Tokenizer.from_str(pieces).get_vocab())
    others += [[word] for piece in vocabulary if (word := piece.lstrip("▁")).isalpha()]
    others = random.sample(others, min(len(others), most))
    known = sentence_vectors(config.encoder, translated[:_MAPPED_FROM], config)
    spread = known.T @ known + _RIDGE * torch.eye(known.shape[1]).to(known)
    mapping = torch.linalg.solve(spread, known.T @ wanted[:_MAPPED_FROM])
    mapped = functional.normalize(sentence_vectors(config.encoder, others, config) @ mapping)
    encoded = list(map(PieceEncoder(pieces).encode, translated + others))
    return Lessons(encoded, torch.cat([wanted, mapped]))
