"""The list of studies, and what concerns a whole one: its name, its background work, and undo."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Request, Response

from aspectlens.app.store.edits import Conflict
from aspectlens.app.store.setup import topics_edit
from aspectlens.app.web.links import study_address
from aspectlens.app.web.pages import LARGEST_NUMBER, Done, Page, done, draw, rendered, sessions_of
from aspectlens.app.work.adding import add_files
from aspectlens.app.work.reading import Choices, read
from aspectlens.errors import AspectlensError
from aspectlens.files.reading.source import Source
from aspectlens.inference.topics.definitions import as_topics

home, router = APIRouter(), APIRouter()

Name = Annotated[str, Body(embed=True)]

_LONGEST_NAME = 120
_EXAMPLE = "made-up-reviews.csv"
# A wheel has its own copy. An editable install has the clone's.
_EXAMPLE_FOLDERS = (Path(__file__).parents[2], Path(__file__).parents[3] / "../../examples")


@home.get("/")
def studies(request: Request) -> Response:
    folder = sessions_of(request).folder
    readable, faults = [], []
    for study_id in folder.study_paths():
        try:
            study = folder.open(study_id)
            address = study_address(request.scope["root_path"], study_id)
            readable.append((study.name, address, study.files()))
        except AspectlensError as fault:
            faults.append(fault)
    return draw(request, "home", studies=readable, faults=faults, folder=folder.path)


@home.post("/studies")
def create(request: Request, name: Name) -> Done:
    study = sessions_of(request).folder.create(_checked(name))
    return done(go=study_address(request.scope["root_path"], study.id) + "/files")


@home.post("/example")
def example(request: Request) -> Done:
    sessions = sessions_of(request)
    path = next(path for folder in _EXAMPLE_FOLDERS if (path := folder / _EXAMPLE).exists())
    study = sessions.folder.create("Example: a made-up shop")
    study.add([], [topics_edit(as_topics("retail"))])
    add_files(study, [read(Source(_EXAMPLE, path), Choices())])
    return done(go=study_address(request.scope["root_path"], study.id) + "/points")


@router.get("/settings")
def settings(page: Page) -> Response:
    return page.draw("settings", checked=len(page.study.checked()))


@router.post("/rename")
def rename(page: Page, name: Name, was: Name) -> Done:
    with page.session.changing:
        if page.study.name != was:
            raise Conflict
        page.study.set_fact("name", _checked(name))
    return done("Renamed the study.")


@router.post("/delete")
def delete(page: Page) -> Done:
    sessions_of(page.request).delete(page.session)
    return done("Deleted the study.", f"{page.request.scope['root_path']}/")


@router.get("/status")
def status(page: Page) -> dict[str, object]:
    is_busy, is_tuning = page.session.is_busy, page.session.tuning.is_busy  # before the rest
    return {
        "html": rendered(page.request, "status", **page.status()),
        "busy": is_busy,
        "state": page.state(),
        "tuning": is_tuning,
    }


@router.post("/pause")
def pause(page: Page) -> Done:
    page.session.pause()
    return done("Stopped. What is analysed is saved.")


@router.post("/go-on")
def go_on(page: Page) -> Done:
    page.session.go_on()
    return done()


@router.post("/count")
def count(page: Page) -> Done:
    page.session.counting.start()
    page.session.counting.wait(5)
    return done(go=page.links.to("points"))


@router.post("/undo")
def undo(page: Page, step: Annotated[int, Body(embed=True, ge=0, le=LARGEST_NUMBER)]) -> Done:
    with page.session.changing:
        before, last = page.study.setup(), page.study.edits.last_step()
        page.study.edits.undo(step)
        if page.study.setup() != before:
            page.session.go_on()
    return done(f"Undone: {last.wording if last else ''}")


def _checked(name: str) -> str:
    if not 0 < len(name := " ".join(name.split())) <= _LONGEST_NAME:
        raise AspectlensError(f"Give the study a name of 1 to {_LONGEST_NAME} characters.")
    return name
