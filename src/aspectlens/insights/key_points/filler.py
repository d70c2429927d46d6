"""What is said whatever the matter is: verdicts, and remarks such as "I tried everything"."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from aspectlens.inference.graph import Floats
from aspectlens.inference.model import Model
from aspectlens.insights.corpus import KINDS, Corpus, Integers
from aspectlens.insights.key_points.names import Names
from aspectlens.text.cleanup import readable

# They are compared by meaning, so they serve for other wordings and other languages too.
_REMARKS = (
    "it doesn't work", "still not working", "since the last update", "the new update is bad",
    "please fix it", "fix this problem", "i uninstalled and reinstalled it",
    "i restarted my phone", "i tried everything", "nothing helps", "the same problem",
    "it has issues", "it is useless", "very frustrating", "needs improvement", "could be better",
    "the app is bad", "it used to be good", "nothing happens", "every time",
    "i will switch to another one", "this app",
)  # fmt: skip
_REMARK_DIRECTIONS, _VERDICT_DIRECTIONS, _VERDICTS_FOR_A_DIRECTION = 10, 6, 20
_MUTED = 0.7
_MOST_VERDICTS, _LONGEST_VERDICT = 600, 100


class Filler:
    """The usual remarks, and the commonest verdicts of a corpus."""

    def __init__(self, corpus: Corpus, model: Model, names: Names) -> None:
        rows = np.flatnonzero(corpus.opinions["kind"] == KINDS.index("verdict"))
        counts = Counter(quote[:_LONGEST_VERDICT] for quote in corpus.words("quote", rows))
        commonest = sorted(counts, key=lambda quote: (-counts[quote], len(quote), quote))
        wordings = Counter[str]()
        for quote in commonest[:_MOST_VERDICTS]:
            wordings[names.wording(readable(quote))] += counts[quote]
        del wordings[""]
        remarks, verdicts = map(model.quote_vectors, (_REMARKS, list(wordings)))
        self._vectors = np.r_[remarks, verdicts]
        self._counts = np.r_[[len(corpus.opinions)] * len(remarks), list(wordings.values())]
        of_verdicts = min(_VERDICT_DIRECTIONS, len(verdicts) // _VERDICTS_FOR_A_DIRECTION)
        main = np.r_[_main(remarks, _REMARK_DIRECTIONS), _main(verdicts, of_verdicts)]
        self._directions = _main(main, len(main))

    def among(self, parts: Iterable[Floats], counts: Integers, least: float) -> Integers:
        """The places of the quotes that are filler. Their unit vectors come in parts.

        What the model calls a verdict less often than not, such as "easy to use", is none.
        """
        pairs, start = [np.zeros((0, 2), np.int64)], 0
        for part in parts:
            pairs.append(np.argwhere(part @ self._vectors.T >= least) + np.array([start, 0]))
            start += len(part)
        quotes, fillers = np.concatenate(pairs).T
        as_quotes = np.bincount(fillers, counts[quotes], len(self._vectors))
        as_filler = self._counts @ (self._vectors @ self._vectors.T >= least)
        places: Integers = quotes[(as_filler >= as_quotes)[fillers]]
        return places

    def muted(self, vectors: Floats) -> Floats:
        """The vectors with less of what filler has, so that "the app" or "awful" joins nothing."""
        shared = (vectors @ self._directions.T) @ self._directions
        return (vectors - _MUTED * shared).astype(np.float32, copy=False)


def _main(vectors: Floats, count: int) -> Floats:
    """The directions in which the vectors mostly lie."""
    return np.linalg.svd(vectors, full_matrices=False)[2][:count] if count else vectors[:0]
