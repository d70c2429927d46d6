"""Lists of reviews: all of a view's, or those behind one of its numbers."""

import math
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from aspectlens.app.counting.items import items_at
from aspectlens.app.counting.listing import Listing, Sought, spans_in
from aspectlens.app.web.pages import Page
from aspectlens.insights.corpus import NONE

router = APIRouter()

_PER_PAGE = 25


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
    return page.draw_view(
        "reviews",
        view,
        sought=sought,
        asked=vars(sought),
        # Groups go by their numbers, which another filter would give to others.
        carried=vars(replace(sought, group="")),
        point=next((points[n] for n in sought.points_in(points)), None),
        all_points=points,
        months=spans_in(sought.month),
        group_names=[name for s in spans_in(sought.group) for name in groups[s.start : s.stop]],
        total=len(listing.places),
        left_out=int((findings.index.rows[listing.places] == NONE).sum()),
        items=list(items_at(places, listing.fits, findings, page.study)),
        number=number,
        last=last,
    )
