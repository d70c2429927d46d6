"""Quotes and kinds for opinions that lack them: an older model's, and people's own."""

from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np

from aspectlens.inference.model import Model
from aspectlens.inference.workers import in_chunks
from aspectlens.insights.corpus import KINDS, NEUTRAL, NONE, POSITIVE, Corpus
from aspectlens.records import KIND_POLARITIES, POLARITIES, Kind, Review
from aspectlens.text.clauses import clause_around
from aspectlens.text.sentences import split_sentences, words_touching

_CONTEXT = 120  # characters to each side, in which a clause's ends are looked for
_LONGEST_WHOLE_REVIEW = 160
# The model reads only so many quotes again. A rarer one goes by its polarity.
_MOST_READ = 20_000


def with_quotes_and_kinds(corpus: Corpus, model: Model) -> Corpus:
    """The corpus with a kind, and if it has any words a quote, for each opinion that judges."""
    opinions = corpus.opinions.copy()
    corpus = replace(corpus, opinions=opinions)
    judges = opinions["polarity"] != NEUTRAL
    for row in np.flatnonzero(judges & (opinions["quote"][:, 1] == 0)):
        opinions["quote"][row] = _clause(corpus.texts[opinions["review"][row]], opinions[row])
    rows = np.flatnonzero(judges & (opinions["kind"] == NONE))
    quotes = corpus.words("quote", rows)
    read = _kinds_in(quotes, model) if model.knows_kinds else {}
    for row, quote, polarity in zip(rows, quotes, opinions["polarity"][rows], strict=True):
        suited = (k for k in read.get(quote, ()) if POLARITIES[polarity] in KIND_POLARITIES[k])
        usual: Kind = "praise" if polarity == POSITIVE else "problem"
        opinions["kind"][row] = KINDS.index(min(suited, key=KINDS.index, default=usual))
    return corpus


def _clause(text: str, opinion: np.void) -> tuple[int, int]:
    """The clause round an opinion's words. With none, a short review speaks for it."""
    edges = [int(e) for span in ("target", "evidence") if opinion[span][1] for e in opinion[span]]
    if not edges:
        return 0, len(text) * (len(text) <= _LONGEST_WHOLE_REVIEW)
    start, end = min(edges), max(edges)
    offset = max(start - _CONTEXT, 0)
    words = list(chain.from_iterable(split_sentences(text[offset : end + _CONTEXT])))
    if not (own := words_touching(words, start - offset, end - offset)):
        return start, end
    clause = clause_around(words, own)
    return offset + words[clause.start].start, offset + words[clause.stop - 1].end


def _kinds_in(quotes: list[str], model: Model) -> dict[str, list[Kind]]:
    commonest = (Review(quote) for quote, _ in Counter(quotes).most_common(_MOST_READ))
    return {
        review.text: [opinion.kind for opinion in review.opinions if opinion.kind]
        for review in in_chunks(model.analyze, commonest, workers=1)
    }
