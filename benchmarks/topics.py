"""Topics by name alone: F1 and speed, beside plain cosine and a zero-shot entailment model."""

import argparse
import time
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

import aspectlens
from aspectlens import Review
from aspectlens.inference.loading import load_bundled
from aspectlens.inference.topics.definitions import PRESETS, Topic, as_topics, to_yaml
from aspectlens.inference.topics.vectors import spoken_name
from aspectlens.labels.formats import read_labelled
from aspectlens.labels.scoring.rules import topics_in
from benchmarks import corpus
from benchmarks.process import measure, write_reviews
from recipes import topic_tuning

_SETS = {"sentihood": "never-train/sentihood/test.json", "shoes": "never-train/shoes/test.txt"}
_COSINE, _ENTAILMENT = "sentence-transformers/all-MiniLM-L6-v2", "facebook/bart-large-mnli"
_HYPOTHESIS = "This text is about {}."


def marks(reviews: list[Review], names: list[str]) -> np.ndarray:
    return np.array([[any(o.topic == n for o in r.opinions) for n in names] for r in reviews])


def f1(found: np.ndarray, gold: np.ndarray) -> float:
    return 200 * (found & gold).sum() / (found.sum() + gold.sum())


def best_f1(scores: np.ndarray, gold: np.ndarray) -> float:
    """At the threshold that suits these very labels, which favours the peer."""
    return max(f1(scores >= threshold, gold) for threshold in scores[gold])


def ours(reviews: list[Review], names: list[str]) -> tuple[float, float]:
    analyzer, started = aspectlens.load(), time.perf_counter()
    found = list(analyzer.pipe((review.text for review in reviews), topics=names))
    return f1(marks(found, names), marks(reviews, names)), time.perf_counter() - started


@torch.inference_mode()
def against_cosine(data: Path) -> None:
    tokenizer, model = AutoTokenizer.from_pretrained(_COSINE), AutoModel.from_pretrained(_COSINE)

    def states(text: str) -> torch.Tensor:
        return model(**tokenizer(text, truncation=True, return_tensors="pt")).last_hidden_state[0]

    unit = torch.nn.functional.normalize
    for title, path in _SETS.items():
        reviews = read_labelled(data / path).reviews
        names = topics_in(reviews)
        gold, texts = marks(reviews, names), [states(review.text) for review in reviews]
        topics = unit(torch.stack([states(spoken_name(Topic(name))).mean(0) for name in names]))
        by_mean = unit(torch.stack([text.mean(0) for text in texts])) @ topics.T
        by_token = torch.stack([(unit(text[1:-1]) @ topics.T).amax(0) for text in texts])
        print(
            f"{title}: ours {ours(reviews, names)[0]:.1f}, "
            f"cosine {best_f1(by_mean.numpy(), gold):.1f}, "
            f"cosine of the closest token {best_f1(by_token.numpy(), gold):.1f}"
        )


@torch.inference_mode()
def against_entailment(data: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(_ENTAILMENT)
    model = AutoModelForSequenceClassification.from_pretrained(_ENTAILMENT).eval()
    sides = [model.config.label2id[label] for label in ("contradiction", "entailment")]
    for title, size in (("sentihood", 120), ("shoes", 20)):
        everything = read_labelled(data / _SETS[title]).reviews
        reviews, names = Random(0).sample(everything, size), topics_in(everything)
        hypotheses = [_HYPOTHESIS.format(spoken_name(Topic(name))) for name in names]
        started = time.perf_counter()
        pairs = (
            tokenizer([review.text] * len(names), hypotheses, padding=True, return_tensors="pt")
            for review in reviews
        )
        chances = np.array([model(**pair).logits[:, sides].softmax(-1)[:, 1] for pair in pairs])
        seconds, gold = time.perf_counter() - started, marks(reviews, names)
        our_f1, our_seconds = ours(reviews, names)
        print(
            f"{title}, {size} texts: ours {our_f1:.1f}, entailment {f1(chances > 0.5, gold):.1f} "
            f"({best_f1(chances, gold):.1f} at its best); "
            f"ours is {seconds / our_seconds:.0f} times as fast"
        )


def with_descriptions(_: Path) -> None:
    model = load_bundled()
    for described, exemplified in ((False, False), (True, False), (False, True), (True, True)):
        trials = topic_tuning.scheme_trials(described, exemplified)
        score = topic_tuning.f1(trials, topic_tuning.analysed(model, trials), topic_tuning.topic_of)
        print(f"{described=} {exemplified=}: {score:.1f}")


def speed(data: Path) -> None:
    sentences = list(islice(corpus.distinct_sentences(corpus.reviews(data)), 3_000))
    topics = list({t.name: t for name in PRESETS for t in as_topics(name)}.values())[:50]
    ratios = []
    with TemporaryDirectory() as folder:
        reviews = write_reviews(Path(folder, "reviews.csv"), sentences)
        (topic_file := Path(folder, "topics.yaml")).write_text(to_yaml(topics), "utf-8")
        command = ("analyze", reviews, "-o", Path(folder, "out.csv"), "--workers", 1)
        for _ in range(3):
            without, with_them = (
                measure(*command, *more) for more in ([], ["--topics", topic_file])
            )
            ratios.append(without.processor_seconds / with_them.processor_seconds)
            print(f"{len(topics)} topics: {ratios[-1]:.0%} of the speed with none")
    print(f"median: {median(ratios):.0%}")


PARTS = {
    "cosine": against_cosine,
    "entailment": against_entailment,
    "descriptions": with_descriptions,
    "speed": speed,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds never-train/")
    parser.add_argument("part", choices=PARTS)
    arguments = parser.parse_args()
    torch.set_num_threads(1)  # as ours has
    PARTS[arguments.part](arguments.data)


if __name__ == "__main__":
    main()
