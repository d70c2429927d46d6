"""What is no finding: "it", "the app", "great", and the name of the product itself."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from aspectlens.inference.model import Model
from aspectlens.inference.request import Request
from aspectlens.records import Review
from aspectlens.report.corpus import Corpus

_VAGUE = """
    it this that they them these those one ones he she we you i me everything something anything
    nothing all both thing stuff item product app application device unit gadget machine model
    purchase buy experience company business brand place job work way time overall review star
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
_CHECKED_TARGETS, _USES_CHECKED = 40, 12
_CONTEXT = 80  # characters to each side
_FEATURE_SHARE = 0.4


def is_vague(phrase: str) -> bool:
    words = re.findall(r"[^\W\d_]+(?:'t)?", phrase.replace("'s", ""))
    return all(word in _VAGUE_WORDS or word.removesuffix("s") in _VAGUE_WORDS for word in words)


def names_of_the_product(corpus: Corpus, targets: Sequence[str], model: Model) -> set[str]:
    """Common targets that the model seldom takes for a feature when it is asked for mentions."""
    common = Counter(targets).most_common(_CHECKED_TARGETS)
    steps = {name: max(count // _USES_CHECKED, 1) for name, count in common if not is_vague(name)}
    uses = defaultdict(list)
    for position, name in enumerate(targets):
        if name in steps:
            uses[name].append(position)
    return {
        name
        for name, step in steps.items()
        if _share_as_feature(corpus, uses[name][::step][:_USES_CHECKED], model) < _FEATURE_SHARE
    }


def _share_as_feature(corpus: Corpus, positions: list[int], model: Model) -> float:
    excerpts, middles = [], []
    for opinion in corpus.opinions[positions]:
        start, end = opinion["target"].tolist()
        first = max(start - _CONTEXT, 0)
        excerpts.append(Review(corpus.texts[opinion["review"]][first : end + _CONTEXT]))
        middles.append((start + end) // 2 - first)
    found = zip(model.analyze(excerpts, Request(mentions=True)), middles, strict=True)
    features = sum(
        any(o.target and o.target.start <= middle < o.target.end for o in review.opinions)
        for review, middle in found
    )
    return features / len(positions)
