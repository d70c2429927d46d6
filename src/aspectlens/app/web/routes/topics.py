"""Editing the topics: trying one on a sample, and applying them to every review."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Response

from aspectlens.app.store.setup import topics_edit
from aspectlens.app.web.pages import Done, Page, done
from aspectlens.app.web.receiving import Received, known_as
from aspectlens.app.work.downloads import topics_or_themes
from aspectlens.app.work.trial import try_topic
from aspectlens.errors import AspectlensError
from aspectlens.inference.topics.definitions import PRESETS, as_topics

router = APIRouter()

Topics = Annotated[list[dict[str, Any]], Body(embed=True)]


@router.get("/edit-topics")
def edit(page: Page) -> Response:
    return page.draw(
        "edit_topics",
        topics=list(map(vars, topics_or_themes(page.session))),
        has_topics=bool(page.study.setup().topics),
        presets={name: list(map(vars, as_topics(path))) for name, path in PRESETS.items()},
    )


@router.put("/topic-file")
def read_file(page: Page, name: str, path: Received) -> list[dict[str, Any]]:
    """The file's topics, for the page to show before they are applied."""
    with known_as(name, path) as readable:
        return list(map(vars, as_topics(readable)))


@router.post("/try-topic")
def try_one(page: Page, topics: Topics, name: Annotated[str, Body()]) -> Response:
    drafted, session = as_topics(topics), page.session
    if not (topic := next((one for one in drafted if one.name == name), None)):
        raise AspectlensError("Give the topic a name first.")
    if not page.study.size():
        raise AspectlensError("There are no reviews to try it on. Add a file first.")
    model = session.model(page.study.setup())
    trial = try_topic(page.study, session.counts.standing(), model, drafted, topic, session.workers)
    return page.draw("trial", trial=trial)


@router.post("/edit-topics")
def apply(page: Page, topics: Topics) -> Done:
    drafted = as_topics(topics)
    with page.session.changing:
        if drafted == page.study.setup().topics:
            return done("Those are the study's topics already.")
        page.study.edits.record("Changed the topics", [topics_edit(drafted)], page.seen)
        page.session.go_on()
    return done("Applied the topics.", page.links.to("topics" if page.study.size() else "files"))
