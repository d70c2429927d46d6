"""What up to 200 labelled texts of a new domain gain, and what they cost elsewhere."""

import argparse
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from aspectlens.cli.options import usable_cores
from aspectlens.files.record_json import to_line
from aspectlens.inference.evaluation import evaluate, takes_mention_style
from aspectlens.inference.loading import load_model
from aspectlens.labels.formats import read_labelled
from aspectlens.labels.scoring.rules import Score
from benchmarks.process import measure

_LABELLED = 200
_KNOWN_DOMAINS = ("labelled/semeval14-restaurant/test.xml", "labelled/minibar-kinds-en/test.csv")
_SHOWN = [
    "polarity_accuracy",
    "target_polarity_f1",
    "triplet_f1",
    "topic_f1",
    "problem_f1",
    "request_f1",
]
# The file that is learnt from, and the one that is scored.
DOMAINS = {
    "sentihood": ("never-train/sentihood/dev.json", "never-train/sentihood/test.json"),
    "books": ("never-train/dmaste-book/dev.txt", "never-train/dmaste-book/test.txt"),
}


@cache
def scores(path: Path, folder: Path | None) -> list[Score]:
    gold = read_labelled(path)
    return evaluate(load_model(folder), gold, takes_mention_style(gold), usable_cores()).scores


def compare(path: Path, tuned: Path) -> None:
    changes = [
        f"{old.name} {old.value:.1f} to {new.value:.1f}"
        for old, new in zip(scores(path, None), scores(path, tuned), strict=True)
        if old.name in _SHOWN
    ]
    print(f"  {path.parent.name}:", ", ".join(changes), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds never-train/ and labelled/")
    parser.add_argument("--only", nargs="+", choices=DOMAINS, default=list(DOMAINS))
    arguments = parser.parse_args()
    for name in arguments.only:
        learnt, scored = DOMAINS[name]
        reviews = read_labelled(arguments.data / learnt).reviews
        reviews = Random(0).sample(reviews, min(len(reviews), _LABELLED))
        with TemporaryDirectory() as folder:
            labels, model = Path(folder, "labels.jsonl"), Path(folder, "model")
            labels.write_bytes(b"".join(map(to_line, reviews)))
            cost = measure("train", labels, "--from", "default", "-o", model)
            print(f"{name}, {len(reviews)} texts:", cost)
            for path in (scored, *_KNOWN_DOMAINS):
                compare(arguments.data / path, model)


if __name__ == "__main__":
    main()
