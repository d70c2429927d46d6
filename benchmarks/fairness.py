"""The server's time for a small request beside a heavy one, over its time alone."""

import argparse
import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from statistics import fmean, median
from typing import Any

from aspectlens.records import MAX_REVIEW_CHARACTERS
from benchmarks import corpus
from benchmarks.server import serving

_REQUESTS_ALONE = 100
_PAUSE = 0.02


def seconds_for(connection: HTTPConnection, body: dict[str, Any]) -> float:
    started = time.perf_counter()
    connection.request(
        "POST", "/v1/analyze", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    [review] = json.load(connection.getresponse())["reviews"]
    assert review["text"] == body["texts"][0]
    return time.perf_counter() - started


def long_review(sentences: Iterator[str]) -> dict[str, Any]:
    return {"texts": [" ".join(islice(sentences, 2_500))[:MAX_REVIEW_CHARACTERS]]}


def many_topics(sentences: Iterator[str]) -> dict[str, Any]:
    topics = [
        {
            "name": f"topic {number}",
            "examples": [" ".join(islice(sentences, 5))[:1_000] for _ in range(20)],
        }
        for number in range(50)
    ]
    return {"texts": [next(sentences)], "topics": topics}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds unlabelled/")
    parser.add_argument("--workers", type=int, default=2, help="and as many heavy requests at once")
    arguments = parser.parse_args()
    sentences = corpus.distinct_sentences(corpus.reviews(arguments.data))
    short = iter([text for text in islice(sentences, 20_000) if 30 <= len(text) <= 90])
    with serving("--workers", str(arguments.workers)) as (address, _):

        def small_request(connection: HTTPConnection) -> float:
            time.sleep(_PAUSE)
            return seconds_for(connection, {"texts": [next(short)]})

        small_request(HTTPConnection(address))
        for heavy in (long_review, many_topics):
            bodies = [heavy(sentences) for _ in range(arguments.workers)]
            connection = HTTPConnection(address)
            alone = [small_request(connection) for _ in range(_REQUESTS_ALONE)]
            with ThreadPoolExecutor(len(bodies)) as clients:
                running = [clients.submit(seconds_for, HTTPConnection(address), b) for b in bodies]
                beside = [small_request(connection)]
                while not any(request.done() for request in running):
                    beside.append(small_request(connection))
            print(
                f"{heavy.__name__}, {fmean(request.result() for request in running):.1f} s each: "
                f"{len(beside)} small requests took {fmean(beside) / fmean(alone):.1f} times as "
                f"long as alone ({1000 * fmean(alone):.1f} ms) on average, "
                f"{median(beside) / median(alone):.1f} at the median, "
                f"and the slowest {1000 * max(beside):.0f} ms (alone {1000 * max(alone):.0f})"
            )


if __name__ == "__main__":
    main()
