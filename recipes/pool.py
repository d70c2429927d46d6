"""The bundled model's training data: which sets, how often, and without held-out sentences."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from aspectlens.labels.formats import read_labelled
from aspectlens.records import Review
from aspectlens.text.sentences import split_sentences
from aspectlens.training.augmentation import augment
from aspectlens.training.examples import Example, Supervision, sentence_examples
from benchmarks.behaviour_cases import as_review, marked_cases

MODEL_LABELLED = Path(__file__).parent / "model-labelled"
ASTE_DIALECT, DMASTE_DIALECT = 2, 6

Variation = Callable[[Example, list[Example], Random], Example]

_TRIPLETS = Supervision(judged=True, evidence=True)
_NO_LICENCE = "no licence stated"
# Books and groceries share a source with sets that are never trained on.
_NOT_READ = ("books", "grocery", "shopping-zh")


@dataclass(frozen=True)
class Source:
    """Training files that match `pattern`, each sentence drawn `repeats` times an epoch."""

    pattern: str
    repeats: float
    supervision: Supervision
    credit: str
    terms: str = _NO_LICENCE


# fmt: off
PUBLIC_SOURCES = [
    Source("semeval14-*", 2, Supervision(mentions=True), "Pontiki et al. 2014"),
    Source("mams-terms", 1.3, Supervision(mentions=True, style=1), "Jiang et al. 2019",
           "Apache-2.0"),
    Source("semeval16-restaurant", 1, Supervision(judged=True), "Pontiki et al. 2016"),
    Source("semeval16-laptop", 0.3, Supervision(), "Pontiki et al. 2016"),
    Source("aste-*14", 1, Supervision(judged=True, evidence=True, style=ASTE_DIALECT),
           "Xu et al. 2020"),
    Source("asqp-restaurant16", 1, _TRIPLETS, "Zhang et al. 2021"),
    Source("dmaste-*", 1, _TRIPLETS, "Xu et al. 2023", "MIT"),
    Source("memd-*", 0.8, Supervision(judged=True, evidence=True, style=3), "Cai et al. 2023"),
    Source("oats-*", 0.25, Supervision(judged=True, evidence=True, style=4),
           "Chebolu et al. 2024"),
    Source("phone", 0.15, Supervision(judged=True, evidence=True, style=5), "Zhou et al. 2023"),
]
OWN_SOURCE = Source(
    "model-labelled", 1.5, Supervision(judged=True, mentions=True, evidence=True),
    "written and labelled by a language model for aspectlens", "MIT",
)
# fmt: on


def overlap_key(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def held_out_keys(data: Path, splits: tuple[str, ...] = ("dev", "test")) -> set[str]:
    """Every text and sentence of the given splits, and of the sets that are never trained on."""
    files = [path for split in splits for path in data.glob(f"labelled/*/{split}.*")]
    texts = []
    if "test" in splits:
        files += data.glob("never-train/*/*")
        texts += [as_review(case).text for cases in marked_cases().values() for case in cases]
        for cases in data.parent.glob("cases/*.jsonl"):
            texts += [json.loads(line)["text"] for line in cases.read_text("utf-8").splitlines()]
    texts += [review.text for path in files for review in read_labelled(path).reviews]
    sentences = [
        "".join(word.form for word in words) for text in texts for words in split_sentences(text)
    ]
    return set(map(overlap_key, texts + sentences)) - {""}


def unlabelled_domains(data: Path) -> dict[str, Path]:
    paths = {path.name.partition(".")[0]: path for path in data.glob("unlabelled/*.jsonl.gz")}
    return {name: paths[name] for name in sorted(paths) if name not in _NOT_READ}


def load_pool(data: Path, with_faults: bool = False) -> list[tuple[Source, list[Example]]]:
    held_out = held_out_keys(data)
    files = [
        (source, path)
        for source in PUBLIC_SOURCES
        for path in sorted(data.glob(f"labelled/{source.pattern}/train.*"))
    ]
    for pattern in ("*.txt", "faults/*.txt") if with_faults else ("*.txt",):
        files += [(OWN_SOURCE, path) for path in sorted(MODEL_LABELLED.glob(pattern))]
    return [
        (source, _examples(read_labelled(path).reviews, source, held_out)) for source, path in files
    ]


def _examples(reviews: list[Review], source: Source, held_out: set[str]) -> list[Example]:
    return [
        example
        for review in reviews
        if overlap_key(review.text) not in held_out
        for example in sentence_examples(_with_span_labels(review, source), source.supervision)
        if overlap_key("".join(example.words)) not in held_out
    ]


def _with_span_labels(review: Review, source: Source) -> Review:
    """SemEval-2014 labels its categories apart from its terms; they are not implicit opinions."""
    if source.supervision.mentions and not source.supervision.judged:
        return Review(review.text, [opinion for opinion in review.opinions if opinion.target])
    return review


def draw_epoch(
    pool: list[tuple[Source, list[Example]]], random: Random, vary: Variation = augment
) -> list[Example]:
    drawn = []
    for source, examples in pool:
        whole, share = divmod(source.repeats, 1)
        chosen = examples * int(whole) + random.sample(examples, round(share * len(examples)))
        drawn += [vary(example, examples, random) for example in chosen]
    return drawn
