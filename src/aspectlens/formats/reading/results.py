"""Reviews with opinions, from records or from the table: our results, or a user's labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, groupby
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
from aspectlens.formats.values import as_text
from aspectlens.records import Review

_OPINION_COLUMNS = {"target", "evidence", "topic", "polarity"}


@dataclass(frozen=True)
class _Records:
    rows: Rows
    source: Source

    def __iter__(self) -> Iterator[Review]:
        return _numbered(_parsed(row, parse_record, self.source) for row in self.rows())


class _Table:
    """`ours` maps the file's spelling of the table's columns to ours."""

    def __init__(self, rows: Rows, ours: dict[str, str], source: Source) -> None:
        self._rows, self._ours, self._source = rows, ours, source
        self._id_name = next((name for name in ours if ours[name] == "review_id"), None)
        self.has_ids = self._id_name is not None
        self._last_rows = {self._id_of(row): number for number, row in enumerate(rows())}

    def __iter__(self) -> Iterator[Review]:
        stretches = groupby(self._in_stretches(), key=lambda pair: pair[0])
        joined = (_joined(row for _, row in rows) for _, rows in stretches)
        return _numbered(chain.from_iterable(joined))

    def _in_stretches(self) -> Iterator[tuple[int, Review]]:
        """A stretch ends where none of its ids is still to come: late, if the table was sorted."""
        first, last = 0, -1
        for number, row in enumerate(self._rows()):
            if number > last:
                first = number
            if self._id_name:
                last = max(last, self._last_rows.get(self._id_of(row), number))
            yield first, _parsed(row, self._parse, self._source)

    def _id_of(self, row: Row) -> str:
        return as_text(row.cells.get(self._id_name or ""))

    def _parse(self, cells: dict[str, Any]) -> Review:
        unguard = table.unguard_formula if self._source.container is None else lambda cell: cell
        named = {self._ours.get(n) or unguard(n): unguard(cell) for n, cell in cells.items()}
        return table.parse_row({"review_text": None} | named)


def open_results(source: Source, notify: Notify) -> Iterable[Review]:
    """Streamed, and can be iterated more than once."""
    rows = read_rows(source, ReadOptions(notify))
    names = column_names(first_rows(rows, source))
    ours = _our_names(names)
    has_opinions = not _OPINION_COLUMNS.isdisjoint(ours.values())
    if "review_text" in names or (has_opinions and "review_text" in ours.values()):
        return _Table(rows, ours, source)
    if "text" in names and source.container is None and is_json(source):
        return _Records(rows, source)
    raise source.error(
        "it holds neither records (JSON with 'text' and 'opinions') nor a table of opinions "
        f"(with 'review_text' and 'target'). It has {listed(names)}."
    )


def whole_reviews(results: Iterable[Review]) -> Iterator[Review]:
    """A table with no ids gives each row as a review. Unlike copies, they differ in opinion."""
    if not isinstance(results, _Table) or results.has_ids:
        yield from results
        return
    for _, alike in groupby(results, lambda row: (row.text, repr(row.meta))):
        first, *others = rows = list(alike)
        if any(row.opinions != first.opinions for row in others):
            yield replace(first, opinions=[opinion for row in rows for opinion in row.opinions])
        else:
            yield from rows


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


def _joined(rows: Iterable[Review]) -> Iterable[Review]:
    """The rows of each review as one."""
    reviews: dict[object, Review] = {}
    first_rows_by_content: dict[object, int] = {}
    times_found: Counter[object] = Counter()
    for number, review in enumerate(rows):
        content = number if review.id is None else (review.id, review.text, repr(review.meta))
        first = first_rows_by_content.setdefault(content, number)
        # A model finds an opinion in the same words once, so again means a duplicate review.
        found = (first, *review.opinions)
        placed = (o for o in review.opinions if o.target or o.evidence)
        times_found[found] += any(o.detection_confidence is not None for o in placed)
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
