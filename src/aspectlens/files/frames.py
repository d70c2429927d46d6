"""The table as a pandas or Polars frame. Neither is imported unless the caller uses it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from aspectlens.errors import AspectlensError
from aspectlens.files import table
from aspectlens.records import Review


def frame_builder(column: object) -> Callable[[Iterable[Review]], Any]:
    """Builds a frame of the library that the column comes from."""
    libraries = {kind.__module__.partition(".")[0] for kind in type(column).__mro__}
    if "pandas" in libraries:
        return partial(_pandas_frame, column)
    if "polars" in libraries:
        return _polars_frame
    raise AspectlensError(
        f"frame takes a pandas or Polars column, not a {type(column).__name__}. Use pipe for that."
    )


def _pandas_frame(column: Any, reviews: Iterable[Review]) -> Any:
    import pandas

    numbered = [(i, row) for i, review in enumerate(reviews) for row in table.rows(review)]
    index = getattr(column, "index", column).take([position for position, _ in numbered])
    frame = pandas.DataFrame([row for _, row in numbered], index, list(table.COLUMNS))
    types = {str: "string", float: "float64", int: "Int64"}
    typed = frame.astype({name: types[kind] for name, kind in table.COLUMNS.items()})
    return typed.drop(columns=list(table.RUN_COLUMNS))


def _polars_frame(reviews: Iterable[Review]) -> Any:
    import polars

    rows = [row for review in reviews for row in table.rows(review)]
    return polars.DataFrame(rows, schema=table.COLUMNS, orient="row").drop(table.RUN_COLUMNS)
