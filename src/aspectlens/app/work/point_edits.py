"""Renaming, merging and hiding key points, and moving their quotes.

The first edit keeps every point as it is then, as `points suggest` would. From there on, new
reviews join those points, and only what they leave can make new ones.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from aspectlens.app.counting.findings import Findings, reviews_by_point
from aspectlens.app.store.edits import Conflict, Edit
from aspectlens.app.store.points import KeptPoints, entry_edit, move_edit
from aspectlens.app.store.study import Study
from aspectlens.errors import AspectlensError, counted
from aspectlens.inference.topics.definitions import name_key
from aspectlens.insights.key_points.points_file import MOST_ENTRIES, Entry, PointsFile, to_yaml
from aspectlens.insights.key_points.tracking import FEWEST_REVIEWS

_LONGEST_TITLE, _LONGEST_QUOTE = 200, 1_000


class PointEditor:
    """`counted` are findings fresh from a count. Each edit gives its wording, and can be undone."""

    def __init__(self, study: Study, counted: Findings, seen: int = 0) -> None:
        self._study, self._seen, self._kept = study, seen, KeptPoints.of(study.edits)
        self._product_names = counted.assignment.product_names
        sizes = dict(zip(counted.entries, reviews_by_point(counted), strict=False))
        found = sorted(sizes.keys() - self._kept.entries.keys(), key=lambda k: (-sizes[k], k))
        self._unkept = [counted.entries[key] for key in found if sizes[key] >= FEWEST_REVIEWS]
        self.entries = [*self._kept.entries.values(), *self._unkept]

    def as_yaml(self) -> str:
        return to_yaml(self.entries[:MOST_ENTRIES], self._product_names, self._kept.moves)

    def rename(self, name: str, title: str) -> str:
        title, entries = " ".join(title.split()), self._named([name])
        if not title or len(title) > _LONGEST_TITLE:
            raise AspectlensError(
                f"Give the key point a title of 1 to {_LONGEST_TITLE} characters."
            )
        others = {
            entry.point_key for entry in self.entries if entry not in entries and not entry.drop
        }
        if replace(entries[0], title=title).point_key in others:
            raise AspectlensError("Another key point has that title. To make them one, merge them.")
        return self._change(
            f"Renamed “{entries[0].title}”", (replace(e, title=title) for e in entries)
        )

    def merge(self, names: Sequence[str]) -> str:
        """Under the title of the first."""
        if len(set(names)) < 2:
            raise AspectlensError("Choose two key points or more to merge.")
        entries = self._named(names)
        if len({entry.kind == "praise" for entry in entries}) > 1:
            raise AspectlensError("Praise cannot be merged with problems or requests.")
        title = entries[0].title
        wording = f"Merged {len(names)} key points as “{title}”"
        return self._change(wording, (replace(entry, title=title) for entry in entries))

    def hide(self, names: Sequence[str], is_hidden: bool = True) -> str:
        if not names:
            raise AspectlensError("Choose a key point first.")
        entries = self._named(names, is_hidden=not is_hidden)
        what = f"“{entries[0].title}”" if len(names) == 1 else counted(len(names), "key point")
        wording = f"Hid {what}" if is_hidden else f"Brought back {what}"
        return self._change(wording, (replace(entry, drop=is_hidden) for entry in entries))

    def move(self, quote: str, to: str) -> str:
        """With no name in `to`, the quote goes to "Other"."""
        target = self._named([to])[0] if to else None
        edit = move_edit(" ".join(quote.split())[:_LONGEST_QUOTE], target)
        return self._record(f"Moved a quote to “{target.title if target else 'Other'}”", [edit])

    def _named(self, names: Iterable[str], is_hidden: bool = False) -> list[Entry]:
        entries = []
        for kind, _, title in (name.partition(":") for name in names):
            key = (name_key(title), kind == "praise")
            if not (own := [e for e in self.entries if (e.point_key, e.drop) == (key, is_hidden)]):
                raise Conflict
            entries += own
        return entries

    def _change(self, wording: str, entries: Iterable[Entry]) -> str:
        return self._record(wording, list(map(entry_edit, entries)))

    def _record(self, wording: str, edits: list[Edit]) -> str:
        keeping = list(map(entry_edit, self._unkept))
        if self._kept.product_names is None:
            keeping.append(Edit("product", self._product_names))
        self._study.edits.record(wording, [*keeping, *edits], self._seen)
        return wording


def replace_points(study: Study, points: PointsFile | None, seen: int) -> str:
    """Puts a points file in place of all the kept points. With none, they are found afresh."""
    edits = [Edit("product", points and points.product_names)]
    edits += (Edit("point", None, key) for key in study.edits.values("point"))
    edits += (Edit("move", None, key) for key in study.edits.values("move"))
    if points:
        by_title = {name_key(e.title): e for e in reversed(points.entries) if not e.drop}
        edits += map(entry_edit, points.entries)
        edits += (move_edit(move.quote, by_title.get(name_key(move.to))) for move in points.moves)
    wording = "Loaded a key-point file" if points else "Found the key points afresh"
    study.edits.record(wording, edits, seen)
    return wording
