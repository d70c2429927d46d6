"""Draws what `insights` finds, as a page or a workbook. Only `summarize` is public."""

import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from aspectlens.errors import AspectlensError
from aspectlens.files.dates import DateOrder
from aspectlens.records import Review

__all__ = ["summarize"]


def summarize(
    reviews: Iterable[Review] | str | os.PathLike[str],
    *,
    by: str | None = None,
    date_column: str | None = None,
    date_order: DateOrder | None = None,
    rating_column: str | None = None,
) -> list[dict[str, Any]]:
    """A row for each topic, then for each topic and month, then for each topic and group.

    `reviews` are analysed reviews, with their columns in `meta`, or a file of saved results.
    """
    # Imported on need, so that `import aspectlens` stays quick.
    from aspectlens.files.reading.results import open_results, whole_reviews
    from aspectlens.files.reading.source import open_source
    from aspectlens.inference.loading import find_model, theme_model
    from aspectlens.insights import notes, rows
    from aspectlens.insights.columns import Columns
    from aspectlens.insights.corpus import gather
    from aspectlens.insights.figures import compute_figures

    columns = Columns(date_column, rating_column, by, date_order)
    path = None
    if isinstance(reviews, str | os.PathLike):
        path = Path(reviews)
        with open_source(os.fspath(reviews)) as source:
            corpus = gather(whole_reviews(open_results(source, notify=lambda _: None)), columns)
    else:
        corpus = gather(_only_reviews(reviews), columns)
    figures = compute_figures(corpus, lambda: theme_model(find_model(corpus.models, path)))
    for doubt in notes.doubts(figures):
        warnings.warn(doubt, stacklevel=2)
    return [*rows.topic_rows(figures), *rows.month_rows(figures), *rows.group_rows(figures)]


def _only_reviews(reviews: object) -> Iterator[Review]:
    for review in reviews if isinstance(reviews, Iterable) else [None]:
        if not isinstance(review, Review):
            raise AspectlensError(
                "summarize takes several analysed reviews, as pipe gives them, or the path of a "
                "file of results. Save a frame first, as with to_parquet."
            )
        yield review
