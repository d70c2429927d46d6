"""`aspectlens app`"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from aspectlens.cli import terminal
from aspectlens.cli.options import usable_cores

_PORT_HELP = "0 takes a free one. [default: 8417, or a free one if that is taken]"


def open_app(
    folder: Annotated[Path, typer.Option(metavar="DIR", help="Where studies are kept.")] = Path(
        "~/aspectlens-studies"
    ),
    port: Annotated[
        int | None, typer.Option(metavar="P", min=0, max=65_535, help=_PORT_HELP)
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Do the whole job in a browser: add files, explore, correct and export."""
    from aspectlens.app.web.running import run

    with suppress(KeyboardInterrupt):
        run(folder, port, not no_browser, usable_cores(), terminal.notify)
    # A count may still be running, and has nothing to save. Python's own exit would wait for it.
    os._exit(0)
