"""Files to take away. The command line reads each of them, or writes the same."""

from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from aspectlens.app.web.filter_bar import in_words
from aspectlens.app.web.pages import Page, StudyPage
from aspectlens.app.web.receiving import Scratch
from aspectlens.app.work.counts import NotReady
from aspectlens.app.work.downloads import topics_or_themes, write_results
from aspectlens.app.work.point_edits import PointEditor
from aspectlens.errors import AspectlensError
from aspectlens.inference.topics.definitions import to_yaml
from aspectlens.report.page import to_page
from aspectlens.report.workbook import to_workbook

router = APIRouter()


@router.get("/export")
def export(page: Page) -> Response:
    return page.draw("export", has_topics=bool(page.study.setup().topics))


@router.get("/export/report.html")
def report(page: Page) -> Response:
    subject = " · ".join([page.study.name, *in_words(page.filters).values()])
    return _download(page, "report.html", to_page(page.view().figures, subject))


@router.get("/export/report.xlsx")
def workbook(page: Page) -> Response:
    return _download(page, "report.xlsx", to_workbook(page.view().figures))


@router.get("/export/opinions.{ending}")
def table(page: Page, scratch: Scratch, ending: Literal["csv", "xlsx", "parquet"]) -> Response:
    if not page.study.analysed():
        raise NotReady
    write_results(page.study, path := scratch / f"opinions.{ending}")
    return FileResponse(path, headers=_saved_as(page, path.name))


@router.get("/export/topics.yaml")
def topics(page: Page) -> Response:
    if not (own := topics_or_themes(page.session)):
        raise AspectlensError("The study has no topics or themes yet. Add some under Edit topics.")
    return _download(page, "topics.yaml", to_yaml(own).encode(errors="replace"))


@router.get("/export/points.yaml")
def points(page: Page) -> Response:
    editor = PointEditor(page.study, page.session.counts.required())
    if not editor.entries:
        raise AspectlensError("The study has no key points: no two reviews say the same.")
    return _download(page, "points.yaml", editor.as_yaml().encode(errors="replace"))


def _download(page: StudyPage, ending: str, content: bytes) -> Response:
    return Response(content, headers=_saved_as(page, ending))


def _saved_as(page: StudyPage, ending: str) -> dict[str, str]:
    words = "".join(letter if letter.isalnum() else " " for letter in page.study.name).split()
    name = quote(f"{'-'.join(words)[:60] or 'study'}.{ending}")
    return {
        "Content-Disposition": f"attachment; filename*=UTF-8''{name}",
        "Content-Type": "application/octet-stream",
    }
