"""`--update`: which of the inputs' rows an output lacks, and which topics it was made with."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from aspectlens.errors import AspectlensError, Notify, counted, listed
from aspectlens.files.reading.inputs import file_state
from aspectlens.files.reading.saved import Saved, SavedRecords, SavedTable
from aspectlens.files.reading.source import Source
from aspectlens.files.writing import RECORDS_SUFFIX
from aspectlens.inference.topics.definitions import PRESETS, Topic, as_topics, name_key
from aspectlens.insights.columns import Columns
from aspectlens.insights.copies import LONG_REVIEW_CHARACTERS, identities, moment_of, plain_text
from aspectlens.insights.input_files import Files, file_label
from aspectlens.pipeline.exports import Export, Labels
from aspectlens.records import Review

# A cell such as an author or a product, and no count or date, which may differ in a later export.
_WORDS = re.compile(r"(?!.* ago)[^\W\d].{0,80}")


class _Row(NamedTuple):
    """What tells a row from others. Only one with no time of day needs more than its `keys`."""

    keys: Sequence[Hashable]
    untimed_text: int | None
    is_long: bool
    given_id: str | None
    source: str | None
    day: Hashable
    details: tuple[int, ...]

    def is_like(self, saved: "_Row") -> bool:
        """Whether this row is the saved one, which has the same text and no time of day either."""
        if self.given_id and saved.given_id and self.given_id != saved.given_id:
            return False
        if self.day and saved.day and self.day != saved.day:
            return False
        if self.is_long or set(self.details) <= set(saved.details):
            return bool(self.is_long or self.day or self.details or self._shares_file(saved))
        return False

    def _shares_file(self, saved: "_Row") -> bool:
        return saved.source in (self.source, None)


class Holdings:
    """Reviews that are kept already, as far as it takes to add to them. `name` says where."""

    def __init__(self, name: str, reviews: Iterable[Review], columns: Columns) -> None:
        self._name, self._columns = name, Columns(columns.date, date_order=columns.date_order)
        self._keys: set[Hashable] = set()
        self._untimed: defaultdict[int, list[_Row]] = defaultdict(list)
        self._ids: set[str | None] = set()
        self._labels: set[str | None] = set()
        self._asked: dict[str, None] = {}
        self.models: set[str | None] = set()
        for review, row in self._rows(reviews):
            self._note(review, row)
        self.labels = Labels(self._labels)

    def lacking(self, exports: Sequence[Export], notify: Notify) -> list[Export]:
        """The exports with only their new rows, under ids that the output does not have yet."""
        lacking, had = [], 0
        for export in exports:
            fresh = self.are_new(export)
            had += fresh.count(False)
            if rows := {number for number, is_new in enumerate(fresh, 1) if is_new}:
                has_grown = len(exports) == 1 and self._labels <= {export.input.name}
                goes_on = (
                    has_grown and self._has_row_numbers() and self._ids.isdisjoint(map(str, rows))
                )
                label = None if goes_on else self.labels.for_file(export.input.name)
                lacking.append(replace(export, label=label, wanted_rows=rows))
        new = sum(len(export.wanted_rows or ()) for export in lacking)
        notify(f"New: {counted(new, 'review')}. Already in {self._name}, or repeated: {had:,}.")
        return lacking

    def are_new(self, reviews: Iterable[Review]) -> list[bool]:
        """For each review of one file, whether it is new. Later files are set against it too."""
        unmatched: dict[int, list[_Row]] = {}
        return [self._is_new(row, unmatched) for _, row in self._rows(reviews)]

    def _has_row_numbers(self) -> bool:
        return all(name and name.isdigit() for name in self._ids)

    def _rows(self, reviews: Iterable[Review]) -> Iterator[tuple[Review, _Row]]:
        for review, _, columns in Files(self._columns).each(reviews):
            text, date = plain_text(review), columns.date_of(review)
            keys, (day, minute) = identities(review, text, date), moment_of(date)
            cells = () if minute else ((n, c) for n, c in review.meta.items() if n != columns.date)
            details = [hash((n, c)) for n, c in cells if isinstance(c, str) and _WORDS.fullmatch(c)]
            yield (
                review,
                _Row(
                    keys,
                    None if minute else hash(text),
                    len(text) >= LONG_REVIEW_CHARACTERS,
                    review.id if review.id_scope else None,
                    review.source,
                    None if columns.scraped else day,  # "3 weeks ago" gives another day each time
                    tuple(details),
                ),
            )

    def _note(self, review: Review, row: _Row) -> None:
        self._asked |= dict.fromkeys(review.asked_topics)
        self._labels.add(file_label(review))
        self._ids.add(review.id)
        self.models.add(review.model)
        self._keys.update(row.keys)
        if row.untimed_text is not None:
            self._untimed[row.untimed_text].append(row._replace(keys=()))

    def _is_new(self, row: _Row, unmatched: dict[int, list[_Row]]) -> bool:
        """Whether the output lacks the row. Each of its untimed rows stands for one of a file's."""
        is_new = self._keys.isdisjoint(row.keys)
        self._keys.update(row.keys)
        if not is_new or row.untimed_text is None or row.untimed_text not in self._untimed:
            return is_new
        if row.untimed_text not in unmatched:
            unmatched[row.untimed_text] = self._untimed[row.untimed_text][::-1]
        alike = unmatched[row.untimed_text]
        # From the end, where the first stands, so that a file in its old order matches at once.
        for position in reversed(range(len(alike))):
            if row.is_like(alike[position]):
                del alike[position]
                return False
        return True


class Update(Holdings):
    """What an output file holds."""

    def __init__(self, output: Path, columns: Columns) -> None:
        self._output, self._state, self._saved = output, file_state(output), _open_saved(output)
        super().__init__(str(output), self._saved.reviews() if self._saved else (), columns)

    def saved(self) -> Saved | None:
        """The output as it is now: someone may have gone on correcting it during the run."""
        if file_state(self._output) == self._state:
            return self._saved
        return Update(self._output, self._columns).saved()

    def topics(self, given: tuple[Topic, ...], notify: Notify) -> tuple[Topic, ...]:
        """The topics to look for. Others than before would make a topic seem to rise or vanish."""
        names = set(map(name_key, self._asked))
        if given and names == topic_keys(given):
            return given
        if names and not given:
            if preset := preset_with(self._asked):
                notify(f"Topics: those of the preset {preset}, as before.")
                return as_topics(preset)
            notify(
                f"Topics, by their names as before: {listed(self._asked)}. If they came from a "
                "file with descriptions, give it again with --topics."
            )
            return as_topics(list(self._asked))
        has_topics = bool(self._saved and self._saved.has_topics)
        if names:
            problem = f"it has the topics {listed(self._asked)}. Give those or none"
        elif given and self._ids and not has_topics:
            problem = "it was made without topics. Leave them out"
        else:
            if has_topics and not given:
                notify(f"{self._output} has topics. For the new reviews to get any, give --topics.")
            return given
        raise AspectlensError(f"Cannot update {self._output}: {problem}, or write a new file.")


def preset_with(names: Iterable[str]) -> str | None:
    """The preset that has just these topics. Results know theirs by name only."""
    keys = set(map(name_key, names))
    return next((preset for preset in PRESETS if topic_keys(as_topics(preset)) == keys), None)


def topic_keys(topics: Iterable[Topic]) -> set[str]:
    return {name_key(topic.name) for topic in topics}


def _open_saved(output: Path) -> Saved | None:
    if not output.exists() or not output.stat().st_size:
        return None
    source = Source(str(output), output)
    saved = SavedRecords(source) if output.suffix.lower() == RECORDS_SUFFIX else SavedTable(source)
    if not saved.is_results:
        raise AspectlensError(
            f"Cannot update {output}: it holds no results of aspectlens. Name a file that does, "
            "or a new one."
        )
    return saved
