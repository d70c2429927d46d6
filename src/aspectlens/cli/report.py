"""`aspectlens report`"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from aspectlens.cli import options, terminal
from aspectlens.files.reading.results import open_results, whole_reviews
from aspectlens.files.reading.source import open_source
from aspectlens.files.writing.destination import check_output, replace_file
from aspectlens.inference.loading import find_model, theme_model
from aspectlens.inference.model import Model
from aspectlens.insights import notes
from aspectlens.insights.columns import Columns
from aspectlens.insights.corpus import Corpus, gather
from aspectlens.insights.figures import compute_figures

REPORT_SUFFIXES = (".html", ".htm", ".xlsx")

_OUTPUT_HELP = "An .html page, or an .xlsx workbook of the same figures."


def report(
    results: Annotated[str, typer.Argument(metavar="RESULTS", help="A file that analyze wrote.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help=_OUTPUT_HELP)],
    date_column: options.DateColumnOption = None,
    date_order: options.DateOrderOption = None,
    rating_column: options.RatingColumnOption = None,
    by: options.ByOption = None,
) -> None:
    """Sum up saved results by topic, month and group, with quotes."""
    columns = Columns(date_column, rating_column, by, date_order)
    with open_source(results) as source:
        check_output(output, source, REPORT_SUFFIXES)
        with terminal.messages.status("Reading the results"):
            corpus = gather(whole_reviews(open_results(source, terminal.notify)), columns)
    write_report(
        corpus, output, source.name, lambda: theme_model(find_model(corpus.models, Path(results)))
    )


def write_report(
    corpus: Corpus, output: Path, source_name: str, get_model: Callable[[], Model]
) -> None:
    with terminal.messages.status("Making the report"):
        figures = compute_figures(corpus, get_model)
        # Each writer is imported on need, to keep the command's start short.
        if output.suffix.lower() == ".xlsx":
            from aspectlens.report.workbook import to_workbook

            content = to_workbook(figures)
        else:
            from aspectlens.report.page import to_page

            content = to_page(figures, Path(source_name).name)
        replace_file(output, content)
    for note in notes.about_input(figures):
        terminal.notify(note)
    terminal.notify(f"Wrote {output}")
