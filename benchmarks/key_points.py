"""Key points against people's groups, on real exports, and at scale. It needs the train extra."""

import argparse
import csv
from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import date, timedelta
from itertools import chain, islice
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import regex
from sklearn.metrics import adjusted_rand_score

import aspectlens
from aspectlens import Review, Span
from aspectlens.files.record_json import to_line
from aspectlens.inference.loading import load_bundled
from aspectlens.insights.columns import Columns
from aspectlens.insights.corpus import KINDS, Corpus, gather
from aspectlens.insights.figures import Figures, compute_figures, figures_of
from aspectlens.insights.key_points.completion import with_quotes_and_kinds
from aspectlens.insights.key_points.discovery import find_points
from aspectlens.insights.key_points.thresholds import Thresholds
from aspectlens.pipeline.callbacks import SILENT
from aspectlens.pipeline.reporting import read_corpus
from benchmarks import corpus as unlabelled
from benchmarks.process import measure

_STEPS = (-0.1, -0.05, 0.05, 0.1)
_WORD = regex.compile(r"\p{L}{3,}")


class Grouped:
    """The English reviews of one Mini-BAR file, analysed, with the groups that people made."""

    def __init__(self, path: Path) -> None:
        with path.open(encoding="utf-8", newline="") as file:
            rows = [row for row in csv.DictReader(file) if row["ori_lang"] == "en"]
        self.name, self._gold = path.stem, [row["ground_truth"] for row in rows]
        self._model = load_bundled()
        found = aspectlens.load().pipe(row["data"] for row in rows)
        corpus = gather((replace(review, id=str(n)) for n, review in enumerate(found)), Columns())
        self._corpus = with_quotes_and_kinds(corpus, self._model)

    def score(self, thresholds: Thresholds | None = None) -> float:
        """The adjusted Rand index. A review stands in its largest problem or request, or alone."""
        assignment = find_points(self._corpus, self._model, thresholds=thresholds)
        groups = list(range(len(self._gold)))
        for point in reversed(figures_of(self._corpus, assignment).key_points.ranked):
            for review in point.reviews if point.kind != "praise" else ():
                groups[int(self._corpus.ids[review])] = -1 - point.number
        return 100 * adjusted_rand_score(self._gold, groups)


def groups(arguments: argparse.Namespace) -> None:
    folder = arguments.data / "never-train" / "minibar-groups"
    files = list(map(Grouped, sorted(folder.glob("test-*" if arguments.test else "dev-*"))))
    scores = {file.name: file.score() for file in files}
    for name, score in {**scores, "mean": fmean(scores.values())}.items():
        print(f"{name}: {score:.1f}")
    chosen = Thresholds.for_reviews(100)
    for name, value in () if arguments.test else asdict(chosen).items():
        tried = {value + step: replace(chosen, **{name: value + step}) for step in _STEPS}
        means = (f"{v:.2f}: {fmean(f.score(t) for f in files):.1f}" for v, t in tried.items())
        print(f"{name} ({value:.2f}) at", ", ".join(means))


def read(arguments: argparse.Namespace) -> None:
    corpus = read_corpus([str(arguments.results)], Columns(), SILENT)
    figures, random = compute_figures(corpus, load_bundled), Random(0)
    for point in figures.key_points.ranked[:20]:
        print(f"{point.number + 1}. {point.title} ({point.kind}, {point.share.reviews})")
        quotes = figures.corpus.words("quote", point.opinions) if point.number < 10 else []
        for quote in random.sample(quotes, min(len(quotes), 20)):
            print("     ", " ".join(quote.split()))
    if figures.ratings:
        print("One- and two-star reviews with a problem or request:", _low_rated_covered(figures))


def _low_rated_covered(figures: Figures) -> str:
    critical = set(_critics(figures.corpus)) & set(np.flatnonzero(figures.ratings.values <= 2))
    large = (p for p in figures.key_points.ranked if p.kind != "praise" and p.share.reviews >= 5)
    covered = critical & set(chain.from_iterable(point.reviews for point in large))
    share = len(covered) / max(len(critical), 1)
    return f"{len(covered)} of {len(critical)} ({share:.0%}) are in a key point of five or more"


def _critics(corpus: Corpus) -> np.ndarray:
    kinds = [KINDS.index("problem"), KINDS.index("request")]
    return corpus.opinions["review"][np.isin(corpus.opinions["kind"], kinds)]


def scale(arguments: argparse.Namespace) -> None:
    whole, count = unlabelled.reviews(arguments.data), min(arguments.analysed, arguments.reviews)
    sentences = unlabelled.distinct_sentences(whole[count // 4 :])
    texts = list(islice(chain(whole[: count // 4], sentences), count))
    analyzer = aspectlens.load(workers=1)
    analyzer.analyze("The model is ready.")
    started = process_time()
    reviews = list(analyzer.pipe(texts))
    seconds = (process_time() - started) * arguments.reviews / len(texts)
    print(f"The analysis would take {seconds:.0f} s of processor time", flush=True)
    with TemporaryDirectory() as scratch:
        folder, random = arguments.keep or Path(scratch), Random(0)
        results = folder / "results.jsonl"
        with results.open("wb") as file:
            for review in islice(_with_variants(reviews), arguments.reviews):
                file.write(to_line(replace(review, meta=_random_columns(random))))
        for report in (folder / f"report.{suffix}" for suffix in arguments.formats):
            cost = measure("report", results, "-o", report, "--by", "product")
            print(
                f"{report.name}: {report.stat().st_size / 1e6:.1f} MB, "
                f"{cost.processor_seconds:.0f} s ({cost.processor_seconds / seconds:.1%}), "
                f"peak {cost.peak_megabytes:.0f} MB",
                flush=True,
            )


def _random_columns(random: Random) -> dict[str, str]:
    day = date(2023, 1, 1) + timedelta(days=random.randrange(3 * 365))
    rating, product = random.randint(1, 5), random.randrange(30)
    return {"date": str(day), "rating": str(rating), "product": f"Model {product}"}


def _with_variants(reviews: list[Review]) -> Iterator[Review]:
    """The reviews, then copies with a word changed in each quote, so that no work can be saved."""
    yield from reviews
    random, by_length = Random(0), dict[int, list[str]]()
    for word in chain.from_iterable(_WORD.findall(review.text) for review in reviews):
        by_length.setdefault(len(word), []).append(word)
    while True:
        for review in reviews:
            text, quotes = review.text, [opinion.quote for opinion in review.opinions]
            for quote in (Span.of(text, 0, len(text)), *dict.fromkeys(filter(None, quotes))):
                if words := list(_WORD.finditer(review.text, quote.start, quote.end)):
                    start, end = random.choice(words).span()
                    word = random.choice(by_length.get(end - start) or [text[start:end]])
                    text = text[:start] + word + text[end:]
            opinions = [_in_text(opinion, text) for opinion in review.opinions]
            yield replace(review, text=text, opinions=opinions, id=None)


def _in_text(opinion: aspectlens.Opinion, text: str) -> aspectlens.Opinion:
    spans = {name: getattr(opinion, name) for name in ("target", "evidence", "quote")}
    return replace(opinion, **{n: Span.of(text, s.start, s.end) for n, s in spans.items() if s})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)

    command = commands.add_parser("groups", help="the dev files, and each threshold moved on them")
    command.add_argument("data", type=Path, help="the folder that holds never-train/")
    command.add_argument("--test", action="store_true", help="the test files instead")
    command.set_defaults(run=groups)

    command = commands.add_parser("read", help="the largest points, with quotes drawn to be read")
    command.add_argument("results", type=Path)
    command.set_defaults(run=read)

    command = commands.add_parser("scale", help="a large report's time, memory and size")
    command.add_argument("data", type=Path, help="the folder that holds unlabelled/")
    command.add_argument("--reviews", type=int, default=200_000)
    command.add_argument("--analysed", type=int, default=3_000, help="the others are variants")
    command.add_argument("--formats", nargs="+", default=["html", "xlsx"])
    command.add_argument("--keep", type=Path, help="a folder for the results and the report")
    command.set_defaults(run=scale)

    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
