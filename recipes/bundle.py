"""Last stage: export the networks, tune their decoding, score them, and write the model folder."""

import argparse
from dataclasses import replace
from pathlib import Path

from aspectlens.cli.options import usable_cores
from aspectlens.inference.evaluation import evaluate, takes_mention_style
from aspectlens.inference.folder import ModelFolder, TopicHead, write_folder
from aspectlens.inference.manifest import BUNDLED
from aspectlens.inference.model import Model
from aspectlens.labels.formats import read_labelled
from aspectlens.training.export import topics_to_onnx
from recipes import topic_tuning
from recipes.distil import exported_graph
from recipes.pool import OWN_SOURCE, PUBLIC_SOURCES
from recipes.refit_topics import refitted_network
from recipes.teacher_labels import TEACHER_SOURCE
from recipes.topic_pool import TOPIC_SOURCES
from recipes.train import ENCODER, FIRST_GRAPH, tokenizer_json
from recipes.train_topics import first_topic_network
from recipes.tuning import choose_temperature, choose_thresholds, dev_sets

NAME, DISTILLED_NAME = "default-en-2", "default-en-3"
# Their polarities need no topic network, which `rounding.py` leaves out.
OPINION_FILES = [
    "labelled/semeval14-restaurant/test.xml",
    "labelled/semeval14-laptop/test.xml",
    "labelled/mams-terms/test.xml",
    "labelled/aste-restaurant14/test.txt",
    "labelled/aste-laptop14/test.txt",
    "labelled/dmaste-electronics/test.txt",
    "never-train/dmaste-book/test.txt",
    "never-train/dmaste-grocery/test.txt",
]
TEST_FILES = [
    *OPINION_FILES,
    "labelled/semeval16-restaurant/test.xml",
    "never-train/arts/restaurant.json",
    "never-train/arts/laptop.json",
    "never-train/sentihood/test.json",
    "never-train/shoes/test.txt",
]


def exported(distilled: bool) -> ModelFolder:
    if distilled:
        name, graph, network = DISTILLED_NAME, exported_graph(), refitted_network()
    else:
        name, graph, network = NAME, FIRST_GRAPH.read_bytes(), first_topic_network()
    topics = TopicHead(topics_to_onnx(network).SerializeToString(), network.settings())
    return ModelFolder(name, graph, tokenizer_json().encode(), topics=topics)


def scores_on_test_files(data: Path, model: Model, names: list[str]) -> dict[str, dict[str, float]]:
    scores = {}
    for name in names:
        gold = read_labelled(data / name)
        result = evaluate(model, gold, takes_mention_style(gold), usable_cores())
        key = name.partition("/")[2]
        scores[key] = {score.name: round(score.value, 1) for score in result.scores}
        print(key, scores[key], flush=True)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/")
    parser.add_argument("-o", "--output", type=Path, default=BUNDLED, help="the model folder")
    parser.add_argument("--distilled", action="store_true", help="take stages 3 and 4 too")
    arguments = parser.parse_args()

    folder = exported(arguments.distilled)
    sets = dev_sets(arguments.data, Model(folder))
    folder = replace(
        folder, thresholds=choose_thresholds(sets), temperature=choose_temperature(sets)
    )
    folder = topic_tuning.tuned(arguments.data, folder)
    taught = [TEACHER_SOURCE] if arguments.distilled else []
    description = {
        "encoder": {"name": ENCODER, "terms": "Apache-2.0"},
        "training_data": [
            {"name": source.pattern, "credit": source.credit, "terms": source.terms}
            for source in [*PUBLIC_SOURCES, OWN_SOURCE, *taught, *TOPIC_SOURCES]
        ],
        "scores": scores_on_test_files(arguments.data, Model(folder), TEST_FILES),
    }
    write_folder(arguments.output, folder, description)


if __name__ == "__main__":
    main()
