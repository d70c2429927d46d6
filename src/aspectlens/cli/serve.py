"""`aspectlens serve`"""

import os
from typing import Annotated

import typer

from aspectlens.cli import terminal
from aspectlens.cli.options import ModelOption, WorkersOption, usable_cores
from aspectlens.errors import AspectlensError
from aspectlens.inference.loading import load_model

_KEY = "ASPECTLENS_API_KEY"


def serve(
    model_folder: ModelOption = None,
    host: Annotated[
        str, typer.Option(metavar="H", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="P", min=0, max=65_535, help="0 takes a free one.")
    ] = 8000,
    workers: WorkersOption = None,
) -> None:
    """Answer over HTTP. Set ASPECTLENS_API_KEY to require a key."""
    from aspectlens.server.app import create_app
    from aspectlens.server.running import run

    key = os.environ.get(_KEY)
    if key is not None and not (key := key.strip()):
        raise AspectlensError(f"{_KEY} is set, but empty. Give it a key, or unset it.")
    app = create_app(load_model(model_folder), workers or usable_cores(), key)
    run(app, host, port, terminal.notify)
