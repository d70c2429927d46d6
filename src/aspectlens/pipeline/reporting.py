"""Saved results to a report's file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from aspectlens.errors import AspectlensError, Notify
from aspectlens.files.reading.inputs import Input, open_inputs
from aspectlens.files.reading.results import open_results, whole_reviews
from aspectlens.files.reading.saved import holds_results
from aspectlens.files.reading.source import STANDARD_STREAM
from aspectlens.files.writing.destination import cause_and_fix, check_output, replace_file
from aspectlens.inference.loading import find_model, theme_model
from aspectlens.inference.model import Model
from aspectlens.insights import notes
from aspectlens.insights.columns import Columns
from aspectlens.insights.corpus import Corpus, gather
from aspectlens.insights.figures import compute_figures
from aspectlens.pipeline.callbacks import SILENT, Callbacks, Progress
from aspectlens.pipeline.exports import Labels
from aspectlens.records import Review

REPORT_SUFFIXES = (".html", ".htm", ".xlsx")


def report_on(
    results: Sequence[str], output: Path, columns: Columns, callbacks: Callbacks = SILENT
) -> None:
    """Writes one report on some files of results, or on folders and ZIP archives of them."""
    corpus = read_corpus(results, columns, callbacks, output)
    model = partial(find_model, corpus.models, Path(results[0]))
    write_report(corpus, output, results, lambda: theme_model(model()), callbacks)


def read_corpus(
    results: Sequence[str], columns: Columns, callbacks: Callbacks, report: Path | None = None
) -> Corpus:
    """The reviews that count in some results. An unwritable `report` is refused first."""
    callbacks.progress(Progress("Reading the results"))
    with open_inputs(results, callbacks.notify, holds_results) as inputs:
        if report:
            check_output(report, [one.source for one in inputs], REPORT_SUFFIXES)
        return gather(_reviews_in(inputs, callbacks.notify), columns)


def _reviews_in(inputs: Sequence[Input], notify: Notify) -> Iterator[Review]:
    """The files' reviews, each with a source. Of several files, row numbers become NAME:ROW."""
    labels = Labels()
    for one in inputs:
        label_of = cache(labels.for_file)
        for review in whole_reviews(open_results(one.source, notify)):
            if review.source is None and "source_file" not in review.meta:
                review = replace(review, source=one.name)
            if len(inputs) > 1 and not review.id_scope and (review.id or "").isdigit():
                review = replace(review, id=f"{label_of(review.source or one.name)}:{review.id}")
            yield review


def _title(names: Sequence[str]) -> str:
    first = [
        "standard input" if n == STANDARD_STREAM else Path(n).resolve().name for n in names[:3]
    ]
    return ", ".join(first) + f" and {len(names) - 3:,} more" * (len(names) > 3)


def write_report(
    corpus: Corpus,
    output: Path,
    names: Sequence[str],
    get_model: Callable[[], Model],
    callbacks: Callbacks,
) -> None:
    """Writes a page or a workbook, by the output's ending."""
    callbacks.progress(Progress("Making the report"))
    figures = compute_figures(corpus, get_model)
    # Each writer is imported on need, to keep the command's start short.
    if output.suffix.lower() == ".xlsx":
        from aspectlens.report.workbook import to_workbook

        try:
            content = to_workbook(figures)
        except OSError as error:  # its rows gather in temporary files
            raise AspectlensError(f"Cannot write {output}: {cause_and_fix(error)}.") from error
    else:
        from aspectlens.report.page import to_page

        content = to_page(figures, _title(names))
    replace_file(output, content, callbacks.notify)
    for note in notes.about_input(figures):
        callbacks.notify(note)
    callbacks.notify(f"Wrote {output}")
