"""A model's scores on a gold file."""

from dataclasses import dataclass, replace
from functools import partial

from aspectlens.errors import AspectlensError
from aspectlens.inference.loading import AnyModel
from aspectlens.inference.model import Model
from aspectlens.inference.request import Request
from aspectlens.inference.topics.definitions import MAX_TOPICS, Topic
from aspectlens.inference.workers import in_chunks
from aspectlens.labels.formats import LabelledFile
from aspectlens.labels.questions import with_questions
from aspectlens.labels.scoring import rules
from aspectlens.labels.scoring.rules import Score
from aspectlens.records import Review


@dataclass(frozen=True)
class Evaluation:
    """A model's scores, with the answers behind them.

    `skipped` counts the gold reviews that were not analysed; their labels count as missed.
    `answers` are the model's polarities for `rules.polarity_questions`.
    """

    scores: list[Score]
    skipped: int
    answers: list[Review]


def takes_mention_style(gold: LabelledFile) -> bool:
    return gold.family == "semeval14"


def evaluate(
    model: AnyModel,
    gold: LabelledFile,
    mentions: bool,
    workers: int = 1,
    topics: tuple[Topic, ...] = (),
    language: str | None = None,
) -> Evaluation:
    """Scores a model on what it can do. With no `topics`, it gets the gold file's names."""

    def analysed(request: Request) -> list[Review]:
        analyze = partial(model.analyze, request=replace(request, language=language))
        return list(in_chunks(analyze, gold.reviews, workers))

    if model.subject == "topic":
        gold = _topics_only(gold)
    gold = replace(gold, reviews=with_questions(gold.reviews))
    classify = partial(model.classify, topics=topics)
    asked = (replace(r, language=language or r.language) for r in rules.polarity_questions(gold))
    answers = list(in_chunks(classify, asked, workers))
    scores, found = rules.polarity_scores(gold, answers), []
    if isinstance(model, Model):
        # Topics add opinions of their own, so targets are scored on a run without them.
        found = analysed(Request(mentions=mentions))
        scores += rules.extraction_scores(gold, found)
        scores = [s for s in scores if model.knows_kinds or s.name not in rules.POINT_SCORES]
        if model.reads_topics and len(names := rules.topics_in(gold.reviews)) <= MAX_TOPICS:
            topics = topics or tuple(map(Topic, names))
        if topics:
            scores += rules.topic_scores(gold, analysed(Request(topics, mentions=mentions)))
    elif _can_analyze(model):
        found = analysed(Request(topics, mentions=mentions))
        if (detection := rules.topic_f1(gold, found)).count:
            scores.append(detection)
    skipped = sum(review.status in ("too_long", "other_language") for review in found)
    return Evaluation(scores, skipped, answers)


def _can_analyze(model: AnyModel) -> bool:
    try:
        model.require_analysis(Request())
    except AspectlensError:
        return False
    return True


def _topics_only(gold: LabelledFile) -> LabelledFile:
    """The opinions with a topic, if there are any: SemEval-2014 labels terms beside categories."""
    reviews = [replace(r, opinions=[o for o in r.opinions if o.topic]) for r in gold.reviews]
    return replace(gold, reviews=reviews) if any(r.opinions for r in reviews) else gold
