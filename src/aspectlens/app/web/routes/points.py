"""Editing the key points."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Body, Response

from aspectlens.app.counting.findings import reviews_by_point
from aspectlens.app.store.points import KeptPoints
from aspectlens.app.web.pages import Done, Page, StudyPage, done
from aspectlens.app.web.receiving import Received, known_as
from aspectlens.app.work.point_edits import PointEditor, replace_points
from aspectlens.insights.key_points.assignment import PointKind
from aspectlens.insights.key_points.points_file import read_points
from aspectlens.insights.key_points.tracking import FEWEST_REVIEWS

router = APIRouter()

Text = Annotated[str, Body(embed=True)]
Names = Annotated[list[str], Body(embed=True, default_factory=list)]


@router.get("/edit-points")
def edit(page: Page, kind: PointKind = "problem") -> Response:
    findings, kept = page.session.counts.edited(), KeptPoints.of(page.study.edits)
    sized = zip(findings.assignment.points, reviews_by_point(findings), strict=True)
    shown = [(point, size) for point, size in sized if point.is_kept or size >= FEWEST_REVIEWS]
    return page.draw(
        "edit_points",
        kind=kind,
        points=sorted(shown, key=lambda pair: (-pair[1], pair[0].title)),
        hidden=list({e.point_key: e for e in kept.entries.values() if e.drop}.values()),
        is_kept=bool(kept.entries),
    )


@router.post("/points/rename")
def rename(page: Page, point: Text, title: Text, follow: bool = False) -> Done:
    with _editor(page) as editor:
        message = editor.rename(point, title)
    address = page.links.to("reviews", point=" ".join(title.split()), kind=point.partition(":")[0])
    return done(message, address if follow else None)


@router.post("/points/merge")
def merge(page: Page, points: Names, follow: bool = False) -> Done:
    with _editor(page) as editor:
        message = editor.merge(points)
    return done(message, page.links.to("points") if follow else None)


@router.post("/points/hide")
def hide(page: Page, points: Names, follow: bool = False) -> Done:
    with _editor(page) as editor:
        return done(editor.hide(points), page.links.to("points") if follow else None)


@router.post("/points/show")
def show(page: Page, points: Names) -> Done:
    with _editor(page) as editor:
        return done(editor.hide(points, is_hidden=False))


@router.post("/points/move")
def move(page: Page, quote: Text, to: Text) -> Done:
    with _editor(page) as editor:
        return done(editor.move(quote, to))


@router.post("/points/afresh")
def afresh(page: Page) -> Done:
    with page.session.changing:
        return done(replace_points(page.study, None, page.seen))


@router.put("/points/file")
def load(page: Page, name: str, path: Received) -> Done:
    with page.session.changing, known_as(name, path) as readable:
        return done(replace_points(page.study, read_points(readable), page.seen))


@contextmanager
def _editor(page: StudyPage) -> Iterator[PointEditor]:
    with page.session.changing:
        yield PointEditor(page.study, page.session.counts.required(), page.seen)
