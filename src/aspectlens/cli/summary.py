"""A run in the terminal: its notices, its progress and the short summary after it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path

from rich.table import Table

from aspectlens.cli import terminal
from aspectlens.errors import counted
from aspectlens.files.reading.source import STANDARD_STREAM
from aspectlens.files.record_json import to_line
from aspectlens.insights.figures import Figures
from aspectlens.insights.key_points.assignment import PointKind
from aspectlens.pipeline.callbacks import Callbacks
from aspectlens.pipeline.job import Output
from aspectlens.pipeline.summary import Summary
from aspectlens.records import MAX_REVIEW_CHARACTERS, POLARITIES, Review
from aspectlens.text.language import named_counts

_TOP_SUBJECTS, _TOP_POINTS, _TOP_NEWS = 8, 5, 3
_HEADINGS: dict[PointKind, tuple[str, str]] = {
    "problem": ("What to fix", "red"),
    "request": ("What people ask for", "yellow"),
    "praise": ("What they like", "green"),
}
_SKIP_REASONS = {
    "empty": "empty",
    "too_long": f"too long (over {MAX_REVIEW_CHARACTERS:,} characters)",
    "other_language": "in a language that the model does not read",
}


def output_named(name: str) -> Output:
    """The file, or for `-` JSON Lines on standard output."""
    return _print_record if name == STANDARD_STREAM else Path(name)


@contextmanager
def shown_run(output: Output) -> Iterator[Callbacks]:
    """Callbacks that show a run. A bar would garble records that go to the same screen."""
    with terminal.ProgressLine(isinstance(output, Path) or not sys.stdout.isatty()) as line:
        yield Callbacks(
            terminal.notify, lambda progress: line.show(*progress), _print_summary, _print_points
        )


def _print_record(review: Review) -> None:
    sys.stdout.buffer.write(to_line(review))
    sys.stdout.buffer.flush()


def _print_summary(summary: Summary) -> None:
    split = ", ".join(f"{summary.polarities[name]:,} {name}" for name in POLARITIES)
    terminal.notify(
        f"Read {counted(summary.statuses.total(), 'review')}, with "
        f"{counted(summary.polarities.total(), 'opinion')}: {split}."
    )
    if summary.languages.keys() - {"en", None}:
        terminal.notify(f"Languages: {named_counts(summary.languages)}.")
    for status, reason in _SKIP_REASONS.items():
        if summary.statuses[status]:
            terminal.notify(f"Skipped {summary.statuses[status]:,}: {reason}.")
    if summary.subjects["positive"] or summary.subjects["negative"]:
        terminal.messages.print("", _top_subjects(summary), "", sep="\n")


def _print_points(figures: Figures, is_sample: bool) -> None:
    points, table = figures.key_points, Table(box=None, pad_edge=False, show_header=False)
    table.add_column(justify="right", no_wrap=True)
    table.add_column(justify="right", no_wrap=True)
    table.add_column()
    lists = [(*_HEADINGS[kind], points.of_kind(kind)[:_TOP_POINTS]) for kind in _HEADINGS]
    rising = [point for point in points.moving if point.rise and point.rise.label != "spike"]
    lists.append(("New or rising", "", rising[:_TOP_NEWS]))
    lists.append((f"Not in {points.points_file}", "", points.unlisted[:_TOP_NEWS]))
    for heading, colour, some in lists:
        if some := [point for point in some if point.share.reviews]:
            table.add_row()
            table.add_row("reviews", "", terminal.inert(heading, f"bold {colour}"))
        for point in some:
            share = point.share
            table.add_row(f"{share.reviews:,}", f"{share.value:.1%}", terminal.inert(point.title))
    if table.rows:
        terminal.messages.print(table, "", sep="\n")
        if is_sample:
            drawn = counted(len(figures.corpus.texts), "review")
            terminal.notify(f"These are of {drawn}, drawn at random. A report counts them all.")


def _top_subjects(summary: Summary) -> Table:
    table = Table(box=None, pad_edge=False)
    for title, polarity in (("Most praised", "positive"), ("   Most criticised", "negative")):
        table.add_column(title, style=terminal.POLARITY_STYLES[polarity])
        table.add_column("reviews", justify="right")
    praised, criticised = (
        [(name, f"{count:,}") for name, count in summary.subjects[side].most_common(_TOP_SUBJECTS)]
        for side in ("positive", "negative")
    )
    for left, right in zip_longest(praised, criticised, fillvalue=("", "")):
        table.add_row(*map(terminal.inert, (*left, "   " + right[0], right[1])))
    return table
