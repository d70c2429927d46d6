"""Reviews with opinions, from records or from the table: our results, or a user's labels."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, groupby
from typing import Any

from aspectlens.errors import Notify, listed
from aspectlens.files import table
from aspectlens.files.checked import as_checked, is_mark, mark_of
from aspectlens.files.reading import read_rows
from aspectlens.files.reading.added_rows import AddedRows
from aspectlens.files.reading.columns import column_names
from aspectlens.files.reading.faults import parsed
from aspectlens.files.reading.json_rows import is_json
from aspectlens.files.reading.names import matching, names_text
from aspectlens.files.reading.nested import unwrapped
from aspectlens.files.reading.reviews import first_rows
from aspectlens.files.reading.rows import ReadOptions, Row, Rows
from aspectlens.files.reading.source import Source
from aspectlens.files.reading.table_row import parse_row
from aspectlens.files.reading.typed_topics import TypedTopics
from aspectlens.files.record_json import parse_names, parse_record
from aspectlens.files.values import as_text
from aspectlens.records import KIND_POLARITIES, Opinion, Review


@dataclass(frozen=True)
class _Records:
    rows: Rows
    source: Source

    def __iter__(self) -> Iterator[Review]:
        return numbered(parsed(self.rows(), parse_record, self.source))


class Table:
    """A saved table's reviews. `ours` maps the file's spelling of its columns to ours."""

    def __init__(self, rows: Rows, ours: dict[str, str], source: Source, notify: Notify) -> None:
        self._rows, self._ours, self._source, self._notify = rows, ours, source, notify
        self._meta_name = cache(
            lambda title: table.meta_name(self._unguarded(title), ours.values())
        )
        self._warned_of_kinds = False
        self._added = AddedRows({column: name for name, column in ours.items()})
        self._is_typed = source.container is not None
        self.has_ids = "review_id" in ours.values()
        if self._survey():
            self._rows = self._added.completed(rows)
            self._survey()

    def warn_of_slips(self) -> None:
        for typed, place, meant in self._topics.slips():
            self._notify(
                f"{self._source.name}, {place}: the topic {typed!r} stands only here. "
                f"If {meant!r} was meant, correct it."
            )

    def __iter__(self) -> Iterator[Review]:
        stretches = groupby(self._in_stretches(), key=lambda pair: pair[0])
        joined = (_joined(row for _, row in rows) for _, rows in stretches)
        return numbered(chain.from_iterable(joined))

    def checked(self) -> list[Review]:
        """The checked reviews. No other row is parsed, so its faults are no matter."""
        if not self._marks:
            return []
        rows = [row for row in self._rows() if self._key(row) in self._marks]
        return list(whole_reviews(Table(rows.__iter__, self._ours, self._source, self._notify)))

    def _survey(self) -> bool:
        """Notes where each id ends and which reviews are checked. True if rows were added."""
        self._last_rows: dict[str, int] = {}
        self._marks: dict[tuple[str, str], str] = {}
        self._topics = TypedTopics()
        has_added_rows, cell = False, self._added.cell
        for number, row in enumerate(self._rows()):
            self._last_rows[self._key(row)[0]] = number
            topic = as_text(self._unguarded(cell(row, "topic")))
            self._topics.add(topic, row.place, parse_names(cell(row, "asked_topics")))
            if is_mark(mark := cell(row, "checked")):
                self._marks[self._key(row)] = as_text(self._unguarded(mark))
            has_added_rows = has_added_rows or self._added.is_added(row)
        return has_added_rows

    def _in_stretches(self) -> Iterator[tuple[int, Review]]:
        """Each row with its stretch, which ends where none of its ids is still to come."""
        first, last = 0, -1
        rows = parsed(((row.place, row) for row in self._rows()), self._parse, self._source)
        for number, (name, review) in enumerate(rows):
            if number > last:
                first = number
            if self.has_ids:
                last = max(last, self._last_rows.get(name, number))
            yield first, review

    def _key(self, row: Row) -> tuple[str, str]:
        cell = self._added.cell
        return as_text(cell(row, "review_id")), as_text(cell(row, "review_text"))

    def _unguarded(self, cell: Any) -> Any:
        return cell if self._is_typed else table.unguard_formula(cell)

    def _parse(self, row: Row) -> tuple[str, Review]:
        unguard, key = self._unguarded, self._key(row)
        cells = {self._ours[n]: unguard(cell) for n, cell in row.cells.items() if n in self._ours}
        meta = {self._meta_name(n): unguard(c) for n, c in row.cells.items() if n not in self._ours}
        review = parse_row(cells, meta)
        review = replace(review, opinions=[self._agreed(o, row) for o in review.opinions])
        return key[0], as_checked(review, self._marks[key]) if key in self._marks else review

    def _agreed(self, opinion: Opinion, row: Row) -> Opinion:
        """The opinion without its kind, if that was left behind when the polarity was changed."""
        if not opinion.kind or opinion.polarity in (None, *KIND_POLARITIES[opinion.kind]):
            return opinion
        if not self._warned_of_kinds:
            self._warned_of_kinds = True
            self._notify(
                f"{self._source.name}, {row.place}: the kind {opinion.kind!r} cannot be "
                f"{opinion.polarity}. In such rows the polarity counts, and the kind is left out. "
                "Correct both cells."
            )
        return replace(opinion, kind=None)


def open_results(source: Source, notify: Notify) -> Iterable[Review]:
    """The reviews in a file of results, streamed. They can be iterated more than once."""
    options = ReadOptions(notify)
    rows = unwrapped(read_rows(source, options), options)
    names = column_names(first_rows(rows, source))
    ours = our_names(names)
    has_opinions = any(column in ours.values() for column in table.OPINION_COLUMNS)
    if "review_text" in names or (has_opinions and "review_text" in ours.values()):
        reviews = Table(rows, ours, source, notify)
        reviews.warn_of_slips()
        return reviews
    if "text" in names and source.container is None and is_json(source):
        return _Records(rows, source)
    raise source.error(
        "it holds neither records (JSON with 'text' and 'opinions') nor a table of opinions "
        f"(with 'review_text' and 'target'). It has {listed(names)}."
    )


def whole_reviews(results: Iterable[Review]) -> Iterator[Review]:
    """The results, with the rows of a table without ids joined where only opinions differ."""
    if not isinstance(results, Table) or results.has_ids:
        yield from results
        return
    for _, alike in groupby(results, lambda row: (row.text, repr(row.meta))):
        first, *others = rows = list(alike)
        if any(row.opinions != first.opinions for row in others):
            yield replace(first, opinions=[opinion for row in rows for opinion in row.opinions])
        else:
            yield from rows


def numbered(reviews: Iterable[Review]) -> Iterator[Review]:
    for number, review in enumerate(reviews, 1):
        yield replace(review, id=str(number)) if review.id is None else review


def our_names(names: list[str]) -> dict[str, str]:
    """The file's spelling of each of the table's columns, mapped to ours."""
    model = matching("model", names)
    before_model = names[: names.index(model[0])] if model else names
    ours = {
        found[0]: name
        for name in table.COLUMNS
        if (found := matching(name, names if name in table.FIRST_COLUMNS else before_model))
    }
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
        described = (review.id, review.source, review.text, repr(review.meta))
        content = number if review.id is None else described
        first = first_rows_by_content.setdefault(content, number)
        # A model finds an opinion in the same words once, so again means a duplicate review.
        found = (first, *review.opinions)
        placed = (o for o in review.opinions if o.target or o.evidence or o.quote)
        times_found[found] += any(o.detection_confidence is not None for o in placed)
        key = (first, max(times_found[found], 1))
        if key in reviews and (mark_of(review) or (review.opinions and reviews[key].opinions)):
            reviews[key].opinions.extend(review.opinions)
        else:
            reviews[number if key in reviews else key] = review
    return reviews.values()
