"""Everything that is shown in the terminal. Users' text passes through `inert` first."""

import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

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


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def with_progress(items: Iterable[Item], total: int, done: int = 0) -> Generator[Item, None, None]:
    """A bar with the time left, where standard error is a terminal."""
    columns = (
        progress.BarColumn(),
        progress.TextColumn("{task.completed:,.0f} of {task.total:,.0f} reviews,"),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
    )
    with progress.Progress(
        *columns,
        console=messages,
        transient=True,
        refresh_per_second=2,
        speed_estimate_period=120,
        redirect_stdout=False,
        disable=not messages.is_terminal,
    ) as bar:
        yield from bar.track(items, total=total, completed=done, update_period=0.5)
