"""A model's scores on a gold file."""

from dataclasses import dataclass
from functools import partial

from aspectlens.formats.labelled import LabelledFile
from aspectlens.inference.model import Model
from aspectlens.inference.workers import in_chunks
from aspectlens.scoring.rules import Score, extraction_scores, polarity_questions, polarity_scores


@dataclass(frozen=True)
class Evaluation:
    """`skipped` counts the gold reviews that were not analysed; their labels count as missed."""

    scores: list[Score]
    skipped: int


def takes_mention_style(gold: LabelledFile) -> bool:
    return gold.family == "semeval14"


def evaluate(model: Model, gold: LabelledFile, mentions: bool, workers: int = 1) -> Evaluation:
    answers = list(in_chunks(model.classify, polarity_questions(gold), workers))
    found = list(in_chunks(partial(model.analyze, mentions=mentions), gold.reviews, workers))
    return Evaluation(
        polarity_scores(gold, answers) + extraction_scores(gold, found),
        sum(review.status in ("too_long", "other_language") for review in found),
    )
