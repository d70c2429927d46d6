"""`--update` with a few new reviews, as a share of the run that analysed the others."""

import argparse
import csv
import resource
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from aspectlens.cli.options import usable_cores
from benchmarks import corpus
from benchmarks.process import measure


def write_export(path: Path, texts: list[str]) -> Path:
    """An export with the newest review first, as sites give them."""
    random = Random(0)
    rows = [
        [datetime(2023, 1, 1) + timedelta(seconds=613 * n), random.randint(1, 5), f"user{n}", text]
        for n, text in enumerate(texts)
    ]
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows([["date", "rating", "author", "review"], *reversed(rows)])
    return path


def timed(*arguments: object) -> tuple[float, float]:
    """A command's seconds on the clock and on the processor."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds = measure(*arguments).seconds
    return seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds unlabelled/")
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--new", type=int, default=1_000)
    parser.add_argument("--whole", type=float, default=0, help="the others are one sentence")
    parser.add_argument("--formats", nargs="*", default=["jsonl", "parquet", "xlsx"])
    arguments = parser.parse_args()

    reviews, total = corpus.reviews(arguments.data), arguments.reviews + arguments.new
    texts = reviews[: round(arguments.whole * total)]
    texts += islice(corpus.distinct_sentences(reviews[len(texts) :]), total - len(texts))
    Random(0).shuffle(texts)
    with TemporaryDirectory() as scratch:
        export, results = Path(scratch, "reviews.csv"), Path(scratch, "results.csv")
        full = timed("analyze", write_export(export, texts[: arguments.reviews]), "-o", results)
        print(f"Full run to CSV, {usable_cores()} workers: {full[0]:.0f} s, CPU {full[1]:.0f} s")
        others = [results.with_suffix(f".{name}") for name in arguments.formats]
        for output in others:
            measure("convert", results, "-o", output)
        write_export(export, texts)
        for output in (results, *others):
            clock, cpu = timed("analyze", export, "-o", output, "--update")
            shares = f"{clock:.0f} s ({clock / full[0]:.1%}), CPU {cpu:.0f} s ({cpu / full[1]:.1%})"
            print(f"Update of {output.name}: {shares}", flush=True)


if __name__ == "__main__":
    main()
