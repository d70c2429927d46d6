"""How a run tells its caller what it is doing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from aspectlens.errors import Notify
from aspectlens.insights.figures import Figures
from aspectlens.pipeline.summary import Summary


class Progress(NamedTuple):
    """The stage that a run is at, in words for the user. Only the analysis counts its reviews."""

    stage: str
    done: int = 0
    total: int | None = None


def _ignore(_: object) -> None:
    pass


@dataclass(frozen=True)
class Callbacks:
    """A run calls these on its own thread. One that raises stops the run, and its work is kept.

    `progress` is called at each stage and after each review; `summary` once the results are saved.
    `figures` gets those of the report, or with no report those of the run, and whether they are of
    a sample. Without it, a run with no report computes none.
    """

    notify: Notify = _ignore
    progress: Callable[[Progress], None] = _ignore
    summary: Callable[[Summary], None] = _ignore
    figures: Callable[[Figures, bool], None] | None = None


SILENT = Callbacks()
