"""Findings with the latest corrections and edits laid over them, without a new count."""

from dataclasses import replace

import numpy as np

from aspectlens.app.counting.findings import Findings
from aspectlens.app.store.points import KeptPoints
from aspectlens.app.store.study import Study
from aspectlens.inference.model import Model
from aspectlens.insights.columns import Columns
from aspectlens.insights.corpus import KINDS, NONE, Corpus, Integers, gather
from aspectlens.insights.key_points.assignment import GENERAL, OTHER, POINT_KINDS, Point
from aspectlens.insights.key_points.completion import with_quotes_and_kinds
from aspectlens.insights.key_points.discovery import kept_points
from aspectlens.insights.key_points.moves import with_moves
from aspectlens.insights.key_points.placing import under_topics


def with_edits(findings: Findings, study: Study, model: Model) -> Findings:
    return _regrouped(_corrected(findings, study, model), KeptPoints.of(study.edits))


def _regrouped(findings: Findings, kept: KeptPoints) -> Findings:
    """The points under their titles of now: merged, hidden, and with their quotes moved."""
    points, number_of = kept_points(list(kept.entries.values()))
    numbers = []
    for key, entry in findings.entries.items():
        if key in kept.entries:
            numbers.append(number_of[kept.entries[key]])
        else:
            numbers.append(len(points))
            points.append(Point(entry.title, entry.kind, entry.quotes, entry.topic))

    def renumbered(old: Integers) -> Integers:
        return np.where(old < 0, old, np.array([*numbers, NONE])[np.maximum(old, NONE)])

    before, corpus = findings.assignment, findings.corpus
    nearest = np.maximum(renumbered(before.nearest), NONE)
    after = replace(before, points=points, point_of=renumbered(before.point_of), nearest=nearest)
    return replace(findings, assignment=under_topics(with_moves(after, corpus, kept.moves), corpus))


def _corrected(findings: Findings, study: Study, model: Model) -> Findings:
    """An opinion keeps the key point of the one that it replaces. A new one waits in "Other"."""
    index, corpus, before = findings.index, findings.corpus, findings.assignment
    changed = study.edits.versions("correction").items() ^ findings.stamp.corrections.items()
    places = (index.place_of(number) for number in sorted({int(key) for key, _ in changed}))
    counted = [place for place in places if place is not None and index.rows[place] != NONE]
    stored = list(study.reviews.results(findings.stamp.setup, index.numbers[counted].tolist()))
    if not stored:
        return findings
    rows = index.rows[np.searchsorted(index.numbers, [one.number for one in stored])]
    new = with_quotes_and_kinds(gather((one.review for one in stored), Columns()), model)
    new.opinions["review"] = rows[new.opinions["review"]]
    earlier = np.array([_replaced(opinion, corpus) for opinion in new.opinions], np.int64)
    if findings.themes is None:
        topics = [*(corpus.topics.index(name) for name in new.topics), NONE]
        new.opinions["topic"] = np.array(topics)[new.opinions["topic"]]
    else:
        new.opinions["topic"] = np.r_[corpus.opinions["topic"], NONE][earlier]
    is_alike = np.r_[corpus.opinions["kind"], NONE - 1][earlier] == new.opinions["kind"]
    makes_a_point = np.isin(new.opinions["kind"], list(map(KINDS.index, POINT_KINDS)))

    stays = ~np.isin(corpus.opinions["review"], rows)
    opinions = np.concatenate([corpus.opinions[stays], new.opinions])
    order = np.argsort(opinions["review"], kind="stable")

    def merged(old: np.ndarray, otherwise: object) -> np.ndarray:
        added = np.where(is_alike, np.r_[old, 0][earlier], np.asarray(otherwise))
        return np.concatenate([old[stays], added.astype(old.dtype)])[order]

    after = replace(
        before,
        point_of=merged(before.point_of, np.where(makes_a_point, OTHER, GENERAL)),
        typicality=merged(before.typicality, 0),
        nearest=merged(before.nearest, NONE),
    )
    return replace(findings, corpus=replace(corpus, opinions=opinions[order]), assignment=after)


def _replaced(opinion: np.void, corpus: Corpus) -> int:
    """The row of the review's old opinion that has the most words in common, or NONE."""
    first, last = np.searchsorted(corpus.opinions["review"], opinion["review"] + np.arange(2))
    old = corpus.opinions[first:last]
    shared = sum(
        (np.minimum(old[s][:, 1], opinion[s][1]) - np.maximum(old[s][:, 0], opinion[s][0])).clip(0)
        for s in ("quote", "target", "evidence")
    )
    return int(first + np.argmax(shared)) if np.any(shared) else NONE
