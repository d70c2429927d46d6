"""The routes."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from aspectlens import __version__
from aspectlens.errors import AspectlensError
from aspectlens.files.record_json import parse_record
from aspectlens.inference.loading import AnyModel
from aspectlens.inference.request import Request as Options
from aspectlens.inference.topics.definitions import PRESETS, Topic, as_topics
from aspectlens.records import Review, answering
from aspectlens.server.gate import Gate
from aspectlens.server.metrics import Metered, Metrics
from aspectlens.server.refusals import refuse_clearly
from aspectlens.server.scheduler import Line, Scheduler
from aspectlens.server.schemas import REFUSALS, AnalyzeBody, Answer, ClassifyBody

MAX_ANSWER_BYTES = 100_000_000
_PAGE = Path(__file__).with_name("page.html")
_CLIENT_LEFT = 499


def create_app(model: AnyModel, workers: int, api_key: str | None) -> FastAPI:
    # FastAPI's own pages of documentation would load their scripts from the network.
    app = FastAPI(title="aspectlens", version=__version__, docs_url=None, redoc_url=None)
    scheduler, metrics = Scheduler(model, workers), Metrics()
    refuse_clearly(app)
    app.add_middleware(Gate, api_key=api_key)
    app.add_middleware(Metered, metrics=metrics)

    async def answer(asked: Request, results: AsyncIterator[list[Line]]) -> Response:
        """Gathers the results, and stops the work once nobody waits for it."""
        records, size = [], 0
        async for lines in results:
            for status, content in lines:
                records.append(content)
                size += len(content)
                metrics.reviews.labels(status).inc()
            if size > MAX_ANSWER_BYTES:
                raise HTTPException(413, "The answer is over 100 MB. Send fewer reviews or topics.")
            if await asked.is_disconnected():
                return Response(status_code=_CLIENT_LEFT)
        return Response(b'{"reviews": [%s]}' % b",".join(records), media_type="application/json")

    @app.post("/v1/analyze", response_model=Answer, responses=REFUSALS, operation_id="analyze")
    async def analyze(body: AnalyzeBody, request: Request) -> Response:
        """A record for each text, in order."""
        options = Options(_topics(body), body.topic_threshold, body.mentions, body.language)
        reviews = [
            answering(Review(text or "", id=str(row)), body.question)
            for row, text in enumerate(body.texts, 1)
        ]
        return await answer(request, scheduler.analyze(reviews, options))

    @app.post("/v1/classify", response_model=Answer, responses=REFUSALS, operation_id="classify")
    async def classify(body: ClassifyBody, request: Request) -> Response:
        """The same records, with the polarity of each opinion."""
        reviews = await asyncio.to_thread(_records, body)  # it searches the texts for targets
        return await answer(request, scheduler.classify(reviews))

    @app.get("/healthz", operation_id="health")
    async def health() -> dict[str, str]:
        return {"status": "ok", "model": model.name, "version": __version__}

    @app.get("/metrics", response_class=PlainTextResponse, operation_id="metrics")
    async def figures() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return HTMLResponse(_PAGE.read_bytes())

    if api_key:
        _describe_the_key(app)
    return app


def _topics(body: AnalyzeBody) -> tuple[Topic, ...]:
    """The body's topics. Unlike in Python, a string can name a preset only, never a file."""
    if not isinstance(body.topics, str):
        return as_topics(body.model_dump(include={"topics"})["topics"])
    if preset := PRESETS.get(body.topics.strip().lower()):
        return as_topics(preset)
    raise AspectlensError(f"topics must be a list, or a preset: {', '.join(PRESETS)}.")


def _records(body: ClassifyBody) -> list[Review]:
    reviews = []
    for position, record in enumerate(body.reviews):
        try:
            review = parse_record(record.model_dump())
        except ValueError as error:
            raise AspectlensError(f"reviews.{position}: {error}.") from error
        reviews.append(replace(review, id=str(position + 1)) if review.id is None else review)
    return reviews


def _describe_the_key(app: FastAPI) -> None:
    description = app.openapi()
    description["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for path, methods in description["paths"].items():
        if path.startswith("/v1/"):
            methods["post"]["security"] = [{"key": []}]
