"""The server with 32 clients that send one review each, beside the command line. Linux only."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import corpus
from benchmarks.process import measure, write_reviews

_CLIENTS = 32
_ROUNDS, _REQUESTS_PER_ROUND = 5, 10_000


@contextmanager
def serving(*options: str) -> Iterator[tuple[str, int]]:
    """Starts the server, and gives its address and its process's id."""
    command = [sys.executable, "-m", "aspectlens", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stderr.readline().strip().rpartition("/")[2], server.pid
        finally:
            server.terminate()


def requests_a_second(address: str, texts: list[str]) -> float:
    def client(own: list[str]) -> None:
        connection = HTTPConnection(address)
        for text in own:
            body = json.dumps({"texts": [text]}).encode()
            connection.request("POST", "/v1/analyze", body, {"Content-Type": "application/json"})
            assert json.load(connection.getresponse())["reviews"][0]["text"] == text

    started = time.perf_counter()
    with ThreadPoolExecutor(_CLIENTS) as clients:
        list(clients.map(client, (texts[first::_CLIENTS] for first in range(_CLIENTS))))
    return len(texts) / (time.perf_counter() - started)


def resident_megabytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) * 1024 / 1e6


def rounds(data: Path) -> Iterator[list[str]]:
    sentences = corpus.distinct_sentences(corpus.reviews(data))
    return (list(islice(sentences, _REQUESTS_PER_ROUND)) for _ in range(_ROUNDS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds unlabelled/")
    data = parser.parse_args().data
    with TemporaryDirectory() as folder, serving() as (address, process):
        for number, texts in enumerate(rounds(data), 1):
            rate = requests_a_second(address, texts)
            line = f"{number * len(texts):,} requests: {rate:.0f} a second, "
            line += f"{resident_megabytes(process):.0f} MB"
            if number in (1, _ROUNDS):
                reviews = write_reviews(Path(folder) / "reviews.csv", texts)
                cost = measure("analyze", reviews, "-o", Path(folder) / "out.jsonl")
                line += f", {rate * cost.seconds / len(texts):.0%} of the command line's rate"
            print(line, flush=True)


if __name__ == "__main__":
    main()
