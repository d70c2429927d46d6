"""A study's waiting reviews through the model."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from aspectlens.app.store.setup import Setup
from aspectlens.app.store.study import Study
from aspectlens.inference.loading import AnyModel
from aspectlens.inference.request import Request
from aspectlens.inference.workers import in_chunks
from aspectlens.pipeline.callbacks import Progress
from aspectlens.records import Review

_SECONDS_BETWEEN_SAVES = 1


def analyse(
    study: Study, setup: Setup, model: AnyModel, workers: int, report: Callable[[Progress], None]
) -> None:
    """Results are saved as they come. What a kill loses is still waiting, and is done again."""
    request, done, total = Request(setup.topics), study.reviews.analysed(setup), study.size()
    report(Progress("Analysing", done, total))
    model.require_analysis(request)
    numbers: deque[int] = deque()

    def waiting() -> Iterator[Review]:
        for stored in study.reviews.unanalysed(setup):
            numbers.append(stored.number)
            yield stored.review

    unsaved: list[tuple[int, Review]] = []
    saved_at = time.monotonic()
    try:
        for result in in_chunks(partial(model.analyze, request=request), waiting(), workers):
            unsaved.append((numbers.popleft(), result))
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                study.reviews.save_results(setup, unsaved)
                unsaved, saved_at = [], time.monotonic()
            done += 1
            report(Progress("Analysing", done, max(total, done)))
    finally:
        study.reviews.save_results(setup, unsaved)
