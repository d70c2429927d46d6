"""Saved results to a report's file."""

from collections.abc import Callable
from pathlib import Path

from aspectlens.files.reading.results import open_results, whole_reviews
from aspectlens.files.reading.source import open_source
from aspectlens.files.writing.destination import check_output, replace_file
from aspectlens.inference.loading import find_model, theme_model
from aspectlens.inference.model import Model
from aspectlens.insights import notes
from aspectlens.insights.columns import Columns
from aspectlens.insights.corpus import Corpus, gather
from aspectlens.insights.figures import compute_figures
from aspectlens.pipeline.callbacks import SILENT, Callbacks, Progress

REPORT_SUFFIXES = (".html", ".htm", ".xlsx")


def report_on(results: str, output: Path, columns: Columns, callbacks: Callbacks = SILENT) -> None:
    """Writes the report of a file of results."""
    with open_source(results) as source:
        check_output(output, source, REPORT_SUFFIXES)
        callbacks.progress(Progress("Reading the results"))
        corpus = gather(whole_reviews(open_results(source, callbacks.notify)), columns)
    write_report(
        corpus,
        output,
        source.name,
        lambda: theme_model(find_model(corpus.models, Path(results))),
        callbacks,
    )


def write_report(
    corpus: Corpus,
    output: Path,
    source_name: str,
    get_model: Callable[[], Model],
    callbacks: Callbacks,
) -> None:
    """Writes a page or a workbook, by the output's ending."""
    callbacks.progress(Progress("Making the report"))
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
        callbacks.notify(note)
    callbacks.notify(f"Wrote {output}")
