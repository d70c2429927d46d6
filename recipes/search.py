"""The one way in which the recipe chooses a number."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import cache

Values = dict[str, float]
LEAST_GAIN = 0.25  # in points; less is noise

_log = logging.getLogger(__name__)


def search(
    start: Values,
    grid: Mapping[str, Sequence[float]],
    score: Callable[[Values], float],
    rounds: int = 1,
) -> Values:
    """Tries each number's grid in turn. A number moves only where that clearly gains."""
    scored = cache(lambda items: score(dict(items)))
    chosen = dict(start)
    for _ in range(rounds):
        for name, values in grid.items():
            scores = {
                v: scored(tuple((chosen | {name: v}).items())) for v in (chosen[name], *values)
            }
            best = max(scores, key=scores.__getitem__)
            if scores[best] - scores[chosen[name]] >= LEAST_GAIN:
                chosen[name] = best
            curve = "  ".join(f"{value}: {scores[value]:.1f}" for value in sorted(scores))
            _log.info("%s = %s of %s", name, chosen[name], curve)
    return chosen
