"""`aspectlens report`"""

from pathlib import Path
from typing import Annotated

import typer

from aspectlens.cli import options
from aspectlens.cli.summary import shown_run
from aspectlens.insights.columns import Columns
from aspectlens.pipeline.reporting import report_on

_POINTS_HELP = "A file that points suggest wrote. Its key points are kept, and new ones are marked."
_OUTPUT_HELP = "An .html page, or an .xlsx workbook of the same figures."


def report(
    results: options.ResultsArgument,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help=_OUTPUT_HELP)],
    date_column: options.DateColumnOption = None,
    date_order: options.DateOrderOption = None,
    rating_column: options.RatingColumnOption = None,
    by: options.ByOption = None,
    points: Annotated[Path | None, typer.Option(metavar="FILE", help=_POINTS_HELP)] = None,
) -> None:
    """Sum up saved results by key point, topic, month and group, with quotes."""
    columns = Columns(date_column, rating_column, by, date_order)
    with shown_run(output) as callbacks:
        report_on(results, output, columns, callbacks, points)
