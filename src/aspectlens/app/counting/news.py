"""What the files that were added last bring, set against all the earlier ones."""

from typing import NamedTuple

import numpy as np

from aspectlens.app.counting.filters import Filters
from aspectlens.app.counting.findings import Findings
from aspectlens.app.counting.index import Column
from aspectlens.app.counting.view import View
from aspectlens.app.store.study import StoredFile
from aspectlens.insights.corpus import NEGATIVE
from aspectlens.insights.key_points.tracking import FEWEST_REVIEWS
from aspectlens.insights.statistics import Share
from aspectlens.insights.subjects import Subject, point_subjects

_EARLIER, _LATEST = "earlier", "latest"


class Change(NamedTuple):
    subject: Subject
    latest: Share
    earlier: Share

    @property
    def is_bad(self) -> bool:
        return (self.latest.value > self.earlier.value) == (self.subject.polarity == NEGATIVE)


class News(NamedTuple):
    """`new` points are in no earlier review. `rising` and `falling` are beyond chance."""

    latest: int
    earlier: int
    new: list[Change]
    rising: list[Change]
    falling: list[Change]
    leading: list[Change]


def latest_files(files: tuple[StoredFile, ...] | list[StoredFile]) -> list[StoredFile]:
    """None until there are earlier ones to set them against."""
    latest = [file for file in files if file.batch == files[-1].batch]
    return latest if len(latest) < len(files) else []


def news_of(findings: Findings, filters: Filters) -> News | None:
    """None where the filters leave no review on one of the two sides."""
    numbers = [file.number for file in latest_files(findings.stamp.files)]
    sides = Column([_EARLIER, _LATEST], np.isin(findings.index.files, numbers).astype(np.int64))
    figures = View(
        findings, Filters((*filters.without("by").pairs, ("by", "batch"))), sides
    ).figures
    if not figures.groups or len(figures.groups.names) < 2:
        return None
    latest, earlier = map(figures.groups.names.index, (_LATEST, _EARLIER))
    changes = [
        Change(one, one.share_in_group(latest), one.share_in_group(earlier))
        for one in point_subjects(figures)
    ]
    changes.sort(key=lambda change: -change.latest.reviews)
    made = [change for change in changes if change.latest.reviews >= FEWEST_REVIEWS]
    moved = [change for change in changes if change.earlier.reviews and change.subject.differences]
    return News(
        int(figures.groups.totals[latest]),
        int(figures.groups.totals[earlier]),
        new=[change for change in made if not change.earlier.reviews],
        rising=[change for change in moved if change.latest.value > change.earlier.value],
        falling=[change for change in moved if change.latest.value < change.earlier.value],
        leading=made,
    )
