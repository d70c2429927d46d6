"""A report's size, memory and time, the time as a share of the analysis that it sums up."""

import argparse
import csv
from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from aspectlens.cli.options import usable_cores
from benchmarks import corpus
from benchmarks.process import measure


def write_export(path: Path, texts: list[str]) -> Path:
    """The dates, ratings and products are drawn at random."""
    random = Random(0)
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["date", "rating", "product", "review"])
        for text in texts:
            day = date(2023, 1, 1) + timedelta(days=random.randrange(3 * 365))
            writer.writerow([day, random.randint(1, 5), f"Model {random.randrange(30)}", text])
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds unlabelled/")
    parser.add_argument("--reviews", type=int, default=200_000)
    parser.add_argument("--whole", type=float, default=0.25, help="the others are one sentence")
    parser.add_argument("--keep", type=Path, help="a folder for the results and the report")
    arguments = parser.parse_args()

    reviews = corpus.reviews(arguments.data)
    texts = reviews[: round(arguments.whole * arguments.reviews)]
    texts += islice(
        corpus.distinct_sentences(reviews[len(texts) :]), arguments.reviews - len(texts)
    )
    with TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        export, results = write_export(folder / "reviews.csv", texts), folder / "results.csv"
        analysis = measure("analyze", export, "-o", results)
        print(
            f"{len(texts):,} reviews, {usable_cores()} workers: {analysis.seconds:.0f} s",
            flush=True,
        )
        for report in (folder / "report.html", folder / "report.xlsx"):
            cost = measure("report", results, "-o", report, "--by", "product")
            print(
                f"{report.name}: {report.stat().st_size / 1e6:.1f} MB, {cost.seconds:.0f} s "
                f"({cost.seconds / analysis.seconds:.1%}), peak {cost.peak_megabytes:.0f} MB"
            )


if __name__ == "__main__":
    main()
