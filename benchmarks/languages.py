"""The multilingual model: its scores, the telling of languages, and its speed, memory and size."""

import argparse
import csv
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from sklearn.metrics import adjusted_rand_score

import aspectlens
from aspectlens.inference.evaluation import evaluate
from aspectlens.inference.loading import load_bundled
from aspectlens.inference.manifest import BUNDLED, MULTILINGUAL
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.inference.workers import in_chunks
from aspectlens.labels.formats import read_labelled
from aspectlens.records import Review
from aspectlens.text.language import guess_language
from benchmarks.process import measure, write_reviews
from recipes.multilingual.sources import NEVER_TRAINED_SETS, TRAINED_SETS
from recipes.sources import set_files

_ENGLISH_SETS = ["semeval16-restaurant", "minibar-kinds-en"]
_NATIVE_SETS = [*TRAINED_SETS, *NEVER_TRAINED_SETS]


def scores(arguments: argparse.Namespace) -> None:
    """As `evaluate` gives them: with each review's language found, and not given."""
    model = load_bundled()
    for name in arguments.sets or _NATIVE_SETS:
        [path] = set_files(arguments.data, name, "test")
        found = evaluate(model, read_labelled(path), mentions=False).scores
        print(name, *(f"{score.name} {score.value:.1f}" for score in found), sep=", ", flush=True)


def groups(arguments: argparse.Namespace) -> None:
    """The adjusted Rand index. A review stands in its largest problem or request, or alone."""
    analyzer, found = aspectlens.load(), {}
    for path in set_files(arguments.data, "minibar-groups", "dev" if arguments.dev else "test"):
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        ours = list(range(len(rows)))
        points = aspectlens.report.key_points(analyzer.pipe(row["data"] for row in rows))
        for number, point in enumerate(reversed(points), len(rows)):
            for review in point["review_ids"] if point["kind"] != "praise" else ():
                ours[int(review) - 1] = number
        found[path.stem] = 100 * adjusted_rand_score([row["ground_truth"] for row in rows], ours)
    found["mean"] = fmean(found.values())
    print(*(f"{name} {score:.1f}" for name, score in found.items()), sep=", ")


def detection(arguments: argparse.Namespace) -> None:
    for name in _ENGLISH_SETS + _NATIVE_SETS:
        code = "en" if name in _ENGLISH_SETS else name[-2:]
        guesses = list(map(guess_language, _texts(arguments.data, name, "test")))
        counts = {
            "to its model": sum(
                g.is_read and (g.likeliest == "en") == (code == "en") for g in guesses
            ),
            "named rightly": sum(guess.code == code for guess in guesses),
            "not named": sum(guess.code is None for guess in guesses),
        }
        print(name, *(f"{key} {n / len(guesses):.1%}" for key, n in counts.items()), sep=", ")


def speed(arguments: argparse.Namespace) -> None:
    """Word pieces for each second of processor time, with both models loaded."""
    model = load_bundled()

    def timer(name: str, folder: Path) -> Callable[[int], float]:
        texts = _texts(arguments.data, name, "train")[: arguments.sentences]
        encoder = PieceEncoder((folder / "tokenizer.json").read_text("utf-8"))
        sentences = (words for text in texts for words in encoder.sentences(text))
        pieces = sum(len(encoder.encode(w.form for w in words).ids) for words in sentences)
        model.analyze(list(map(Review, texts[:20])))

        def rate(round_: int) -> float:
            # The spaces keep each round's languages from being remembered.
            reviews = [Review(text + " " * round_) for text in texts]
            started = time.process_time()
            list(in_chunks(model.analyze, reviews, workers=1))
            return pieces / (time.process_time() - started)

        return rate

    spanish = timer("semeval16-restaurant-es", MULTILINGUAL)
    english = timer("semeval16-restaurant", BUNDLED)
    ratios = sorted(spanish(n) / english(n) for n in range(1, arguments.rounds + 1))
    print(f"Spanish against English: {median(ratios):.0%} ({ratios[0]:.0%} to {ratios[-1]:.0%})")


def memory(arguments: argparse.Namespace) -> None:
    sets = _ENGLISH_SETS + TRAINED_SETS
    texts = [text for name in sets for text in _texts(arguments.data, name, "train")[:200]]
    with TemporaryDirectory() as scratch:
        reviews, report = write_reviews(Path(scratch, "in.csv"), texts), Path(scratch, "r.html")
        options = ("-o", Path(scratch, "out.csv"), "--workers", 2, "--report", report)
        peak = measure("analyze", reviews, *options).peak_megabytes
    print(f"{len(texts):,} mixed reviews, two workers and a report: {peak:.0f} MB")


def size(_: argparse.Namespace) -> None:
    print(f"The folder: {sum(f.stat().st_size for f in MULTILINGUAL.iterdir()) / 1e6:.1f} MB")
    with TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "build", "--wheel", "--outdir", scratch]
        subprocess.run([*command, Path(__file__).parents[1]], check=True, capture_output=True)
        print(f"The wheel: {next(Path(scratch).iterdir()).stat().st_size / 1e6:.1f} MB")


def _texts(data: Path, name: str, split: str) -> list[str]:
    reviews = (r for path in set_files(data, name, split) for r in read_labelled(path).reviews)
    return list(dict.fromkeys(review.text for review in reviews if review.text.strip()))


def main() -> None:
    parts = {part.__name__: part for part in (scores, groups, detection, speed, memory, size)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/ and never-train/")
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--sets", nargs="+", choices=_NATIVE_SETS, help="score only these")
    parser.add_argument("--dev", action="store_true", help="groups: the dev files")
    parser.add_argument("--sentences", type=int, default=1_500)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments)


if __name__ == "__main__":
    main()
