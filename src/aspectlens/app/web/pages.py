"""Draws the pages, with the app's templates and the report's."""

from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import jinja2
from fastapi import Depends, Query, Request
from fastapi.responses import HTMLResponse

from aspectlens.app.counting.filters import Filters
from aspectlens.app.counting.news import latest_files
from aspectlens.app.counting.view import View
from aspectlens.app.web.filter_bar import COLUMN_LABELS, FilterBar, in_words
from aspectlens.app.web.links import Links, study_address
from aspectlens.app.web.wording import in_app_words, time_left
from aspectlens.app.work.session import Sessions
from aspectlens.app.work.uploads import MOST_BYTES, TOO_LARGE
from aspectlens.files.dates import first_day
from aspectlens.files.reading.names import question_in
from aspectlens.insights.columns import cell_text
from aspectlens.report import drawing

LARGEST_NUMBER = 2**63 - 1  # that SQLite takes

# The report's macros are imported without a context, so their links come from globals.
_links: ContextVar[Links] = ContextVar("links")


def _environment() -> jinja2.Environment:
    made = drawing.environment()
    own = jinja2.PrefixLoader({"app": jinja2.FileSystemLoader(Path(__file__).parent / "templates")})
    made.loader = jinja2.ChoiceLoader([own, jinja2.FileSystemLoader(drawing.TEMPLATES)])
    made.filters.update(
        in_app_words=in_app_words, time_left=time_left, cell=cell_text, question_in=question_in
    )
    made.filters.update(month=lambda month: f"{first_day(month):%b %Y}")
    made.globals.update(
        MOST_BYTES=MOST_BYTES,
        TOO_LARGE=TOO_LARGE,
        address=lambda subject, **parts: _links.get().address(subject, **parts),
        view_address=lambda **view: _links.get().view_address(**view),
    )
    return made


_ENVIRONMENT = _environment()


def rendered(request: Request, template: str, **context: Any) -> str:
    page = _ENVIRONMENT.get_template(f"app/{template}.html")
    html = page.render(root=request.scope["root_path"], **context)
    return html.encode(errors="replace").decode()  # half a character cannot be sent


def draw(request: Request, template: str, **context: Any) -> HTMLResponse:
    return HTMLResponse(rendered(request, template, **context))


@dataclass(frozen=True)
class Done:
    """The answer to a form: the script goes to that address, or reloads, and shows the message."""

    message: str
    go: str | None


def done(message: str = "", go: str | None = None) -> Done:
    return Done(message.encode(errors="replace").decode(), go)


def sessions_of(request: Request) -> Sessions:
    sessions: Sessions = request.app.state.sessions
    return sessions


class StudyPage:
    """A request about one study. A form's `seen` is the last edit that its page had."""

    def __init__(
        self,
        request: Request,
        study_id: str,
        seen: Annotated[int, Query(ge=0, le=LARGEST_NUMBER)] = 0,
    ) -> None:
        self.request, self.session = request, sessions_of(request).get(study_id)
        self.study, self.seen = self.session.study, seen
        self.filters = Filters.of(request.query_params.multi_items())
        self.links = Links(study_address(request.scope["root_path"], study_id), self.filters)
        # Taken before anything is read, so that the page never claims to be newer than it is.
        self._last_edit, self._state = self.study.edits.state()[0], self.state()
        request.state.page = self

    def state(self) -> str:
        """Changes when there are figures of other reviews to show than before."""
        counted = self.session.counts.standing()
        return f"{counted.stamp.setup.key}-{len(counted.index)}" if counted else ""

    def view(self) -> View:
        sessions_of(self.request).make_room_for(self.session)
        return self.session.counts.view(self.filters)

    def status(self) -> dict[str, Any]:
        study, files = self.study, self.study.files()
        return {
            "session": self.session,
            "links": self.links,
            "size": sum(file.reviews for file in files),
            "analysed": study.analysed(),
            "counted_reviews": self.session.counts.reviews_in_memory if self.state() else 0,
            "has_news": bool(latest_files(files)),
        }

    def draw(self, template: str, **context: Any) -> HTMLResponse:
        _links.set(self.links)
        common = {
            "study": self.study,
            "filters": self.filters,
            "chips": in_words(self.filters),
            "here": self.request.scope["path"].rpartition("/")[2],
            "seen": self._last_edit,
            "state": "" if context.get("is_waiting") else self._state or self.state(),
            "last_step": self.study.edits.last_step(),
        }
        return draw(self.request, template, **common | self.status() | context)

    def draw_view(self, template: str, view: View, **context: Any) -> HTMLResponse:
        """A page under the bar of filters."""
        bar = {"bar": FilterBar.of(view.findings), "column_labels": COLUMN_LABELS}
        return self.draw(template, view=view, **bar, **context)


Page = Annotated[StudyPage, Depends()]
