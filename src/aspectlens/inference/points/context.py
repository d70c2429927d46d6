"""What the rest of a review says about a sentence, which the graph reads alone."""

from aspectlens.inference import heads
from aspectlens.inference.scored import ScoredWindow
from aspectlens.records import Opinion

_SIDES = list(heads.POINT_KINDS.values())
_PROBLEM = heads.KINDS.index("problem")


def doubted(parts: list[ScoredWindow]) -> list[int]:
    """The windows that seem to tell a problem, while the others are more pleased than not.

    Alone, "It wakes me every morning" is a complaint. Among praise it is seldom one.
    """
    if len(parts) < 2:
        return []
    kinds = list(map(_kinds_in, parts))
    sides = [{_SIDES[kind] for kind in some if kind < len(_SIDES)} for some in kinds]
    moods = [("positive" in some) - ("negative" in some) for some in sides]
    whole = sum(moods)
    return [n for n, some in enumerate(kinds) if _PROBLEM in some and whole - moods[n] > 0]


def _kinds_in(scored: ScoredWindow) -> set[int]:
    quoted = scored.by_word(heads.QUOTE).argmax(-1) != heads.OUTSIDE
    return set(scored.by_word(heads.KIND).argmax(-1)[quoted].tolist())


def without_unsure_problems(by_window: list[list[Opinion]], least: float) -> list[list[Opinion]]:
    """In a pleased review, a problem that no word judges must be surer than `least`."""
    sure = [o.polarity for opinions in by_window for o in opinions if confidence(o) > least]
    if sure.count("positive") <= sure.count("negative"):
        return by_window
    return [
        [o for o in opinions if o.kind != "problem" or o.evidence or confidence(o) > least]
        for opinions in by_window
    ]


def confidence(opinion: Opinion) -> float:
    return (opinion.detection_confidence or 0) * (opinion.polarity_confidence or 0)
