"""Correcting reviews, one at a time."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Body, Query, Response
from fastapi.responses import RedirectResponse

from aspectlens.app.store.corrections import correction_edit
from aspectlens.app.store.folder import NotFound
from aspectlens.app.store.study import Study
from aspectlens.app.web.pages import Done, Page, done
from aspectlens.app.work.checking import Marked, unchecked, words_of
from aspectlens.files.checked import mark_of
from aspectlens.records import Review

router = APIRouter()

Skipped = Annotated[int, Query(ge=0, le=10**9)]


@router.get("/check")
def least_certain(page: Page, skipped: Skipped = 0) -> Response:
    waiting = unchecked(page.study, page.session.counts.required())
    if number := next(islice(waiting, skipped, None), None):
        return RedirectResponse(page.links.to(f"check/{number}", skipped=skipped))
    return page.draw("checked", skipped=skipped)


@router.get("/check/{number}")
def check(page: Page, number: int, skipped: Skipped = 0, back: str = "") -> Response:
    """`back` is the query of the list of reviews to return to, if it was opened from one."""
    review = _review(page.study, number)
    return page.draw(
        "check",
        here="check",
        number=number,
        review=review,
        words=list(words_of(review)),
        marked=[vars(Marked.of(opinion)) for opinion in review.opinions],
        topics=page.study.setup().topic_names,
        is_checked=bool(mark_of(review)),
        checked=len(page.study.checked()),
        after=f"{page.links.study}/reviews?{back}"
        if back
        else page.links.to("check", skipped=skipped),
        skipped=skipped,
        back=back,
    )


@router.post("/check/{number}")
def correct(page: Page, number: int, opinions: Annotated[list[Marked], Body(embed=True)]) -> Done:
    with page.session.changing:
        review, topics = _review(page.study, number), page.study.setup().topic_names
        made = list(dict.fromkeys(one.as_opinion(review.text, topics) for one in opinions))
        edit = correction_edit(number, made, topics)
        page.study.edits.record(f"Checked review {(review.id or '')[-60:]}", [edit], page.seen)
    return done("Saved. The figures have it now.")


def _review(study: Study, number: int) -> Review:
    found = next(study.reviews.results(study.setup(), [number]), None)
    if not found or found.review.status != "ok":
        raise NotFound("That review is not analysed, so there is nothing to correct yet.")
    return found.review
