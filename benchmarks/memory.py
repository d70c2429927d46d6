"""Peak memory with one worker, on a file and on one ten times its size."""

import argparse
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import corpus
from benchmarks.process import measure, write_reviews

# The other reviews are single sentences, which keeps the run to under half an hour.
_WHOLE_REVIEW_EVERY = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds unlabelled/")
    parser.add_argument("--reviews", type=int, default=200_000)
    parser.add_argument("--format", default="xlsx")
    arguments = parser.parse_args()

    whole = corpus.reviews(arguments.data)
    texts = list(islice(corpus.english(corpus.distinct_sentences(whole)), arguments.reviews))
    from_the_end = corpus.english(reversed(whole))
    for position in range(0, len(texts), _WHOLE_REVIEW_EVERY):
        texts[position] = next(from_the_end)
    peaks = []
    with TemporaryDirectory() as folder:
        for count in (len(texts) // 10, len(texts)):
            reviews = write_reviews(Path(folder, "reviews.csv"), texts[:count])
            output = Path(folder, f"out.{arguments.format}")
            cost = measure("analyze", reviews, "-o", output, "--workers", 1)
            peaks.append(cost.peak_megabytes)
            print(f"{count:,} reviews: {peaks[-1]:.0f} MB, {cost.seconds:.0f} s", flush=True)
    print(f"ratio: {peaks[1] / peaks[0]:.2f}")


if __name__ == "__main__":
    main()
