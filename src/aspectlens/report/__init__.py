"""Draws what `insights` finds. Only `key_points` and `summarize` are public."""

import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aspectlens.errors import AspectlensError
from aspectlens.files.dates import DateOrder
from aspectlens.records import Review

# The rest is imported on need, so that `import aspectlens` stays quick.
if TYPE_CHECKING:
    from aspectlens.insights.columns import Columns
    from aspectlens.insights.figures import Figures

__all__ = ["key_points", "summarize"]

_Path = str | os.PathLike[str]


def key_points(
    reviews_or_path: Iterable[Review] | _Path,
    points: _Path | None = None,
    *,
    by: str | None = None,
    date_column: str | None = None,
    date_order: DateOrder | None = None,
    rating_column: str | None = None,
) -> list[dict[str, Any]]:
    """Every key point of two or more reviews, largest first.

    It takes analysed reviews or a file of saved results. `points` names a points file to keep to.
    """
    from aspectlens.insights.columns import Columns
    from aspectlens.insights.key_points.rows import point_rows
    from aspectlens.insights.key_points.tracking import FEWEST_REVIEWS

    figures = _figures(reviews_or_path, Columns(date_column, rating_column, by, date_order), points)
    return [row for row in point_rows(figures) if row["reviews"] >= FEWEST_REVIEWS]


def summarize(
    reviews: Iterable[Review] | _Path,
    *,
    by: str | None = None,
    date_column: str | None = None,
    date_order: DateOrder | None = None,
    rating_column: str | None = None,
) -> list[dict[str, Any]]:
    """A row for each topic, then for each topic and month, then for each topic and group.

    `reviews` are analysed reviews, with their columns in `meta`, or a file of saved results.
    """
    from aspectlens.insights import rows
    from aspectlens.insights.columns import Columns

    figures = _figures(reviews, Columns(date_column, rating_column, by, date_order))
    return [*rows.topic_rows(figures), *rows.month_rows(figures), *rows.group_rows(figures)]


def _figures(
    reviews: Iterable[Review] | _Path, columns: "Columns", points: _Path | None = None
) -> "Figures":
    from aspectlens.files.reading.results import open_results, whole_reviews
    from aspectlens.files.reading.source import open_source
    from aspectlens.inference.loading import find_model, theme_model
    from aspectlens.insights import notes
    from aspectlens.insights.corpus import gather
    from aspectlens.insights.figures import compute_figures
    from aspectlens.insights.key_points.points_file import read_points

    if not isinstance(points, str | os.PathLike | None):
        raise AspectlensError(f"points must be a file's path, not {type(points).__name__}.")
    kept, path = None if points is None else read_points(points), None
    if isinstance(reviews, str | os.PathLike):
        path = Path(reviews)
        with open_source(os.fspath(reviews)) as source:
            corpus = gather(whole_reviews(open_results(source, notify=lambda _: None)), columns)
    else:
        corpus = gather(_only_reviews(reviews), columns)
    figures = compute_figures(corpus, lambda: theme_model(find_model(corpus.models, path)), kept)
    for doubt in notes.doubts(figures):
        warnings.warn(doubt, stacklevel=3)
    return figures


def _only_reviews(reviews: object) -> Iterator[Review]:
    for review in reviews if isinstance(reviews, Iterable) else [None]:
        if not isinstance(review, Review):
            raise AspectlensError(
                "Give several analysed reviews, as pipe yields them, or the path of a file of "
                "results. Save a frame first, as with to_parquet."
            )
        yield review
