"""Everything that is shown in the terminal. Users' text passes through `inert` first."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Self, TypeVar

import typer
from rich import progress
from rich.console import Console
from rich.text import Text

Item = TypeVar("Item")

POLARITY_STYLES = {"positive": "green", "neutral": "blue", "negative": "red"}

_INTERRUPTED = 130
_STEERING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

results = Console(markup=False, highlight=False, emoji=False)
messages = Console(markup=False, highlight=False, emoji=False, stderr=True)


def inert(text: str, style: str = "") -> Text:
    """Text that cannot steer the terminal, of the same length, so that offsets still hold."""
    shown = _STEERING.sub("\ufffd", text.replace("\r", " "))
    return Text(shown.encode(results.encoding, "replace").decode(results.encoding), style)


def notify(notice: str) -> None:
    messages.print(inert(notice), soft_wrap=True)


def print_error(message: str) -> None:
    messages.print(
        Text("Error:", "bold red"), inert(" ".join(message.splitlines())), soft_wrap=True
    )


@contextmanager
def stopping(how_to_finish: str) -> Iterator[None]:
    """Ctrl-C ends the command with a notice, and the shell's usual exit code."""
    try:
        yield
    except KeyboardInterrupt:
        notify(f"Stopped. To finish, {how_to_finish}.")
        raise typer.Exit(_INTERRUPTED) from None


class ProgressLine:
    """A spinner, or a bar with the time left, where standard error is a terminal."""

    def __init__(self, wanted: bool = True) -> None:
        self._wanted = wanted and messages.is_terminal
        self._stage: str | None = None
        self._display: progress.Progress | None = None

    def show(self, stage: str, done: int = 0, total: int | None = None) -> None:
        if self._wanted and stage != self._stage:
            self.__exit__()
            self._stage, self._display = stage, _progress_display(total is not None)
            self._display.add_task(stage, total=total, completed=done)
            self._display.start()
        elif self._display:
            self._display.update(self._display.task_ids[0], completed=done)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._display:
            self._display.stop()


def with_progress(items: Iterable[Item], total: int) -> Iterator[Item]:
    with ProgressLine() as line:
        for done, item in enumerate(items, 1):
            line.show("Analysing", done, total)
            yield item


def _progress_display(with_bar: bool) -> progress.Progress:
    bar = (
        progress.BarColumn(),
        progress.TextColumn("{task.completed:,.0f} of {task.total:,.0f} reviews,"),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
    )
    spinner = (progress.SpinnerColumn(), progress.TextColumn("{task.description}"))
    return progress.Progress(
        *(bar if with_bar else spinner),
        console=messages,
        transient=True,
        refresh_per_second=2 if with_bar else 10,
        speed_estimate_period=120,
        redirect_stdout=False,
    )
