"""Correcting reviews, and teaching the corrections to the model."""

from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Response
from fastapi.responses import RedirectResponse

from aspectlens.app.store.corrections import correction_edit
from aspectlens.app.store.edits import Edit
from aspectlens.app.store.folder import NotFound
from aspectlens.app.store.study import Study
from aspectlens.app.web.pages import Page, done
from aspectlens.app.work.checking import Marked, unchecked, words_of
from aspectlens.app.work.tuning import FEWEST_CHECKED, missing_extra, tuned_models
from aspectlens.errors import AspectlensError
from aspectlens.files.checked import mark_of
from aspectlens.records import Review

router = APIRouter()

Skipped = Annotated[int, Query(ge=0, le=10**9)]


@router.get("/check")
def least_certain(page: Page, skipped: Skipped = 0) -> Response:
    waiting = unchecked(page.study, page.session.require_counted())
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
        checked=len(page.study.edits.values("correction")),
        after=f"{page.links.study}/reviews?{back}"
        if back
        else page.links.to("check", skipped=skipped),
        skipped=skipped,
        back=back,
    )


@router.post("/check/{number}")
def correct(page: Page, number: int, opinions: Annotated[list[Marked], Body(embed=True)]) -> Any:
    with page.session.changing:
        review, topics = _review(page.study, number), page.study.setup().topic_names
        made = list(dict.fromkeys(one.as_opinion(review.text, topics) for one in opinions))
        edit = correction_edit(number, made, topics)
        page.study.edits.record(f"Checked review {(review.id or '')[-60:]}", [edit], page.seen)
    return done("Saved. The figures have it now.")


@router.get("/model")
def model(page: Page) -> Response:
    return page.draw(
        "model",
        models=tuned_models(page.study, page.session.folder),
        in_use=page.study.setup().model,
        checked=len(page.study.edits.values("correction")),
        fewest=FEWEST_CHECKED,
        missing=missing_extra(),
    )


@router.post("/model")
def choose(page: Page, name: Annotated[str, Body(embed=True)]) -> Any:
    """An empty name is the bundled model."""
    with page.session.changing:
        if name and name not in page.session.folder.models_of(page.study):
            raise NotFound("The study has no such model. Reload the page.")
        page.study.edits.record("Changed the model", [Edit("model", name)], page.seen)
        page.session.go_on()
    return done("The reviews are being analysed again. Your corrections stay.")


@router.post("/tune")
def tune(page: Page) -> Any:
    if missing := missing_extra():
        raise AspectlensError(missing)
    if page.session.analysing.is_busy:
        raise AspectlensError("The reviews are still being analysed. Try again when that is done.")
    if not page.session.tuning.is_busy:
        page.session.tuning.start()
    return done()


@router.post("/tune/stop")
def stop_tuning(page: Page) -> Any:
    page.session.tuning.stop()
    page.session.tuning.wait(5)
    return done("Stopped fine-tuning.")


def _review(study: Study, number: int) -> Review:
    found = next(study.results(study.setup(), [number]), None)
    if not found or found.review.status != "ok":
        raise NotFound("That review is not analysed, so there is nothing to correct yet.")
    return found.review
