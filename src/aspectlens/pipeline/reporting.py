"""Saved results to a report's file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from aspectlens.errors import AspectlensError, Notify, counted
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
from aspectlens.insights.key_points.points_file import (
    MOST_ENTRIES,
    Entry,
    PointsFile,
    read_points,
    to_yaml,
)
from aspectlens.pipeline.callbacks import SILENT, Callbacks, Progress
from aspectlens.pipeline.exports import Labels
from aspectlens.records import Review

REPORT_SUFFIXES = (".html", ".htm", ".xlsx")


def report_on(
    results: Sequence[str],
    output: Path,
    columns: Columns,
    callbacks: Callbacks = SILENT,
    points: Path | None = None,
) -> None:
    """Writes one report on some files of results, or on folders and ZIP archives of them."""
    kept = read_points(points) if points else None
    corpus = read_corpus(results, columns, callbacks, output)
    write_report(corpus, output, results, partial(_model_for, corpus, results), callbacks, kept)


def suggest_points(
    results: Sequence[str], output: Path, earlier: Path | None, callbacks: Callbacks = SILENT
) -> None:
    """Writes a points file: the entries of an `earlier` one, and then the points that it lacks."""
    kept = read_points(earlier) if earlier else None
    corpus = read_corpus(results, Columns(), callbacks, output, (".yaml", ".yml"))
    callbacks.progress(Progress("Looking for key points"))
    figures = compute_figures(corpus, partial(_model_for, corpus, results), kept)
    points = (point.definition for point in figures.key_points.ranked)
    found = [Entry(p.title, p.kind, p.quotes, p.topic) for p in points if not p.is_kept]
    if not (entries := [*(kept.entries if kept else ()), *found][:MOST_ENTRIES]):
        raise AspectlensError("These results have no key points: no two reviews say the same.")
    content = to_yaml(entries, figures.assignment.product_names, kept.moves if kept else ())
    replace_file(output, content.encode(errors="replace"), callbacks.notify)
    callbacks.notify(f"Wrote {output}, with {counted(len(found), 'new key point')}.")


def _model_for(corpus: Corpus, results: Sequence[str]) -> Model:
    return theme_model(find_model(corpus.models, Path(results[0])))


def read_corpus(
    results: Sequence[str],
    columns: Columns,
    callbacks: Callbacks,
    output: Path | None = None,
    suffixes: Sequence[str] = REPORT_SUFFIXES,
) -> Corpus:
    """The reviews that count in some results. An unwritable `output` is refused first."""
    callbacks.progress(Progress("Reading the results"))
    with open_inputs(results, callbacks.notify, holds_results) as inputs:
        if output:
            check_output(output, [one.source for one in inputs], suffixes)
        return gather(_reviews_in(inputs, callbacks.notify), columns)


def _reviews_in(inputs: Sequence[Input], notify: Notify) -> Iterator[Review]:
    """The files' reviews, each with a source. Of several files, row numbers become NAME:ROW."""
    labels = Labels()
    for one in inputs:
        reviews = saved_reviews(open_results(one.source, notify), one.name)
        yield from labels.on_row_numbers(reviews, one.name) if len(inputs) > 1 else reviews


def saved_reviews(results: Iterable[Review], name: str | None) -> Iterator[Review]:
    """The whole reviews of a file of results. One with no source gets the file's name."""
    for review in whole_reviews(results):
        has_source = review.source is not None or "source_file" in review.meta
        yield review if has_source else replace(review, source=name)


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
    points: PointsFile | None = None,
) -> None:
    """Writes a page or a workbook, by the output's ending."""
    callbacks.progress(Progress("Making the report"))
    figures = compute_figures(corpus, get_model, points)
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
    if callbacks.figures:
        callbacks.figures(figures, False)
    for note in notes.about_input(figures):
        callbacks.notify(note)
    callbacks.notify(f"Wrote {output}")
