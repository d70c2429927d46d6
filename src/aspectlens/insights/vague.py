"""What is no finding: "it", "the app", "great", and the name of the product itself."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import filterfalse, islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from aspectlens.inference.model import Model
from aspectlens.inference.request import Request
from aspectlens.insights.corpus import Corpus
from aspectlens.records import Review

_VAGUE = """
    it this that they them these those one ones he she we you i me everything something anything
    nothing all both thing stuff item product app application device unit gadget machine model
    system use used using worked working purchase buy received experience company business brand
    place job work way time overall review star
    a an the of to and or so for is are was be have has would will not no never don't doesn't didn't
    very really just too quite pretty absolutely highly definitely much more most far ever as well
    new old other another first second whole little lot bit up out do does did
    good great excellent amazing awesome fantastic wonderful perfect nice best better fine ok okay
    love loved loving like liked enjoy enjoyed enjoying happy pleased satisfied impressed fun cool
    recommend recommended thank brilliant superb outstanding super favorite favourite glad
    bad worse worst terrible awful horrible poor hate disappointed disappointing disappointment
    useless rubbish crap suck annoying frustrating unhappy avoid
"""
_VAGUE_WORDS = frozenset(_VAGUE.split())
_CHECKED_TARGETS, _USES_CHECKED = 40, 16
_CONTEXT = 80  # characters to each side
# The product itself is usually among the commonest targets, so those need stronger proof.
_LEADING_TARGETS, _LEADING_FEATURE_SHARE, _FEATURE_SHARE = 3, 0.8, 0.4
_POINTED_AT_SHARE, _CAPITALISED_SHARE = 0.2, 0.35
_POINTED_AT = re.compile(r"\b(?:this|these) $", re.IGNORECASE)
_IN_MID_SENTENCE = re.compile(r"\b[a-z]+ $")


def is_vague(phrase: str) -> bool:
    words = re.findall(r"(?<!\w)[^\W\d_]+(?:'t)?", phrase.replace("'s", ""))
    return all(word in _VAGUE_WORDS or word.removesuffix("s") in _VAGUE_WORDS for word in words)


def names_of_the_product(corpus: Corpus, targets: Sequence[str], model: Model) -> set[str]:
    """The targets that name the product, such as "Echo", "this watch" and "banking app"."""
    uses = defaultdict(list)
    for position, name in enumerate(targets):
        uses[name].append(position)
    ranked = sorted(filter(None, uses), key=lambda name: -len(uses[name]))
    names = set(filter(is_vague, ranked[:_LEADING_TARGETS]))
    for rank, name in enumerate(islice(filterfalse(is_vague, ranked), _CHECKED_TARGETS)):
        some = corpus.opinions[uses[name][:: max(len(uses[name]) // _USES_CHECKED, 1)]]
        least = _LEADING_FEATURE_SHARE if rank < _LEADING_TARGETS else _FEATURE_SHARE
        excerpts = [_excerpt(corpus, opinion) for opinion in some[:_USES_CHECKED]]
        if _is_written_as_a_name(excerpts):
            names.update((name, name.split()[-1]))
        elif _share_as_feature(excerpts, model) < least:
            names.add(name)
    heads = {name.removesuffix("s") for name in names}
    return {name for name in ranked if {name, name.split()[-1].removesuffix("s")} & (names | heads)}


class _Excerpt(NamedTuple):
    before: str
    target: str
    after: str


def _excerpt(corpus: Corpus, opinion: np.void) -> _Excerpt:
    text, (start, end) = corpus.texts[opinion["review"]], opinion["target"].tolist()
    return _Excerpt(text[max(start - _CONTEXT, 0) : start], text[start:end], text[end:][:_CONTEXT])


def _is_written_as_a_name(excerpts: list[_Excerpt]) -> bool:
    pointed_at = sum(bool(_POINTED_AT.search(e.before)) for e in excerpts)
    inner = [e.target for e in excerpts if _IN_MID_SENTENCE.search(e.before)]
    capitalised = sum(map(str.istitle, inner))
    return pointed_at > max(_POINTED_AT_SHARE * len(excerpts), 1) or capitalised > max(
        _CAPITALISED_SHARE * len(inner), 1
    )


def _share_as_feature(excerpts: list[_Excerpt], model: Model) -> float:
    """The share of uses that the model marks as a mention, which the product itself is not."""
    found = model.analyze([Review("".join(e)) for e in excerpts], Request(mentions=True))
    middles = [len(e.before) + len(e.target) // 2 for e in excerpts]
    return fmean(
        any(o.target and o.target.start <= middle < o.target.end for o in review.opinions)
        for review, middle in zip(found, middles, strict=True)
    )
