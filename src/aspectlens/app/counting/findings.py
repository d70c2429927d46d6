"""A whole study, counted as `aspectlens report` counts it. This is the slow part of any view."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from aspectlens.app.counting.index import SOURCE, Index, IndexBuilder
from aspectlens.app.store.points import KeptPoints, entry_key
from aspectlens.app.store.setup import Setup
from aspectlens.app.store.study import StoredFile, Study
from aspectlens.inference.model import Model
from aspectlens.insights.columns import Columns
from aspectlens.insights.corpus import Collector, Corpus, distinct
from aspectlens.insights.figures import Measures, sort_out
from aspectlens.insights.input_files import file_label
from aspectlens.insights.key_points.assignment import Assignment
from aspectlens.insights.key_points.points_file import Entry, PointsFile
from aspectlens.insights.themes import Theme
from aspectlens.pipeline.callbacks import Progress

_MOST_GROUPS = 60


class Stamp(NamedTuple):
    """All that a count depends on. Titles, merges and moves are not part of it."""

    setup: Setup
    files: tuple[StoredFile, ...]
    analysed: int
    kept: frozenset[str]
    corrections: dict[str, int]

    @classmethod
    def of(cls, study: Study) -> "Stamp":
        setup, edits = study.setup(), study.edits
        kept = frozenset(edits.values("point"))
        files = tuple(study.files())
        return cls(setup, files, study.reviews.analysed(setup), kept, edits.versions("correction"))


@dataclass(frozen=True, eq=False)
class Findings:
    """`entries` has, by key, the kept and the found points, in the order of the assignment's.

    Fresh from `count`, none of them is merged or hidden: `with_edits` does that.
    """

    stamp: Stamp
    index: Index
    corpus: Corpus
    measures: Measures
    assignment: Assignment
    entries: dict[str, Entry]
    themes: list[Theme] | None
    theme_model: str | None

    def grouping_columns(self) -> list[str]:
        """The columns with a few values, such as the product. The file's name comes last."""
        most = min(_MOST_GROUPS, len(self.corpus.texts) / 2)
        few = (f.name for f in self.corpus.facets if 2 <= len(f.values) - 1 <= most)
        return sorted(few, key=lambda name: name == SOURCE)

    def can_stand_for(self, now: Stamp, is_analysing: bool) -> bool:
        """Whether `with_edits` can bring these up to date, or more are on their way anyway."""
        then = self.stamp
        if then.setup != now.setup or not then.kept <= now.kept <= self.entries.keys():
            return False
        if is_analysing:
            return set(then.files) <= set(now.files)
        return (then.files, then.analysed) == (now.files, now.analysed)


def count(
    study: Study, model: Model, report: Callable[[Progress], None], earlier: Findings | None = None
) -> Findings:
    """The `earlier` findings are in use until these are done, so the two share their texts."""
    stamp, kept = Stamp.of(study), KeptPoints.of(study.edits)
    corpus, index = _gathered(study, stamp, report, earlier)
    report(Progress("Looking for key points"))
    apart = tuple(replace(entry, title=key, drop=False) for key, entry in kept.entries.items())
    points = PointsFile("", apart, kept.product_names) if apart else None
    corpus, assignment, themes, theme_model = sort_out(corpus, model, points, find_themes=True)
    found = (Entry(p.title, p.kind, p.quotes, p.topic) for p in assignment.points)
    entries = kept.entries | {entry_key(one): one for one in list(found)[len(apart) :]}
    if len(entries) > len(assignment.points):  # a model that gives no key points
        assignment = Assignment.of_nothing(len(corpus.opinions))
    return Findings(
        stamp._replace(kept=frozenset(kept.entries)),
        index,
        corpus,
        Measures.of(corpus),
        replace(assignment, points_file=None),
        entries,
        themes,
        theme_model,
    )


def _gathered(
    study: Study, stamp: Stamp, report: Callable[[Progress], None], earlier: Findings | None
) -> tuple[Corpus, Index]:
    chosen = {file.number: file.columns for file in stamp.files if file.columns}
    by_label: dict[str | None, Columns] = {}
    collector, builder = (
        Collector(Columns(), by_label),
        IndexBuilder(earlier.index if earlier else None),
    )
    held = {text: text for text in earlier.corpus.texts} if earlier else {}
    for done, stored in enumerate(study.reviews.records(stamp.setup)):
        report(Progress("Reading the results", done, stamp.analysed))
        if stored.file in chosen:
            by_label[file_label(stored.review)] = chosen[stored.file]
        review = stored.review
        collector.add(replace(review, text=held[review.text]) if review.text in held else review)
        builder.add(stored)
    corpus = collector.finish()
    return corpus, Index(study, builder, [review.row for review in corpus.left_out_reviews])


def reviews_by_point(findings: Findings) -> list[int]:
    """How many reviews make each point of the assignment."""
    point_of, reviews = findings.assignment.point_of, findings.corpus.opinions["review"]
    pairs = distinct((point_of * len(findings.index) + reviews)[point_of >= 0])
    counts = np.bincount(pairs // len(findings.index), minlength=len(findings.assignment.points))
    return list(counts.tolist())
