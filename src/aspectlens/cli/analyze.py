"""`aspectlens analyze`"""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from aspectlens import __version__
from aspectlens.cli import terminal
from aspectlens.cli.job import Job
from aspectlens.cli.options import OUTPUT_HELP, MentionsOption, ModelOption, usable_cores
from aspectlens.cli.review_view import print_review
from aspectlens.errors import AspectlensError
from aspectlens.formats.reading.reviews import Selection, open_reviews
from aspectlens.formats.reading.source import STANDARD_STREAM, open_source
from aspectlens.formats.writing.journal import check_output
from aspectlens.inference.loading import load_model
from aspectlens.records import Review

_INPUT_HELP = (
    "CSV, TSV, XLSX, JSON, JSON Lines, Parquet or text (a review a line), also gzipped; "
    "- is standard input."
)
_OUTPUT_HELP = f"{OUTPUT_HELP} [default: NAME.opinions.csv]"
_COLUMN_HELP = "The column of reviews. Repeat it to join several. [default: found for you]"


def analyze(
    input_name: Annotated[str | None, typer.Argument(metavar="INPUT", help=_INPUT_HELP)] = None,
    output: Annotated[
        str | None, typer.Option("-o", "--output", metavar="OUT", help=_OUTPUT_HELP)
    ] = None,
    text: Annotated[str | None, typer.Option(help="One review to show, instead of INPUT.")] = None,
    text_column: Annotated[list[str] | None, typer.Option(metavar="C", help=_COLUMN_HELP)] = None,
    id_column: Annotated[
        str | None, typer.Option(metavar="C", help="The column of ids. [default: row numbers]")
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(metavar="S", help="A sheet's name or number.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="E", help="Such as cp1252. [default: found for you]")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Read only the first N reviews.")
    ] = None,
    mentions: MentionsOption = False,
    model_folder: ModelOption = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Threads to use. [default: all cores]")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue a stopped run.")] = False,
) -> None:
    """Find every opinion in a file of reviews."""
    if input_name is None or text is not None:
        if input_name is not None or text is None:
            raise AspectlensError('Give either a file of reviews or --text "One review".')
        _analyze_text(text, output, mentions, model_folder)
        return
    output = _default_output(input_name) if output is None else output
    with open_source(input_name, encoding) as source:
        if output != STANDARD_STREAM:
            check_output(Path(output), source)
        selection = Selection(tuple(text_column or ()), id_column, sheet, limit)
        reviews = open_reviews(source, selection, terminal.notify)
        model = load_model(model_folder)
        model.require_analysis(mentions)
        identity = {
            "input": source.digest(),
            "choice of options": [asdict(selection), encoding, mentions],
            "model": model.digest,
            "version of aspectlens": __version__,
        }
        work = partial(model.analyze, mentions=mentions)
        Job(reviews, work, workers or usable_cores(), identity).run(output, resume)


def _analyze_text(text: str, output: str | None, mentions: bool, model_folder: Path | None) -> None:
    if output is not None and output != STANDARD_STREAM:
        check_output(Path(output))
    model = load_model(model_folder)
    model.require_analysis(mentions)
    work = partial(model.analyze, mentions=mentions)
    reviews = [Review(text, id="1")]
    if output is None:
        print_review(work(reviews)[0])
    else:
        Job(reviews, work, workers=1).run(output)


def _default_output(input_name: str) -> str:
    path = Path("stdin" if input_name == STANDARD_STREAM else input_name)
    unpacked = Path(path.stem) if path.suffix.lower() == ".gz" else path
    return f"{unpacked.stem}.opinions.csv"
