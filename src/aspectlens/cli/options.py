"""Options that several commands share."""

import math
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

ModelOption = Annotated[
    Path | None,
    typer.Option("--model", metavar="DIR", help="A model folder. [default: the bundled model]"),
]
MentionsOption = Annotated[
    bool, typer.Option("--mentions", help="Give every feature that is named, judged or not.")
]
OUTPUT_HELP = "A .csv, .xlsx, .parquet or .jsonl file, or - for JSON Lines on standard output."
VECTORS_HELP = (
    "A GloVe, word2vec or fastText text file (also .gz, .zip), or a spaCy model's folder."
)


def usable_cores() -> int:
    """A container sees every core of its host, but may have the time of only a few."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores, math.ceil(int(quota) / int(period)))
    return cores
