"""`aspectlens datasets`"""

from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from aspectlens.cli import terminal
from aspectlens.errors import AspectlensError

DEFAULT_DATA = Path("aspectlens-data")

datasets = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="List or download the public data sets."
)


@datasets.command("list")
def list_sets() -> None:
    """Show each set with its credit and terms."""
    from aspectlens.labels.datasets import catalog

    table = Table("name", "credit", "terms", "labels", box=None, pad_edge=False)
    for column in table.columns[:3]:
        column.no_wrap = True
    for item in catalog().values():
        table.add_row(item.name, item.credit, item.terms, item.labels)
    terminal.results.print(table)


@datasets.command("download")
def download_set(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A name from the list.")],
    data: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="The data folder.")
    ] = DEFAULT_DATA,
) -> None:
    """Download a set, and check it against its checksums."""
    print(fetch(name.strip().lower(), data))


def fetch(name: str, data: Path) -> Path:
    # Imported on need, as the HTTP client adds to every start.
    from aspectlens.labels.datasets import catalog, download

    if name not in catalog():
        near = "".join(f" Did you mean {n}?" for n in get_close_matches(name, catalog(), 1))
        raise AspectlensError(f"No data set is named {name!r}.{near} See: aspectlens datasets list")
    terminal.notify(catalog()[name].notice())
    with terminal.messages.status(f"Downloading {name}"):
        return download(catalog()[name], data)
