"""The data that the recipe reads: whose it is, what it labels, and where to get it."""

from dataclasses import dataclass
from pathlib import Path

from aspectlens.errors import AspectlensError
from aspectlens.labels.datasets import catalog
from aspectlens.training.examples import Supervision

ASTE_STYLE, DMASTE_STYLE = 2, 6


@dataclass(frozen=True)
class OpinionSet:
    """A public set for the opinion heads. `weight` is how often a sentence is drawn, relatively."""

    name: str
    weight: float
    supervision: Supervision


def _triplets(**styles: int) -> Supervision:
    return Supervision(judged=True, evidence=True, **styles)


def _each(family: str, members: str, weight: float, supervision: Supervision) -> list[OpinionSet]:
    return [OpinionSet(f"{family}-{member}", weight, supervision) for member in members.split()]


# The noisier a set is, the less it is drawn.
OPINION_SETS = [
    *_each("semeval14", "restaurant laptop", 2, Supervision(mentions=True)),
    OpinionSet("mams-terms", 1.8, Supervision(mentions=True, style=1)),
    OpinionSet("semeval16-restaurant", 0.8, Supervision(judged=True)),
    OpinionSet("semeval16-laptop", 0.15, Supervision()),
    *_each("aste", "restaurant14 laptop14", 1.3, _triplets(style=ASTE_STYLE)),
    OpinionSet("asqp-restaurant16", 0.7, _triplets()),
    *_each(
        "dmaste", "beauty electronics fashion home", 0.9, _triplets(evidence_style=DMASTE_STYLE)
    ),
    *_each("memd", "books clothing hotel laptop restaurant", 0.45, _triplets(style=3)),
    *_each("oats", "courses food hotels", 0.15, _triplets(style=4)),
    OpinionSet("phone", 0.1, _triplets(style=5)),
]
# oats-courses is left out, so that a public scheme has a say in the topic threshold.
TOPIC_SETS = [
    "mams-categories",
    *(s.name for s in OPINION_SETS if s.name.startswith(("semeval16", "asqp", "memd"))),
    *("semeval14-restaurant", "oats-food", "oats-hotels", "phone"),
]
KIND_SET, INTENT_SET, GROUP_SET = "minibar-kinds-en", "banking77", "minibar-groups"
TRAINED_SETS = sorted({*(s.name for s in OPINION_SETS), *TOPIC_SETS, KIND_SET, INTENT_SET})
# These only keep their sentences out of training, tune settings, or are scored on.
OTHER_SETS = ["aste-restaurant16", "arts", "dmaste-book", "dmaste-grocery", "sentihood", "shoes"]
OTHER_SETS += [GROUP_SET]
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

# Unlabelled reviews, by the GitHub repositories that they come from. Books and groceries are left
# out, because they share a source with sets that are never trained on.
UNLABELLED = {
    "airlines": "Asabeneh/data-analysis-with-python-autumn-2024 "
    "quankiquanki/skytrax-reviews-dataset",
    "apps": "amitt001/Android-App-Reviews-Dataset Yes-and/text-analytics-semestral-work",
    "cars": "Vidushibh/AutoReview-AI-Assistance-using-LLM",
    "electronics": "NJUNLP/DMASTE megagonlabs/SubjQA",
    "employers": "andrealianto/glassdoor-reviews",
    "fashion": "NJUNLP/DMASTE",
    "home": "NJUNLP/DMASTE",
    "hotels": "megagonlabs/SubjQA",
    "movies": "megagonlabs/SubjQA",
    "pros-cons": "nltk/nltk_data",
    "restaurants": "megagonlabs/SubjQA nitesh201994/Restaurant-Customer-Sentiment-Analysis",
}


def set_files(data: Path, name: str, split: str = "") -> list[Path]:
    """A public set's files whose names start with `split`."""
    public = catalog()[name]
    return [public.folder_in(data) / file for file in public.files if file.startswith(split)]


def unlabelled_file(data: Path, domain: str) -> Path:
    return data / "unlabelled" / f"{domain}.jsonl.gz"


def input_files(data: Path) -> list[Path]:
    """Every file that the recipe needs. If any is missing, the error says how to get each."""
    return required(data, [*TRAINED_SETS, *OTHER_SETS], UNLABELLED)


def required(data: Path, names: list[str], unlabelled: dict[str, str]) -> list[Path]:
    sets = {name: set_files(data, name) for name in names}
    texts = {domain: unlabelled_file(data, domain) for domain in unlabelled}
    faults = [
        f"{name}: run `aspectlens datasets download {name} -o {data}`"
        for name, paths in sets.items()
        if not all(path.is_file() for path in paths)
    ] + [
        f"{path}: make it from github.com/{' and github.com/'.join(unlabelled[domain].split())}, "
        "as recipes/README.md describes"
        for domain, path in texts.items()
        if not path.is_file()
    ]
    if faults:
        raise AspectlensError("\n".join(["The recipe lacks some of its data.", *faults]))
    return [*(path for paths in sets.values() for path in paths), *texts.values()]
