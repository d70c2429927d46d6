"""A small job ends while a large one is held. benchmarks/fairness.py measures the times."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from aspectlens import Opinion, Review
from aspectlens.inference.loading import load_model
from aspectlens.inference.request import Request
from aspectlens.inference.topics.definitions import Topic
from aspectlens.server.scheduler import Scheduler

SMALL = Review("Great screen.")
LONG = Review("The soup was cold. " * 500)
TOPICS = tuple(Topic(f"topic {n}", examples=("The soup was cold.",) * 20) for n in range(50))


class HeldModel:
    """The bundled model, whose first call waits until it is released."""

    def __init__(self):
        self._model, self.called, self.released = load_model(), Event(), Event()

    def __getattr__(self, name):
        def call(*arguments, **options):
            if not self.called.is_set():
                self.called.set()
                assert self.released.wait(30)
            return getattr(self._model, name)(*arguments, **options)

        return call


async def records(results):
    return [json.loads(line.content) async for lines in results for line in lines]


@pytest.mark.parametrize(
    "heavy",
    [
        lambda scheduler: scheduler.analyze([LONG], Request()),
        lambda scheduler: scheduler.analyze([SMALL], Request(TOPICS)),
        lambda scheduler: scheduler.classify([Review("Fine.", [Opinion(topic="price")] * 500)]),
    ],
    ids=["a long review", "topics with examples", "many given opinions"],
)
def test_a_small_request_passes_a_heavy_one_even_with_one_worker(heavy):
    async def race():
        model = HeldModel()
        scheduler = Scheduler(model, workers=1)
        held = asyncio.create_task(records(heavy(scheduler)))
        await asyncio.to_thread(model.called.wait)
        [small] = await records(scheduler.analyze([SMALL], Request((Topic("display"),))))
        assert small["opinions"] and not held.done()
        model.released.set()
        assert (await held)[0]["status"] == "ok"

    # The browser's tests may keep an event loop running on the main thread.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, race()).result()


def test_a_long_review_gets_the_same_result_as_through_python(server, analyzer, read, example):
    text = " ".join(review.text for review in read(example))[:9_000]
    [found] = server.post("/v1/analyze", json={"texts": [text], "topics": "retail"}).json()[
        "reviews"
    ]
    assert found == analyzer.analyze(text, topics="retail").to_dict() and found["opinions"]
