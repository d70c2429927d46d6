"""Options that several commands share."""

import math
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from aspectlens.files.dates import DateOrder
from aspectlens.inference.topics.definitions import PRESETS

ResultsArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="RESULTS...", help="Files that analyze wrote, or folders or ZIP archives of them."
    ),
]
ModelOption = Annotated[
    Path | None,
    typer.Option(
        "--model",
        metavar="DIR",
        help="A model folder, english or multilingual. [default: those two, by language]",
    ),
]
LanguageOption = Annotated[
    str | None,
    typer.Option(
        metavar="CODE", help="The language of every review, such as es. [default: found for each]"
    ),
]
MentionsOption = Annotated[
    bool, typer.Option("--mentions", help="Give every feature that is named, judged or not.")
]
TopicsOption = Annotated[
    str | None,
    typer.Option(
        "--topics", metavar="FILE|PRESET", help=f"A topic file, or one of {', '.join(PRESETS)}."
    ),
]
WorkersOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Threads to use. [default: all cores]")
]

# How a file of reviews is read.
INPUT_HELP = (
    "CSV, TSV, XLSX, JSON, JSON Lines, Parquet or text (a review a line), also gzipped; "
    "- is standard input."
)
TextColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="C",
        help="The column of reviews. Repeat it to join several. [default: found for you]",
    ),
]
SheetOption = Annotated[str | None, typer.Option(metavar="S", help="A sheet's name or number.")]
EncodingOption = Annotated[
    str | None, typer.Option(metavar="E", help="Such as cp1252. [default: found for you]")
]
DelimiterOption = Annotated[
    str | None, typer.Option(metavar="D", help="Such as ';' or tab. [default: found for you]")
]
HeaderRowOption = Annotated[
    int | None,
    typer.Option(metavar="N", help="The header's row, or 0 for none. [default: found for you]"),
]

# What a report is made by.
DateColumnOption = Annotated[
    str | None, typer.Option(metavar="C", help="The report's dates. [default: found for you]")
]
DateOrderOption = Annotated[
    DateOrder | None,
    typer.Option(
        case_sensitive=False, help="Whether 03/04 has the day or the month first, if unclear."
    ),
]
RatingColumnOption = Annotated[
    str | None, typer.Option(metavar="C", help="The report's ratings. [default: found for you]")
]
ByOption = Annotated[
    str | None,
    typer.Option(metavar="C", help="A column to compare in the report, such as source_file."),
]

OUTPUT_HELP = "A .csv, .xlsx, .parquet or .jsonl file, or - for JSON Lines on standard output."
VECTORS_HELP = (
    "A GloVe, word2vec or fastText text file (also .gz, .zip), or a spaCy model's folder."
)


def usable_cores() -> int:
    """The cores to use. A container sees all of its host's, but may have the time of a few."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores, math.ceil(int(quota) / int(period)))
    return cores
