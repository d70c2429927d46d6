"""Files to take away. The command line reads each of them, or writes the same."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Response

from aspectlens.app.web.filter_bar import in_words
from aspectlens.app.web.pages import Page, StudyPage
from aspectlens.app.web.routes.explore import view_of
from aspectlens.app.work.downloads import topics_or_themes, write_results
from aspectlens.app.work.point_edits import PointEditor
from aspectlens.app.work.session import NotReady
from aspectlens.errors import AspectlensError
from aspectlens.inference.topics.definitions import to_yaml
from aspectlens.report.page import to_page
from aspectlens.report.workbook import to_workbook

router = APIRouter()


@router.get("/export")
def export(page: Page) -> Response:
    return page.draw(
        "export", chips=in_words(page.filters), has_topics=bool(page.study.setup().topics)
    )


@router.get("/export/report.html")
def report(page: Page) -> Response:
    subject = " · ".join([page.study.name, *in_words(page.filters).values()])
    return _download(page, "report.html", to_page(view_of(page).figures, subject))


@router.get("/export/report.xlsx")
def workbook(page: Page) -> Response:
    return _download(page, "report.xlsx", to_workbook(view_of(page).figures))


@router.get("/export/opinions.{ending}")
def table(page: Page, ending: Literal["csv", "xlsx", "parquet"]) -> Response:
    if not page.study.analysed(page.study.setup()):
        raise NotReady
    with TemporaryDirectory(dir=page.session.folder.scratch) as scratch:
        write_results(page.study, path := Path(scratch, f"opinions.{ending}"))
        return _download(page, path.name, path.read_bytes())


@router.get("/export/topics.yaml")
def topics(page: Page) -> Response:
    findings = None
    with suppress(NotReady):
        findings = page.session.require_counted()
    if not (own := topics_or_themes(page.study, findings)):
        raise AspectlensError("The study has no topics or themes yet. Add some under Edit topics.")
    return _download(page, "topics.yaml", to_yaml(own).encode(errors="replace"))


@router.get("/export/points.yaml")
def points(page: Page) -> Response:
    editor = PointEditor(page.study, page.session.require_counted())
    if not editor.entries:
        raise AspectlensError("The study has no key points: no two reviews say the same.")
    return _download(page, "points.yaml", editor.as_yaml().encode(errors="replace"))


def _download(page: StudyPage, ending: str, content: bytes) -> Response:
    words = "".join(letter if letter.isalnum() else " " for letter in page.study.name).split()
    name = quote(f"{'-'.join(words)[:60] or 'study'}.{ending}")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(content, headers=headers, media_type="application/octet-stream")
