"""The views of the figures."""

from collections import Counter

import numpy as np
from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from aspectlens.app.counting.news import latest_files, news_of
from aspectlens.app.web.pages import Page, StudyPage
from aspectlens.app.web.wording import Notes
from aspectlens.app.work.counts import NotReady
from aspectlens.report.layout import Layout
from aspectlens.report.page import section_context

router = APIRouter()

_MOST_VALUES, _MOST_BARS = 500, 11


@router.get("/")
def start(page: Page) -> Response:
    return RedirectResponse(page.links.to("points" if page.study.size() else "files"))


@router.get("/points")
def points(page: Page) -> Response:
    return _figures_page(page, "key_points")


@router.get("/topics")
def topics(page: Page) -> Response:
    return _figures_page(page, "topics")


@router.get("/trends")
def trends(page: Page) -> Response:
    return _figures_page(page, "trends")


@router.get("/groups")
def groups(page: Page) -> Response:
    if not page.filters.get("by") and (names := page.session.counts.edited().grouping_columns()):
        return RedirectResponse(page.links.to("groups", by=names[0]))
    return _figures_page(page, "groups")


@router.get("/ratings")
def ratings(page: Page) -> Response:
    rated = page.view().figures.ratings
    values = rated.values[~np.isnan(rated.values)] if rated else np.zeros(0)
    bars = Counter(values.tolist())
    return _figures_page(page, "ratings", bars=bars if len(bars) <= _MOST_BARS else {})


@router.get("/news")
def news(page: Page) -> Response:
    view, latest = page.view(), latest_files(page.study.files())
    if latest and not set(latest) & set(view.findings.stamp.files):
        raise NotReady
    found = news_of(view.findings, page.filters)
    numbers = ",".join(str(file.number) for file in latest)
    return page.draw_view("news", view, news=found, latest=latest, numbers=numbers)


@router.get("/values")
def values(page: Page, column: str) -> Response:
    commonest = page.session.counts.required().index.column(column).commonest()
    shown, is_whole = commonest[:_MOST_VALUES], len(commonest) <= _MOST_VALUES
    return page.draw("values", column=column, values=shown, is_whole=is_whole)


def _figures_page(page: StudyPage, template: str, **more: object) -> Response:
    view = page.view()
    sections = section_context(view.figures, Layout(view.figures)) | {"notes": Notes()}
    return page.draw_view(template, view, **sections, **more)
