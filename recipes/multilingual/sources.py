"""The data in other languages: what each set labels, and how often it is drawn."""

from pathlib import Path

from aspectlens.labels.datasets import catalog
from aspectlens.training.examples import Supervision
from recipes.sources import OpinionSet, required, set_files

_TARGETS = Supervision(judged=True)
_HOTEL_TRIPLETS = Supervision(judged=True, evidence=True, style=5)

OPINION_SETS = [
    OpinionSet("semeval16-restaurant-es", 4, _TARGETS),
    OpinionSet("semeval16-restaurant-ru", 3, _TARGETS),
    OpinionSet("semeval16-restaurant-tr", 5, _TARGETS),
    OpinionSet("semeval16-hotel-ar", 1, Supervision(judged=True, style=4)),
    OpinionSet("semeval16-camera-zh", 1, Supervision()),
    OpinionSet("restaurant-cs", 2, Supervision(judged=True, evidence=True)),
    OpinionSet("opener-hotel-es", 1.5, _HOTEL_TRIPLETS),
    OpinionSet("multibooked-hotel-ca", 1.5, _HOTEL_TRIPLETS),
]
TOPIC_SETS = [s.name for s in OPINION_SETS if s.supervision != _HOTEL_TRIPLETS]
KIND_SET, PARALLEL_SET, CHINESE = "minibar-kinds-fr", "m-absa", "shopping-zh"
TRAINED_SETS = [*(s.name for s in OPINION_SETS), KIND_SET]
_UNLABELLED = {CHINESE: "SophonPlus/ChineseNlpCorpus"}
WITHOUT_DEV = ("semeval16-restaurant-es", "semeval16-hotel-ar", "semeval16-camera-zh", KIND_SET)
NEVER_TRAINED_SETS = ["semeval16-restaurant-fr", "aste-pl"]
TUNING_SETS = [*(s.name for s in OPINION_SETS if "restaurant" in s.name), *NEVER_TRAINED_SETS]

# The noisier the English set behind a domain is, the less its translated labels are drawn.
PARALLEL_DOMAINS = {
    "restaurant": 0.6,
    "laptop": 0.3,
    "hotel": 0.2,
    "food": 0.15,
    "coursera": 0.15,
    "phone": 0.15,
}
LANGUAGES = [
    *("ar", "da", "de", "en", "es", "fr", "hi", "hr", "id", "ja", "ko"),
    *("nl", "pt", "ru", "sk", "sv", "sw", "th", "tr", "vi", "zh"),
]


def test_files(data: Path) -> list[Path]:
    never = [path for name in NEVER_TRAINED_SETS for path in set_files(data, name)]
    return never + [path for name in TRAINED_SETS for path in set_files(data, name, "test")]


def input_files(data: Path) -> list[Path]:
    """Every file that the other languages need, or an error that says how to get each."""
    return required(data, [*TRAINED_SETS, *NEVER_TRAINED_SETS, PARALLEL_SET], _UNLABELLED)


def parallel_file(data: Path, domain: str, language: str) -> Path:
    return catalog()[PARALLEL_SET].folder_in(data) / domain / f"{language}.txt"
