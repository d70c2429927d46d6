"""The table as CSV."""

import csv
from collections.abc import Iterable
from pathlib import Path

from aspectlens.files import table
from aspectlens.records import Review


def write_csv(reviews: Iterable[Review], meta_names: list[str], path: Path) -> None:
    # Excel takes a file for UTF-8 only if it has the byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(table.guard_formula, table.header(meta_names)))
        for review in reviews:
            writer.writerows(
                map(table.guard_formula, row) for row in table.rows(review, meta_names)
            )
