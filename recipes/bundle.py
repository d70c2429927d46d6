"""The last stage: scores the tuned model on the test files, and writes its folder."""

import json
import logging
from pathlib import Path

from aspectlens.cli.options import usable_cores
from aspectlens.inference.evaluation import evaluate, takes_mention_style
from aspectlens.inference.folder import write_folder
from aspectlens.inference.model import Model
from aspectlens.labels.datasets import catalog
from aspectlens.labels.formats import read_labelled
from recipes.corpus import WRITTEN, Corpus
from recipes.sources import INTENT_SET, set_files
from recipes.stages import Stages

TEST_SETS = [
    "semeval14-restaurant",
    "semeval14-laptop",
    "mams-terms",
    "semeval16-restaurant",
    "aste-restaurant14",
    "aste-laptop14",
    "dmaste-electronics",
    "memd-hotel",
    "phone",
    "oats-courses",
    "minibar-kinds-en",
    "dmaste-book",
    "dmaste-grocery",
    "shoes",
    "sentihood",
    "arts",
]

_log = logging.getLogger(__name__)


def bundle(stages: Stages, output: Path) -> None:
    config, folder = stages.config, stages.tuned
    description = {
        "from": {"name": config.encoder},
        "teacher": {"name": config.teacher},
        "recipe": json.loads((config.work / "inputs.json").read_bytes()),
        "training_data": learnt_from(stages.corpus),
        "scores": stages.once("scores", lambda: scores_on_tests(config.data, Model(folder))),
    }
    write_folder(output, folder, description)


def learnt_from(corpus: Corpus) -> list[dict[str, object]]:
    """Each source that gave the corpus a sentence, with its credit and terms."""
    counts = {name: len(sentences) for name, sentences in corpus.topic_sets.items()}
    for name in {pool.name for pool in corpus.labelled}:
        counts[name] = sum(len(pool.examples) for pool in corpus.labelled if pool.name == name)
    counts[WRITTEN] += sum(len(sentences) for _, sentences in corpus.schemes)
    counts[WRITTEN] += sum(len(group.quotes) for domain in corpus.paraphrases for group in domain)
    counts[INTENT_SET] = sum(map(len, corpus.intents))
    counts["unlabelled"] = sum(map(len, corpus.unlabelled.values()))
    credits = {name: (public.credit, public.terms) for name, public in catalog().items()}
    credits[WRITTEN] = "labelled, and in part written, by a language model for aspectlens", "MIT"
    credits["unlabelled"] = f"public reviews of {', '.join(corpus.unlabelled)}", "no licence stated"
    return [
        {"name": name, "sentences": count, "credit": credits[name][0], "terms": credits[name][1]}
        for name, count in sorted(counts.items())
        if count
    ]


def scores_on_tests(data: Path, model: Model) -> dict[str, dict[str, float]]:
    scores = {}
    for name in TEST_SETS:
        for path in set_files(data, name, "test") or set_files(data, name):
            gold = read_labelled(path)
            result = evaluate(model, gold, takes_mention_style(gold), usable_cores())
            key = f"{name}/{path.name}"
            scores[key] = {score.name: round(score.value, 1) for score in result.scores}
            _log.info("%s %s", key, scores[key])
    return scores
