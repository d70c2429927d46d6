"""`aspectlens evaluate`"""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from aspectlens import __version__
from aspectlens.cli import terminal
from aspectlens.cli.options import (
    LanguageOption,
    MentionsOption,
    ModelOption,
    TopicsOption,
    usable_cores,
)
from aspectlens.errors import AspectlensError, counted, listed
from aspectlens.files.checked import mark_of
from aspectlens.files.reading.source import open_source
from aspectlens.inference import evaluation
from aspectlens.inference.loading import load_model
from aspectlens.inference.model import Model
from aspectlens.inference.topics.definitions import Topic, as_topics
from aspectlens.labels.formats import LabelledFile, read_gold, read_opinions
from aspectlens.labels.scoring import rules
from aspectlens.labels.scoring.rules import Score
from aspectlens.papers.runtime.model import PaperModel
from aspectlens.text.language import language_code

_HASH_DIGITS = 8
_GOLD_HELP = "Labelled reviews: records, a table, or a public set's file."
_PREDICTIONS_HELP = "Score these results, in GOLD's order, instead of running a model."


def evaluate(
    gold_name: Annotated[str, typer.Argument(metavar="GOLD", help=_GOLD_HELP)],
    model_folder: ModelOption = None,
    predictions: Annotated[str | None, typer.Option(metavar="FILE", help=_PREDICTIONS_HELP)] = None,
    topics: TopicsOption = None,
    mentions: MentionsOption = False,
    language: LanguageOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
) -> None:
    """Score a model, or saved results, against labelled reviews."""
    if model_folder and predictions is not None:
        raise AspectlensError("Give either --model or --predictions, not both.")
    if topics is not None and predictions is not None:
        raise AspectlensError("Saved results have their topics already. Leave out --topics.")
    if language is not None and predictions is not None:
        raise AspectlensError("Saved results were read already. Leave out --language.")
    language = None if language is None else language_code(language)
    gold, gold_hash = _read(gold_name)
    if not any(review.opinions for review in gold.reviews):
        raise AspectlensError(f"{gold_name} has no opinions to score. Give a labelled file.")
    if predictions is None:
        scores, system = _score_model(gold, model_folder, mentions, as_topics(topics), language)
    else:
        scores, system = _score_predictions(gold, predictions)
    if not scores:
        raise AspectlensError(
            f"{gold_name} has no labels that this can be scored on. Add targets or polarities."
        )
    signature = (
        f"data:{gold_hash}|rules:{gold.family}-{rules.RULES_VERSION}|{system}|version:{__version__}"
    )
    (_print_json if as_json else _print_lines)(scores, signature)


def _read(name: str) -> tuple[LabelledFile, str]:
    with open_source(name) as source:
        return read_gold(source, terminal.notify), source.digest()[:_HASH_DIGITS]


def _score_model(
    gold: LabelledFile,
    folder: Path | None,
    mentions: bool,
    topics: tuple[Topic, ...],
    language: str | None,
) -> tuple[list[Score], str]:
    model = load_model(folder)
    if isinstance(model, PaperModel):
        style = f"{model.subject}s"
    else:
        mentions = mentions or evaluation.takes_mention_style(gold)
        style = "mentions" if mentions else "judged"
    if language:
        style += f"|language:{language}"
    if topics:
        style += f"|topics:{hashlib.sha256(ascii(topics).encode()).hexdigest()[:_HASH_DIGITS]}"
        if missing := sorted({*rules.topics_in(gold.reviews)} - {topic.name for topic in topics}):
            terminal.notify(f"Not among --topics, and so always missed: {listed(missing)}.")
    with terminal.messages.status(f"Analysing {counted(len(gold.reviews), 'review')}"):
        result = evaluation.evaluate(model, gold, mentions, usable_cores(), topics, language)
    if result.skipped:
        terminal.notify(
            f"{result.skipped:,} of {len(gold.reviews):,} reviews are too long or in a language "
            f"that is not read, so no {model.subject}s were looked for in them."
        )
    opinions = [opinion for review in gold.reviews for opinion in review.opinions]
    if any(o.kind for o in opinions) and not (isinstance(model, Model) and model.knows_kinds):
        terminal.notify(
            f"The model {model.name} knows no kinds, so kinds and quotes are not scored."
        )
    judged = [opinion for opinion in opinions if opinion.polarity]
    if judged and not any(o.target or o.quote or (o.topic and model.reads_topics) for o in judged):
        terminal.notify("The labels name no targets, so each got the polarity of its whole review.")
    return result.scores, f"style:{style}|model:{model.name}@{model.digest[:_HASH_DIGITS]}"


def _score_predictions(gold: LabelledFile, name: str) -> tuple[list[Score], str]:
    with open_source(name) as source:
        given_reviews = list(read_opinions(source, terminal.notify))
        digest = source.digest()[:_HASH_DIGITS]
    if mark_of(gold.reviews[0]) and len(given_reviews) > len(gold.reviews):
        by_id = {(review.id, review.text): review for review in given_reviews}
        found = (by_id.get((review.id, review.text)) for review in gold.reviews)
        given_reviews = list(filter(None, found))
    predicted = LabelledFile(gold.family, given_reviews)
    fix = "Give a result for each gold review, in the same order."
    if len(predicted.reviews) != len(gold.reviews):
        counts = f"{len(predicted.reviews):,} reviews, but the gold file has {len(gold.reviews):,}"
        raise AspectlensError(f"{name} has {counts}. {fix}")
    for number, (wanted, given) in enumerate(zip(gold.reviews, predicted.reviews, strict=True), 1):
        if wanted.text != given.text:
            raise AspectlensError(f"{name}, review {number}: its text is not the gold text. {fix}")
    if unanswered := rules.unanswered(gold, predicted.reviews):
        terminal.notify(
            f"The predictions give no polarity for {unanswered:,} of the gold opinions; the "
            "polarity scores count those as wrong. To score polarity alone, use classify."
        )
    scores = rules.polarity_scores(gold, predicted.reviews)
    scores += rules.extraction_scores(gold, predicted.reviews)
    if rules.topics_in(predicted.reviews):
        scores += rules.topic_scores(gold, predicted.reviews)
    return scores, f"predictions:{digest}"


def _print_json(scores: list[Score], signature: str) -> None:
    described = {}
    for score in scores:
        fields = {name: value for name, value in asdict(score).items() if value is not None}
        name = fields.pop("name")
        rounded = {key: round(value, 2) for key, value in fields.items()}
        described[name] = rounded | {"signature": signature}
    print(json.dumps(described, indent=2))


def _print_lines(scores: list[Score], signature: str) -> None:
    for score in scores:
        detail = f"n={score.count:,}"
        if score.precision is not None:
            detail += f" P={score.precision:.1f} R={score.recall:.1f}"
        line = f"{score.name:<19}{score.value:5.1f}  {detail:<23} {signature}"
        terminal.results.print(terminal.inert(line), soft_wrap=True)
