"""`aspectlens reproduce`"""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from aspectlens.cli import terminal
from aspectlens.cli.datasets import DEFAULT_DATA, fetch
from aspectlens.cli.options import VECTORS_HELP, usable_cores

_DEFAULT_VECTORS = Path("vectors")
_OUTPUT_HELP = "The folder for the runs and their tables. [default: reproduction-PAPER]"
_DATA_HELP = f"A folder with a folder for each data set. [default: download into {DEFAULT_DATA}]"
_VECTORS_HELP = (
    f"{VECTORS_HELP} Repeat it, and each data set takes the one that fits its words best. "
    f"[default: the folder {_DEFAULT_VECTORS}]"
)
_MODELS_HELP = "Only these architectures. [default: all that the paper compares]"


def reproduce(
    paper: Annotated[
        Literal["lgajm", "aarcnn"],
        typer.Argument(metavar="PAPER", case_sensitive=False, help="lgajm or aarcnn."),
    ],
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="DIR", help=_OUTPUT_HELP)
    ] = None,
    data: Annotated[Path | None, typer.Option(metavar="DIR", help=_DATA_HELP)] = None,
    vectors: Annotated[list[Path] | None, typer.Option(metavar="PATH", help=_VECTORS_HELP)] = None,
    models: Annotated[str | None, typer.Option(metavar="A,B", help=_MODELS_HELP)] = None,
    seeds: Annotated[int, typer.Option(metavar="N", min=1, max=100, help="Runs of each.")] = 5,
) -> None:
    """Run a paper's experiments, and test its claims. Run again, it continues."""
    output = output or Path(f"reproduction-{paper}")
    with terminal.stopping("run the same command again"):
        from aspectlens.papers.experiments.experiment import Experiment, local_folder
        from aspectlens.papers.experiments.studies import STUDIES

        study = STUDIES[paper]
        experiment = Experiment(
            study,
            study.narrowed(models.lower().replace(",", " ").split()) if models else study.systems,
            seeds,
            partial(local_folder, data) if data else partial(fetch, data=DEFAULT_DATA),
            vectors or [path for path in [_DEFAULT_VECTORS] if path.exists()],
        )
        markdown = experiment.run(output, usable_cores(), terminal.notify)
    terminal.results.print(terminal.inert(markdown), soft_wrap=True)
    terminal.notify(f"Wrote {output / 'results.md'} and {output / 'results.json'}")
