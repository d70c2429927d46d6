"""The `aspectlens` command."""

import errno
import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pkgutil import resolve_name
from typing import Annotated, NoReturn

import typer

from aspectlens import __version__
from aspectlens.cli import terminal
from aspectlens.errors import AspectlensError

_BAD_INPUT = 2
_COMMANDS = (
    "app", "analyze", "report", "classify", "evaluate", "convert", "train", "serve", "reproduce",
    "attention", "points", "topics", "datasets",
)  # fmt: skip
# A command's module has its name, unless it stands here, and a function or group of the same name.
_MODULES = {"app": "open_app"}


def _application(asked: str) -> typer.Typer:
    """Only the command that is asked for is imported, if there is one of that name."""
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [asked] if asked in _COMMANDS else _COMMANDS:
        module = _MODULES.get(name, name)
        command = resolve_name(f"aspectlens.cli.{module}:{module}")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"aspectlens {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Reviews in; what people praise and complain about, out."""


def load() -> Callable[[], None]:
    """Imports the command that the arguments name, and gives a function that runs it."""
    return partial(_run, _application("".join(sys.argv[1:2])))


def _run(app: typer.Typer) -> None:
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
