"""Reviews with opinions, from records or from the table: our results, or a user's labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from aspectlens.errors import Notify, listed
from aspectlens.formats import table
from aspectlens.formats.reading import read_rows
from aspectlens.formats.reading.columns import column_names
from aspectlens.formats.reading.json_rows import is_json
from aspectlens.formats.reading.names import matching, names_text
from aspectlens.formats.reading.reviews import first_rows
from aspectlens.formats.reading.rows import ReadOptions, Row, Rows
from aspectlens.formats.reading.source import Source
from aspectlens.formats.record_json import parse_record
from aspectlens.records import Review

_OPINION_COLUMNS = {"target", "evidence", "topic", "polarity"}


@dataclass(frozen=True)
class _Records:
    rows: Rows
    source: Source

    def __iter__(self) -> Iterator[Review]:
        return _numbered(_parsed(row, parse_record, self.source) for row in self.rows())


def open_results(source: Source, notify: Notify) -> Iterable[Review]:
    """Can be iterated more than once. Records are streamed; a table is read whole."""
    rows = read_rows(source, ReadOptions(notify))
    names = column_names(first_rows(rows, source))
    ours = _our_names(names)
    has_opinions = not _OPINION_COLUMNS.isdisjoint(ours.values())
    if "review_text" in names or (has_opinions and "review_text" in ours.values()):
        return list(_numbered(_table_reviews(rows, ours, source)))
    if "text" in names and source.container is None and is_json(source):
        return _Records(rows, source)
    raise source.error(
        "it holds neither records (JSON with 'text' and 'opinions') nor a table of opinions "
        f"(with 'review_text' and 'target'). It has {listed(names)}."
    )


def _numbered(reviews: Iterable[Review]) -> Iterator[Review]:
    for number, review in enumerate(reviews, 1):
        yield replace(review, id=str(number)) if review.id is None else review


def _our_names(names: list[str]) -> dict[str, str]:
    """The file's spelling of each of the table's columns, mapped to ours."""
    ours = {found[0]: name for name in table.COLUMNS if (found := matching(name, names))}
    text_names = matching("text", names) or list(filter(names_text, names))
    if "review_text" not in ours.values() and len(text_names) == 1:
        ours[text_names[0]] = "review_text"
    return ours


def _table_reviews(rows: Rows, ours: dict[str, str], source: Source) -> Iterable[Review]:
    """The rows of a review come together again even if the table has been sorted."""
    unguard = table.unguard_formula if source.container is None else lambda cell: cell

    def parse(cells: dict[str, Any]) -> Review:
        named = {ours.get(name) or unguard(name): unguard(cell) for name, cell in cells.items()}
        return table.parse_row({"review_text": None} | named)

    reviews: dict[object, Review] = {}
    first_rows_by_content: dict[object, int] = {}
    times_found: Counter[object] = Counter()
    for number, row in enumerate(rows()):
        review = _parsed(row, parse, source)
        content = number if review.id is None else (review.id, review.text, repr(review.meta))
        first = first_rows_by_content.setdefault(content, number)
        # A model finds an opinion once, so finding it again means a duplicate of the review.
        found = (first, *review.opinions)
        times_found[found] += any(o.detection_confidence is not None for o in review.opinions)
        key = (first, max(times_found[found], 1))
        if key in reviews and review.opinions and reviews[key].opinions:
            reviews[key].opinions.extend(review.opinions)
        else:
            reviews[number if key in reviews else key] = review
    return reviews.values()


def _parsed(row: Row, parse: Callable[[dict[str, Any]], Review], source: Source) -> Review:
    try:
        return parse(row.cells)
    except ValueError as error:
        raise source.error(f"{error}.", row.place) from error
