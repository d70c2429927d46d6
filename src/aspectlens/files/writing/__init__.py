"""Results as files. Each writer takes reviews that it can go through more than once."""

from collections.abc import Iterable
from pathlib import Path

from aspectlens.errors import Notify
from aspectlens.records import Review

RECORDS_SUFFIX = ".jsonl"
SUFFIXES = (".csv", ".xlsx", ".parquet", RECORDS_SUFFIX)


def write_table(reviews: Iterable[Review], path: Path, notify: Notify) -> None:
    """Writes the table in the format of the path's ending, whose writer is imported on need."""
    meta_names = list(dict.fromkeys(name for review in reviews for name in review.meta))
    if path.suffix == ".xlsx":
        from aspectlens.files.writing.workbook import write_workbook

        write_workbook(reviews, meta_names, path, notify)
    elif path.suffix == ".parquet":
        from aspectlens.files.writing.parquet import write_parquet

        write_parquet(reviews, meta_names, path)
    else:
        from aspectlens.files.writing.delimited import write_csv

        write_csv(reviews, meta_names, path)
