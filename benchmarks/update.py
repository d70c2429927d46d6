"""`--update` with a few new reviews, as a share of the run that analysed the others."""

import argparse
import csv
import resource
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from aspectlens.cli.options import usable_cores
from aspectlens.files.reading.results import open_results
from aspectlens.files.reading.reviews import Selection, open_reviews
from aspectlens.files.reading.source import open_source
from aspectlens.files.writing import write_table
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


def estimated_run(export: Path, results: Path, sample: int, total: int) -> tuple[float, float]:
    """The full run's seconds, scaled up from its first reviews, whose texts the others repeat."""
    records = results.with_name("sample.jsonl")
    start, part = (timed("analyze", export, "-o", records, "--limit", n) for n in (1, sample))
    with open_source(str(records)) as analysed, open_source(str(export)) as source:
        known = {review.text: review for review in open_results(analysed, print)}
        rows = open_reviews(source, Selection(), print)
        reviews = [replace(known[row.text], id=row.id, meta=row.meta) for row in rows]
    write_table(reviews, results, print)
    clock, cpu = (a + (b - a) * total / sample for a, b in zip(start, part, strict=True))
    return clock, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds unlabelled/")
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--new", type=int, default=1_000)
    parser.add_argument("--whole", type=float, default=0, help="the others are one sentence")
    parser.add_argument("--formats", nargs="*", default=["jsonl", "parquet", "xlsx"])
    parser.add_argument("--sample", type=int, help="estimate the full run from so many reviews")
    arguments = parser.parse_args()

    distinct = arguments.sample or arguments.reviews
    reviews, total = corpus.reviews(arguments.data), distinct + arguments.new
    texts = reviews[: round(arguments.whole * total)]
    texts += islice(corpus.distinct_sentences(reviews[len(texts) :]), total - len(texts))
    Random(0).shuffle(texts)
    earlier = list(islice(cycle(texts[:distinct]), arguments.reviews))
    with TemporaryDirectory() as scratch:
        export, results = Path(scratch, "reviews.csv"), Path(scratch, "results.csv")
        write_export(export, earlier)
        if arguments.sample:
            full = estimated_run(export, results, arguments.sample, arguments.reviews)
        else:
            full = timed("analyze", export, "-o", results)
        print(f"Full run to CSV, {usable_cores()} workers: {full[0]:.0f} s, CPU {full[1]:.0f} s")
        others = [results.with_suffix(f".{name}") for name in arguments.formats]
        for output in others:
            measure("convert", results, "-o", output)
        write_export(export, earlier + texts[distinct:])
        for output in (results, *others):
            clock, cpu = timed("analyze", export, "-o", output, "--update")
            shares = f"{clock:.0f} s ({clock / full[0]:.1%}), CPU {cpu:.0f} s ({cpu / full[1]:.1%})"
            print(f"Update of {output.name}: {shares}", flush=True)


if __name__ == "__main__":
    main()
