"""The `aspectlens` command."""

import errno
import os
import sys
from collections.abc import Iterable
from typing import Annotated, NoReturn

import typer

from aspectlens import __version__
from aspectlens.cli import terminal
from aspectlens.cli.analyze import analyze
from aspectlens.cli.attention import attention
from aspectlens.cli.classify import classify
from aspectlens.cli.convert import convert
from aspectlens.cli.datasets import datasets
from aspectlens.cli.evaluate import evaluate
from aspectlens.cli.open_app import open_app
from aspectlens.cli.points import points
from aspectlens.cli.report import report
from aspectlens.cli.reproduce import reproduce
from aspectlens.cli.serve import serve
from aspectlens.cli.topics import topics
from aspectlens.cli.train import train
from aspectlens.errors import AspectlensError

_BAD_INPUT = 2

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("app")(open_app)
for command in (analyze, report, classify, evaluate, convert, train, serve, reproduce, attention):
    app.command()(command)
app.add_typer(points, name="points")
app.add_typer(topics, name="topics")
app.add_typer(datasets, name="datasets")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"aspectlens {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Reviews in; what people praise and complain about, out."""


def main() -> None:
    try:
        app(prog_name="aspectlens", windows_expand_args=False)
    except AspectlensError as error:
        _fail(str(error), getattr(error, "__notes__", []))
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        fix = "Free some space." if error.errno == errno.ENOSPC else "Check it, then try again."
        _fail(f"{where}{error.strerror or error}. {fix}")


def _fail(message: str, notes: Iterable[str] = ()) -> NoReturn:
    terminal.print_error(message)
    for note in notes:
        terminal.notify(" ".join(note.splitlines()))
    # Output that could not be written would fail again, with a traceback, on leaving.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(_BAD_INPUT)
