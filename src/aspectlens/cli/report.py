"""`aspectlens report`"""

from pathlib import Path
from typing import Annotated

import typer

from aspectlens.cli import options
from aspectlens.cli.summary import shown_run
from aspectlens.insights.columns import Columns
from aspectlens.pipeline.reporting import report_on

_RESULTS_HELP = "Files that analyze wrote, or folders or ZIP archives of them."
_OUTPUT_HELP = "An .html page, or an .xlsx workbook of the same figures."


def report(
    results: Annotated[list[str], typer.Argument(metavar="RESULTS...", help=_RESULTS_HELP)],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help=_OUTPUT_HELP)],
    date_column: options.DateColumnOption = None,
    date_order: options.DateOrderOption = None,
    rating_column: options.RatingColumnOption = None,
    by: options.ByOption = None,
) -> None:
    """Sum up saved results by topic, month and group, with quotes."""
    columns = Columns(date_column, rating_column, by, date_order)
    with shown_run(output) as callbacks:
        report_on(results, output, columns, callbacks)
