"""`aspectlens points`"""

from pathlib import Path
from typing import Annotated

import typer

from aspectlens.cli import options
from aspectlens.cli.summary import shown_run
from aspectlens.pipeline.reporting import suggest_points

_EARLIER_HELP = "An earlier points file. Its points are kept as they are, and new ones are added."

points = typer.Typer(no_args_is_help=True, help="Work with points files.", rich_markup_mode=None)


@points.command()
def suggest(
    results: options.ResultsArgument,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="A .yaml file.")],
    earlier: Annotated[
        Path | None, typer.Option("--points", metavar="FILE", help=_EARLIER_HELP)
    ] = None,
) -> None:
    """Write the key points of saved results as a file in which to rename, merge and drop them."""
    with shown_run(output) as callbacks:
        suggest_points(results, output, earlier, callbacks)
