"""Speed and memory beside an earlier release, which runs in turn with this one."""

import argparse
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import corpus
from benchmarks.process import measure, write_reviews


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds unlabelled/")
    parser.add_argument("python", help="a Python that has the earlier release")
    parser.add_argument("--reviews", type=int, default=1_000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        texts = list(islice(corpus.english(corpus.reviews(arguments.data)), arguments.reviews))
        reviews = write_reviews(Path(folder, "reviews.csv"), texts)
        command = ("analyze", reviews, "-o", Path(folder, "out.csv"), "--workers", 1)
        rounds = [
            (measure(*command), measure(*command, python=arguments.python))
            for _ in range(arguments.rounds)
        ]
    ratios = sorted(earlier.processor_seconds / ours.processor_seconds for ours, earlier in rounds)
    print(f"This release: {rounds[-1][0]}. The earlier one: {rounds[-1][1]}.")
    print(f"Speed, by processor time: {median(ratios):.0%} ({ratios[0]:.0%} to {ratios[-1]:.0%})")
    rate = len(texts) / median(ours.processor_seconds for ours, _ in rounds)
    print(f"{rate:.0f} reviews a second, of {sum(map(len, texts)) / len(texts):.0f} characters")


if __name__ == "__main__":
    main()
