"""`aspectlens train`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from aspectlens.cli import terminal
from aspectlens.cli.options import VECTORS_HELP

_TRAIN_HELP = "Labelled reviews: records, a table, or a public set's file."
_ARCHITECTURE_HELP = "lgajm, aarcnn, or one of their variants and baselines, such as td-lstm."
_SETTING_HELP = "tuned: chosen on dev. paper: as the paper prints it."
_DEV_HELP = "Labelled reviews to choose the epoch on. [default: 20% of TRAIN]"
_LARGEST_SEED = 2**32 - 1


def train(
    train_name: Annotated[str, typer.Argument(metavar="TRAIN", help=_TRAIN_HELP)],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="The model folder to write.")
    ],
    architecture: Annotated[str, typer.Option(metavar="NAME", help=_ARCHITECTURE_HELP)],
    vectors: Annotated[Path | None, typer.Option(metavar="PATH", help=VECTORS_HELP)] = None,
    setting: Annotated[
        Literal["tuned", "paper"], typer.Option(case_sensitive=False, help=_SETTING_HELP)
    ] = "tuned",
    dev: Annotated[str | None, typer.Option(metavar="FILE", help=_DEV_HELP)] = None,
    seed: Annotated[
        int,
        typer.Option(metavar="N", min=0, max=_LARGEST_SEED, help="One seed gives one model."),
    ] = 1,
    resume: Annotated[bool, typer.Option("--resume", help="Continue a stopped run.")] = False,
) -> None:
    """Train LGAJM, AARCNN or one of their baselines."""
    with terminal.stopping("run the same command with --resume"):
        from aspectlens.training.papers.job import Order, train_folder

        order = Order(train_name, dev, architecture.strip().lower(), setting, vectors, seed)
        train_folder(order, output, resume, terminal.notify)
    terminal.notify(f"Wrote {output}")
