"""Reviews from several files: each file's own columns, and one way to spell dates and ratings."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from aspectlens.errors import AspectlensError, listed
from aspectlens.files import dates
from aspectlens.files.ratings import parse_rating, read_ratings, read_steps
from aspectlens.files.reading.names import folded
from aspectlens.insights.columns import SAMPLE_REVIEWS, Columns, cell_text, find_columns
from aspectlens.records import Review

# The table's own columns that a report can be split by, and the field that each holds.
_OUR_GROUPS = {"source_file": "source", "detected_language": "language"}
_MOST_WAITING = 20 * SAMPLE_REVIEWS
_FEW_RATINGS = 10
_SCALES = (1, 5, 10, 100)


@dataclass(eq=False)
class File:
    """One input among the results. `shape` names the columns that it fills."""

    name: str | None
    columns: Columns | None = None
    shape: frozenset[str] = frozenset()
    our_group: str | None = None
    sample: list[Review] = field(default_factory=list)

    def group_of(self, review: Review, columns: Columns) -> str:
        if self.our_group:
            return getattr(review, self.our_group) or ""
        return "" if columns.group is None else cell_text(review.meta.get(columns.group))


def file_label(review: Review) -> str | None:
    """The name in an id of the form NAME:ROW, which tells files of one name apart."""
    name = (review.id or "").rpartition(":")[0]
    return name if review.source and name.startswith(review.source) else review.source


class Files:
    """Holds reviews back, in order, until enough of their file has come to find its columns.

    `settled` has, by their labels, the columns of files for which none are to be looked for.
    """

    def __init__(
        self, chosen: Columns, settled: Mapping[str | None, Columns] | None = None
    ) -> None:
        self._chosen, self._settled = chosen, {} if settled is None else settled
        self._waiting: deque[tuple[Review, File]] = deque()
        self._refusals: dict[str, AspectlensError] = {}
        self._found: set[str] = set()
        self.by_label: dict[str | None, File] = {}

    def add(self, review: Review) -> Iterator[tuple[Review, File, Columns]]:
        """The reviews that are ready now, each with its file and that file's columns."""
        label = file_label(review)
        file = self.by_label.get(label) or self.by_label.setdefault(label, File(label))
        if file.columns is None and len(file.sample) < SAMPLE_REVIEWS:
            file.sample.append(review)
        self._waiting.append((review, file))
        return self._ready(_MOST_WAITING)

    def rest(self) -> Iterator[tuple[Review, File, Columns]]:
        return self._ready(0)

    def each(self, reviews: Iterable[Review]) -> Iterator[tuple[Review, File, Columns]]:
        for review in reviews:
            yield from self.add(review)
        yield from self.rest()

    def require_named_columns(self) -> None:
        """Refuses a column that the user named, and that is in none of the files."""
        for role in self._refusals.keys() - self._found:
            raise self._refusals[role]

    def _ready(self, most_waiting: int) -> Iterator[tuple[Review, File, Columns]]:
        while self._waiting:
            review, file = self._waiting[0]
            if file.columns is None:
                if len(file.sample) < SAMPLE_REVIEWS and len(self._waiting) <= most_waiting:
                    return
                file.columns = self._columns_of(file)
            self._waiting.popleft()
            yield review, file, file.columns

    def _columns_of(self, file: File) -> Columns:
        sample, chosen = file.sample, self._chosen
        file.sample = []
        file.shape = frozenset(
            n for one in sample for n, cell in one.meta.items() if cell_text(cell)
        )
        if file.name in self._settled:
            return self._settled[file.name]
        ours = next((n for n in _OUR_GROUPS if folded(n) == folded(chosen.group or "")), None)
        if ours and any(getattr(review, _OUR_GROUPS[ours]) for review in sample):
            file.our_group, chosen = _OUR_GROUPS[ours], replace(chosen, group=None)
            self._found.add("group")
        # A table of several files has the others' columns too, with nothing in them.
        own = [
            replace(r, meta={n: c for n, c in r.meta.items() if n in file.shape}) for r in sample
        ]
        for role in ("date", "rating", "group"):
            if getattr(chosen, role) is not None and not self._has(sample, own, role):
                chosen = replace(chosen, **{role: None})
        columns = find_columns(own, chosen)
        return replace(columns, group=ours) if file.our_group else columns

    def _has(self, sample: list[Review], own: list[Review], role: str) -> bool:
        wanted = Columns(**{role: getattr(self._chosen, role)})
        try:
            find_columns(sample, wanted)
            self._found.add(role)
            find_columns(own, wanted)
        except AspectlensError as refusal:
            self._refusals.setdefault(role, refusal)
            return False
        return True


def dates_in_one_order(
    cells: Sequence[str], files: Sequence[File], given: dates.DateOrder | None
) -> list[str]:
    """The cells as ISO days, each read in its file's order of day and month.

    A file that does not show its order takes the given one, or that of the files of its shape.
    """
    of_files, of_shapes = defaultdict(list), defaultdict(list)
    for cell, file in zip(cells, files, strict=True):
        of_files[file.name].append(months := dates.readings(cell))
        of_shapes[file.shape].append(months)
    by_file = {name: dates.order_of(months) for name, months in of_files.items()}
    by_shape = {shape: dates.order_of(months) for shape, months in of_shapes.items()}
    own = {file: file.columns.date_order for file in set(files) if file.columns}
    orders = (by_file[f.name] or own.get(f) or given or by_shape[f.shape] for f in files)
    days = map(dates.day_of, cells, orders)
    return [day.isoformat() if day else cell for day, cell in zip(days, cells, strict=True)]


def ratings_on_one_scale(
    cells: Sequence[str], files: Sequence[File]
) -> tuple[list[str], list[str]]:
    """The cells on the scale of most of the reviews, and a note on each other scale."""
    rows = defaultdict(list)
    for row, file in enumerate(files):
        rows[file].append(row)
    own_cells = {file: [cells[row] for row in some] for file, some in rows.items()}
    values = {file: read_ratings(some) for file, some in own_cells.items()}
    tops = {file: top for file in rows if (top := _top(values[file], own_cells[file]))}
    of_shapes = {file.shape: top for file, top in sorted(tops.items(), key=lambda pair: pair[1])}
    # A few low ratings do not show their scale.
    tops |= {file: of_shapes[file.shape] for file in tops if len(rows[file]) < _FEW_RATINGS}
    sizes = Counter(tops[file] for file in files if file in tops)
    has_words = any(any(read_steps(some)) for some in own_cells.values())
    if len(sizes) < 2 and not has_words:
        return list(cells), []
    usual = max(sizes, key=lambda top: (top > 1, sizes[top]))
    scaled = list(cells)
    for file, top in tops.items():
        for row, value in zip(rows[file], values[file], strict=True):
            if value is not None:
                scaled[row] = f"{value * usual / top:.4f}/{usual:g}" if top > 1 else ""
    notes = []
    for top in sorted(sizes.keys() - {usual}):
        names = listed(file.name or "" for file in tops if tops[file] == top)
        fate = (
            f"out of {top:g}, and are scaled to {usual:g}"
            if top > 1
            else "yes or no, and are left out"
        )
        notes.append(f"The ratings of {names} are {fate}.")
    return scaled, notes


def _top(values: list[float | None], cells: list[str]) -> float | None:
    """The top of a file's scale: the one that its cells state, or else the least that fits."""
    stated = Counter(rating.out_of for rating in map(parse_rating, cells) if rating)
    if stated and (usual := stated.most_common(1)[0][0]):
        return usual
    highest = max((value for value in values if value is not None), default=None)
    if highest is None:
        return None
    has_zero_or_words = 0 in values or not stated
    return next(
        (top for top in _SCALES if highest <= top and (top > 1 or has_zero_or_words)), highest
    )
