"""One LGAJM run on one core, and AARCNN's epoch against an LSTM's."""

import argparse
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from aspectlens.papers.experiments.study_data import read_study_data
from aspectlens.papers.training.run import Run
from aspectlens.papers.training.settings import setting_for
from benchmarks.process import measure

_ROUNDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/")
    parser.add_argument("vectors", type=Path)
    arguments = parser.parse_args()
    whole_runs(arguments.data / "labelled/semeval14-restaurant/train.xml", arguments.vectors)
    epochs(arguments.data / "labelled/semeval16-restaurant", arguments.vectors)


def whole_runs(train: Path, vectors: Path) -> None:
    seconds = []
    for name in ("lgajm", "td-lstm"):
        with TemporaryDirectory() as folder:
            options = ["--architecture", name, "--vectors", vectors, "-o", Path(folder, "model")]
            cost = measure("train", train, *options)
        seconds.append(cost.seconds)
        print(f"{name}: {cost.seconds:.0f} s, {cost.peak_megabytes:.0f} MB", flush=True)
    print(f"ratio: {seconds[0] / seconds[1]:.1f}")


def epochs(folder: Path, vectors: Path) -> None:
    data = read_study_data(folder, "topic", [vectors], print)
    runs = {
        name: Run(name, setting_for(name, "topic", "tuned"), 1, data.corpus, data.vectors)
        for name in ("lstm", "aarcnn-one-way", "aarcnn")
    }
    seconds: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(_ROUNDS):
        for name, run in runs.items():
            started = time.perf_counter()
            run.trainer.run_epoch(run.train)
            seconds[name].append(time.perf_counter() - started)
    for name, times in seconds.items():
        ratio = median(times) / median(seconds["lstm"])
        print(f"{name}: {median(times):.2f} s an epoch, {ratio:.1f} times the LSTM's")


if __name__ == "__main__":
    main()
