"""Model-written text of many domains, which stands for what fine-tuning must not forget."""

from bisect import bisect_right
from pathlib import Path
from random import Random

from aspectlens.inference.model import Model
from aspectlens.inference.scored import ScoredWindow
from aspectlens.records import Review, answering

_ASKED_SHARE = 0.15
_FEWEST_TO_DRAW_FROM = 50


def sentences() -> list[str]:
    return _lines("rehearsal.txt")


class Rehearsal:
    """The model's readings of sentences, answers, headings and questions, from before it learns."""

    def __init__(self, model: Model, random: Random) -> None:
        pairs = [line.split(" | ") for line in _lines("questions.txt")] if model.knows_kinds else []
        reviews = [answering(Review(answer), question) for question, answer in pairs]
        reviews += [Review(f"{q}{':' * (q[-1] != '?')} {answer}") for q, answer in pairs]
        for sentence in sentences():
            is_asked = pairs and random.random() < _ASKED_SHARE
            reviews.append(
                answering(Review(sentence), random.choice(pairs)[0] if is_asked else None)
            )
        read = model.reader.as_asked(reviews, None)
        read += [model.reader.as_question(question) for question, _ in pairs]
        self._windows = sorted((scored for parts in read for scored in parts), key=pieces_in)
        self._random = random

    def drawn(self, count: int, pieces: int) -> list[ScoredWindow]:
        """Windows of up to so many pieces, which add no padding to a step."""
        fitting = max(bisect_right(self._windows, pieces, key=pieces_in), _FEWEST_TO_DRAW_FROM)
        return self._random.choices(self._windows[:fitting], k=count)


def pieces_in(scored: ScoredWindow) -> int:
    return len(scored.window.encoded.ids)


def _lines(name: str) -> list[str]:
    return Path(__file__).with_name(name).read_text("utf-8").splitlines()
