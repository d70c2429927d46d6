"""What the rest of a review says about a point. The graph reads each sentence alone."""

from aspectlens.records import Opinion


def in_context(by_window: list[list[Opinion]], least: float) -> list[list[Opinion]]:
    """In a pleased review, a problem that no word judges must be surer than `least`.

    There, "I just say a song and it plays" is far more often praise than it is alone.
    """
    sure = [o.polarity for opinions in by_window for o in opinions if confidence(o) > least]
    if sure.count("positive") <= sure.count("negative"):
        return by_window
    return [
        [o for o in opinions if o.kind != "problem" or o.evidence or confidence(o) > least]
        for opinions in by_window
    ]


def confidence(opinion: Opinion) -> float:
    return (opinion.detection_confidence or 0) * (opinion.polarity_confidence or 0)
