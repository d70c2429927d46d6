"""Lists of reviews: all of a view's, or those behind one of its numbers."""

import math
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response

from aspectlens.app.counting.items import items_at
from aspectlens.app.counting.listing import Listing, Sought, spans_in
from aspectlens.app.counting.view import View
from aspectlens.app.web.pages import Page
from aspectlens.insights.corpus import NONE
from aspectlens.insights.key_points.assignment import Point
from aspectlens.report.layout import Layout
from aspectlens.report.page import section_context

router = APIRouter()

_PER_PAGE, _MOST_COLUMNS = 25, 2


@router.get("/reviews")
def reviews(
    page: Page,
    sought: Annotated[Sought, Depends()],
    number: Annotated[int, Query(alias="page", ge=1)] = 1,
) -> Response:
    view = page.view()
    findings, listing = view.findings, Listing(view, sought)
    points, last = findings.assignment.points, max(math.ceil(len(listing.places) / _PER_PAGE), 1)
    number = min(number, last)
    places = listing.places[(number - 1) * _PER_PAGE :][:_PER_PAGE]
    groups = view.figures.groups.names if sought.group and view.figures.groups else []
    point = next((points[n] for n in sought.points_in(points)), None)
    return page.draw_view(
        "reviews",
        view,
        sought=sought,
        asked=vars(sought),
        # Groups go by their numbers, which another filter would give to others.
        carried=vars(replace(sought, group="")),
        point=point,
        **_figures_of(point, view),
        shown_columns=_shown_columns(view),
        all_points=points,
        months=spans_in(sought.month),
        group_names=[name for s in spans_in(sought.group) for name in groups[s.start : s.stop]],
        total=len(listing.places),
        left_out=int((findings.index.rows[listing.places] == NONE).sum()),
        items=list(items_at(places, listing.fits, findings, page.study)),
        number=number,
        last=last,
    )


def _figures_of(point: Point | None, view: View) -> dict[str, Any]:
    """What the report's card of a key point needs. It has no `subject` if too few make it here."""
    if not (point and len(view.places)):
        return {"subject": None}
    layout = Layout(view.figures)
    own = (one for one in layout.found.points_of(point.kind) if one.name == point.title)
    return section_context(view.figures, layout) | {"subject": next(own, None)}


def _shown_columns(view: View) -> list[str]:
    names = filter(None, [view.filters.get("by"), *view.findings.grouping_columns()])
    return list(dict.fromkeys(names))[:_MOST_COLUMNS]
