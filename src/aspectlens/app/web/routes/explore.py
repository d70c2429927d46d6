"""The views of the figures, and the lists of reviews behind them."""

import math
from collections import Counter
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import RedirectResponse

from aspectlens.app.counting.findings import Findings
from aspectlens.app.counting.index import SOURCE
from aspectlens.app.counting.listing import PAGE, Listing, Sought, spans_in
from aspectlens.app.counting.news import latest_files, news_of
from aspectlens.app.counting.view import View
from aspectlens.app.web.filter_bar import COLUMN_LABELS, FilterBar, in_words
from aspectlens.app.web.pages import Page, StudyPage, sessions_of
from aspectlens.app.web.wording import Notes
from aspectlens.app.work.session import NotReady
from aspectlens.insights.corpus import NONE
from aspectlens.report.layout import Layout
from aspectlens.report.page import section_context

router = APIRouter()

_MOST_VALUES, _MOST_GROUPS, _MOST_BARS = 500, 60, 11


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
    if not page.filters.get("by") and (by := _likeliest_groups(page.session.findings())):
        return RedirectResponse(page.links.to("groups", by=by))
    return _figures_page(page, "groups")


@router.get("/ratings")
def ratings(page: Page) -> Response:
    rated = view_of(page).figures.ratings
    values = rated.values[~np.isnan(rated.values)] if rated else np.zeros(0)
    bars = Counter(values.tolist())
    return _figures_page(page, "ratings", bars=bars if len(bars) <= _MOST_BARS else {})


@router.get("/news")
def news(page: Page) -> Response:
    view, latest = view_of(page), latest_files(page.study.files())
    if latest and not set(latest) & set(view.findings.stamp.files):
        raise NotReady
    found = news_of(view.findings, page.filters)
    numbers = ",".join(str(file.number) for file in latest)
    return page.draw("news", **filter_context(view), news=found, latest=latest, numbers=numbers)


@router.get("/reviews")
def reviews(
    page: Page,
    sought: Annotated[Sought, Depends()],
    number: Annotated[int, Query(alias="page", ge=1)] = 1,
) -> Response:
    view = view_of(page)
    all_points, listing = view.findings.assignment.points, Listing(view, sought)
    last = max(math.ceil(len(listing.places) / PAGE), 1)
    groups = view.figures.groups if sought.group else None
    return page.draw(
        "reviews",
        **filter_context(view),
        sought=sought,
        asked=vars(sought),
        # Groups go by their numbers, which another filter would give to others.
        carried=vars(replace(sought, group="")),
        point=next((all_points[n] for n in sought.points_in(all_points)), None),
        all_points=all_points,
        months=spans_in(sought.month),
        group_names=[n for s in spans_in(sought.group) for n in groups.names[s.start : s.stop]]
        if groups
        else [],
        total=len(listing.places),
        left_out=int((view.findings.index.rows[listing.places] == NONE).sum()),
        items=listing.page(page.study, min(number, last)),
        number=min(number, last),
        last=last,
    )


@router.get("/values")
def values(page: Page, column: str) -> Response:
    commonest = page.session.require_counted().index.column(column).commonest()
    shown, is_whole = commonest[:_MOST_VALUES], len(commonest) <= _MOST_VALUES
    return page.draw("values", column=column, values=shown, is_whole=is_whole)


def view_of(page: StudyPage) -> View:
    sessions_of(page.request).make_room_for(page.session)
    return page.session.view(page.filters)


def filter_context(view: View) -> dict[str, Any]:
    return {
        "view": view,
        "bar": FilterBar.of(view.findings),
        "chips": in_words(view.filters),
        "column_labels": COLUMN_LABELS,
    }


def _figures_page(page: StudyPage, template: str, **more: object) -> Response:
    view = view_of(page)
    sections = section_context(view.figures, Layout(view.figures)) | {"notes": Notes()}
    return page.draw(template, **filter_context(view), **sections, **more)


def _likeliest_groups(findings: Findings) -> str | None:
    """The first column with a few values, other than the file's name if there is one."""
    few = [f.name for f in findings.corpus.facets if 2 < len(f.values) <= _MOST_GROUPS]
    return min(few, key=lambda name: name == SOURCE, default=None)
