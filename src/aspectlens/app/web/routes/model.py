"""Teaching the corrections to the model, and choosing the one to analyse with."""

from typing import Annotated

from fastapi import APIRouter, Body, Response

from aspectlens.app.store.edits import Edit
from aspectlens.app.store.folder import NotFound
from aspectlens.app.web.pages import Done, Page, done
from aspectlens.app.work.tuning import FEWEST_CHECKED, missing_extra, tuned_models
from aspectlens.errors import AspectlensError

router = APIRouter()

_AGAIN = "The reviews are being analysed again. Your corrections stay."


@router.get("/model")
def model(page: Page) -> Response:
    return page.draw(
        "model",
        models=tuned_models(page.study, page.session.folder),
        in_use=page.study.setup().model,
        checked=len(page.study.checked()),
        fewest=FEWEST_CHECKED,
        missing=missing_extra(),
    )


@router.post("/model")
def choose(page: Page, name: Annotated[str, Body(embed=True)]) -> Done:
    """An empty name is the bundled model."""
    with page.session.changing:
        if name and name not in page.session.folder.models_of(page.study):
            raise NotFound("The study has no such model. Reload the page.")
        page.study.edits.record("Changed the model", [Edit("model", name)], page.seen)
        page.session.go_on()
    return done(_AGAIN)


@router.post("/tune")
def tune(page: Page) -> Done:
    if missing := missing_extra():
        raise AspectlensError(missing)
    if page.session.analysing.is_busy:
        raise AspectlensError("The reviews are still being analysed. Try again when that is done.")
    if not page.session.tuning.is_busy:
        page.session.tuning.start()
    return done()


@router.post("/tune/stop")
def stop_tuning(page: Page) -> Done:
    page.session.tuning.stop()
    page.session.tuning.wait(5)
    return done("Stopped fine-tuning.")


@router.post("/analyse-again")
def analyse_again(page: Page) -> Done:
    with page.session.changing:
        page.session.analyse_again()
    return done(_AGAIN, page.links.to("points"))
