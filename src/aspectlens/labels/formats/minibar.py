"""Mini-BAR's CSV files, which say of a whole app review whether it has a problem or a request."""

from aspectlens.records import Kind, Opinion, Review

_COLUMNS: dict[Kind, str] = {"problem": "problem_report", "request": "feature_request"}


def parse_row(row: dict[str, str]) -> Review:
    """The other columns go into `meta`, such as the group that the review was put in."""
    opinions = [Opinion(kind=kind) for kind, column in _COLUMNS.items() if float(row.pop(column))]
    return Review(row.pop("data"), opinions, meta=row)
