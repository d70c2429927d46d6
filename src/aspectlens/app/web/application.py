"""The routes as one application, and what it answers when something is wrong."""

import errno
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, PlainTextResponse
from starlette.exceptions import HTTPException

from aspectlens.app.store.edits import Conflict
from aspectlens.app.store.folder import NotFound
from aspectlens.app.web.pages import draw
from aspectlens.app.web.routes import (
    check,
    explore,
    export,
    files,
    model,
    points,
    reviews,
    studies,
    topics,
)
from aspectlens.app.web.wording import in_app_words
from aspectlens.app.work.counts import NotReady
from aspectlens.app.work.session import Sessions
from aspectlens.errors import AspectlensError
from aspectlens.report.drawing import TEMPLATES

_STATIC = {path.name: path for path in (Path(__file__).parent / "static").iterdir()}
_STATIC |= {name: TEMPLATES / name for name in ("style.css", "report.css", "excerpts.js")}
# Windows' registry may have other ideas, and a browser runs no script of the wrong type.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(sessions: Sessions) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        sessions.close()

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.state.sessions = sessions
    app.include_router(studies.home)
    for module in (studies, files, explore, reviews, topics, points, check, model, export):
        app.include_router(module.router, prefix="/studies/{study_id}")
    app.get("/static/{name}")(_static)
    for fault in (AspectlensError, OSError, HTTPException, RequestValidationError):
        app.add_exception_handler(fault, _answer_to)
    return app


def _static(name: str) -> Response:
    if not (path := _STATIC.get(name)):
        raise HTTPException(404)
    return FileResponse(path, media_type=_MEDIA_TYPES[path.suffix])


def _answer_to(request: Request, fault: Exception) -> Response:
    """A page for what was opened as one, and the bare message for a script."""
    status, message = _described(fault)
    page = getattr(request.state, "page", None)
    if request.method != "GET" or request.headers.get("sec-fetch-dest") == "empty":
        return PlainTextResponse(message.encode(errors="replace"), status)
    if isinstance(fault, NotReady) and page:
        response: Response = page.draw("waiting", is_waiting=True)
        status = 202
    else:
        response = draw(request, "error", message=message, back=page and page.links.study)
    response.status_code = status
    return response


def _described(fault: Exception) -> tuple[int, str]:
    match fault:
        case AspectlensError():
            statuses = {NotFound: 404, Conflict: 409, NotReady: 409}
            status = statuses.get(type(fault), 400)
            return status, in_app_words(str(fault))
        case OSError():
            fix = "Free some space" if fault.errno == errno.ENOSPC else "Check the app's folder"
            return 500, f"A file could not be used: {fault.strerror}. {fix}, then try again."
        case RequestValidationError():
            first = fault.errors()[0]
            return 400, f"The value of {str(first['loc'][-1])!r} is wrong. {first['msg']}."
        case HTTPException() if fault.status_code not in (404, 405):
            return fault.status_code, fault.detail
    return 404, "There is no such page. Check the address."
