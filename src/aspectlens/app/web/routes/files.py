"""Dropping files, saying how each is read, and adding them to the study."""

from typing import Annotated

from fastapi import APIRouter, Body, Response

from aspectlens.app.store.folder import NotFound
from aspectlens.app.store.study import StoredFile, Study
from aspectlens.app.web.pages import Done, Page, done
from aspectlens.app.web.receiving import Received
from aspectlens.app.work.adding import add_files
from aspectlens.app.work.reading import Choices, ColumnChoices, Reading, Sample
from aspectlens.errors import AspectlensError, counted

router = APIRouter()


@router.get("/files")
def files(page: Page) -> Response:
    uploads = list(page.session.uploads)
    return page.draw(
        "files",
        uploads=uploads,
        readable=[upload for upload in uploads if isinstance(upload.reading, Reading)],
        files=page.study.files(),
    )


@router.put("/uploads")
def upload(page: Page, name: str, path: Received) -> Done:
    page.session.uploads.take(name, path)
    return done()


@router.post("/uploads/{upload_id}")
def choose(page: Page, upload_id: str, choices: Choices) -> Done:
    page.session.uploads.choose(upload_id, choices)
    return done()


@router.post("/uploads/{upload_id}/discard")
def discard(page: Page, upload_id: str) -> Done:
    page.session.uploads.discard(upload_id)
    return done()


@router.post("/files")
def add(page: Page, uploads: Annotated[list[str], Body(embed=True)]) -> Done:
    session = page.session
    with session.changing:
        had_reviews = bool(page.study.size())
        readings = [session.uploads.get(one).reading for one in dict.fromkeys(uploads)]
        if fault := next((one for one in readings if isinstance(one, AspectlensError)), None):
            raise fault
        added = add_files(page.study, [one for one in readings if isinstance(one, Reading)])
        for one in uploads:
            session.uploads.discard(one)
    if not added.new:
        return done("The study has all of those reviews already, so nothing was added.")
    session.go_on()
    known = f" Skipped {added.known:,} that were there already, or repeated." * bool(added.known)
    address = f"{page.links.study}/{'news' if had_reviews else 'points'}"
    return done(f"Added {counted(added.new, 'review')}.{known}", address)


@router.get("/files/{number}")
def columns(page: Page, number: int) -> Response:
    file = _file(page.study, number)
    chosen = ColumnChoices()
    if own := file.columns:
        chosen = ColumnChoices(own.date or "", own.rating or "", own.date_order or "")
    return page.draw("file", file=file, sample=_sample(page.study, file, chosen), here="files")


@router.post("/files/{number}")
def set_columns(page: Page, number: int, choices: ColumnChoices) -> Done:
    page.study.set_columns(number, _sample(page.study, _file(page.study, number), choices).chosen)
    return done("Saved. The figures now follow these columns.")


@router.post("/files/{number}/remove")
def remove(page: Page, number: int) -> Done:
    with page.session.changing:
        file = _file(page.study, number)
        page.study.remove_file(number)
    return done(f"Removed {counted(file.reviews, 'review')}.", f"{page.links.study}/files")


def _file(study: Study, number: int) -> StoredFile:
    if file := next((file for file in study.files() if file.number == number), None):
        return file
    raise NotFound("The study has no such file. It may have been removed in another tab.")


def _sample(study: Study, file: StoredFile, choices: ColumnChoices) -> Sample:
    return Sample((stored.review for stored in study.reviews.inputs(file.number)), choices)
