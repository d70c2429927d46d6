"""`aspectlens convert`"""

from pathlib import Path
from typing import Annotated

import typer

from aspectlens.cli import terminal
from aspectlens.files.reading.source import STANDARD_STREAM, open_source
from aspectlens.files.writing.destination import check_output
from aspectlens.labels import conversion
from aspectlens.labels.formats import read_opinions

_INPUT_HELP = "Reviews with opinions, in any of these formats; its content tells which."
_OUTPUT_HELP = "The new file, or - for standard output."
_FORMAT_HELP = f"One of {', '.join(conversion.FORMATS)}. [default: by the ending of OUT]"


def convert(
    input_name: Annotated[str, typer.Argument(metavar="IN", help=_INPUT_HELP)],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="OUT", help=_OUTPUT_HELP)],
    to: Annotated[str | None, typer.Option(metavar="FORMAT", help=_FORMAT_HELP)] = None,
) -> None:
    """Write labels or results in another format, and say what it cannot hold."""
    name = conversion.format_named(to, output)
    with open_source(input_name) as source:
        if is_file := str(output) != STANDARD_STREAM:
            check_output(output, source, [output.suffix.lower()])
        conversion.convert(read_opinions(source, terminal.notify), name, output, terminal.notify)
    if is_file:
        terminal.notify(f"Wrote {output}")
