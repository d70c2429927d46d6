"""The app on a large study, against the command line: filters, memory and analysis. Linux only.

The study repeats saved results, each time under another order number, date, rating and product.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx

VIEWS = {
    "a period": "points?from=2024-01&to=2025-06",
    "a rating": "points?rating=..4",
    "a column, read for the first time": "points?is.product=Model+7",
    "a search, with its key points": "points?words=the",
    "a search, with its reviews": "reviews?words=%22not+work%22",
    "trends of a rating": "trends?rating=2..",
    "groups of a period": "groups?by=product&from=2023-03",
}


class Times(NamedTuple):
    """Processor time is the steadier of the two on a busy machine."""

    clock: float
    processor: float

    def __str__(self) -> str:
        return f"{self.clock:.1f} s ({self.processor:.1f} s of processor)"

    def against(self, peer: "Times") -> str:
        return f"{self.clock / peer.clock:.1%} ({self.processor / peer.processor:.1%})"


def processor_seconds(process: subprocess.Popen[str]) -> float:
    ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


class App:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stderr
        self._process = process
        address = next(line.split()[1] for line in process.stderr if line.startswith("Open "))
        self.client = httpx.Client(timeout=None, trust_env=False)
        self.client.get(address)
        made = self.client.post(address.partition("?")[0] + "studies", json={"name": "Large"})
        self.client.base_url = httpx.URL(address).join(made.json()["go"].removesuffix("files"))

    def add(self, path: Path) -> None:
        with path.open("rb") as file:
            self.client.put("uploads", params={"name": path.name}, content=file)
        uploads = re.findall(r"uploads/(\w+)/discard", self.get("files"))
        self.client.post("files", json={"uploads": uploads}).raise_for_status()

    def wait(self, while_status_has: str = '"busy":true') -> None:
        """It asks about as often as a page does."""
        while while_status_has in self.get("status"):
            time.sleep(0.5)

    def get(self, page: str) -> str:
        answer = self.client.get(page)
        assert answer.status_code == 200, answer.text
        return answer.text

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6

    def timed(self, *steps: partial[object]) -> Times:
        clock, processor = time.perf_counter(), processor_seconds(self._process)
        for step in steps:
            step()
        return Times(time.perf_counter() - clock, processor_seconds(self._process) - processor)


@contextmanager
def started(*arguments: object) -> Iterator[subprocess.Popen[str]]:
    command = [sys.executable, "-m", "aspectlens", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def command_line(*arguments: object) -> Times:
    """The time until its output is written, and so without the summary of key points."""
    began = time.perf_counter()
    with started(*arguments) as process:
        assert process.stderr
        next(line for line in process.stderr if line.startswith("Wrote "))
        return Times(time.perf_counter() - began, processor_seconds(process))


def write_results(path: Path, saved: list[Path], count: int) -> None:
    records = [json.loads(line) for file in saved for line in file.read_bytes().splitlines()]
    random = Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(1, count + 1):
            record = random.choice(records)
            day = date(2023, 1, 1) + timedelta(days=random.randrange(3 * 365))
            meta = {"date": str(day), "rating": random.randint(1, 5)}
            meta["product"] = f"Model {random.randrange(30)}"
            own = {"id": str(number), "source": "large.csv", "id_scope": None, "meta": meta}
            print(
                json.dumps(record | own | {"text": f"{record['text']} Order {number}."}), file=file
            )


def views(app: App, report: Times) -> None:
    for name, page in VIEWS.items():
        times = app.timed(partial(app.get, page))
        print(f"{name}: {times}, {times.against(report)} of the report")
    correct = partial(app.client.post, "check/1", json={"opinions": []})
    times = app.timed(correct, partial(app.get, "points"))
    print(f"A correction, and its figures: {times}, {times.against(report)} of the report")
    app.wait()


def analysis(app: App, export: Path, output: Path) -> None:
    """The analysis alone: without the command's start, or the app's new count."""
    whole, start = (
        command_line("analyze", export, "-o", output, *limit) for limit in ((), ("--limit", 1))
    )
    theirs = Times(whole.clock - start.clock, whole.processor - start.processor)
    print(f"Finding which of its reviews are new: {app.timed(partial(app.add, export))}")
    ours = app.timed(partial(app.wait, "Analysing reviews"))
    print(f"Analysis: command line {theirs}, app {ours}: {theirs.against(ours)} of its rate")
    app.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="saved results, as JSON Lines")
    parser.add_argument("--export", type=Path, required=True, help="a file of reviews to add")
    parser.add_argument("--reviews", type=int, default=200_000)
    arguments = parser.parse_args()
    with (
        TemporaryDirectory() as scratch,
        started("app", "--no-browser", "--port", 0, "--folder", scratch) as process,
    ):
        app = App(process)
        write_results(results := Path(scratch, "large.jsonl"), arguments.results, arguments.reviews)
        report = command_line("report", results, "-o", Path(scratch, "report.html"))
        print(f"The report of {arguments.reviews:,} reviews: {report}")
        print(f"Adding them to a study: {app.timed(partial(app.add, results))}")
        print(f"Counting them: {app.timed(partial(app.wait), partial(app.get, 'points'))}")
        print(f"Peak memory so far: {app.peak_megabytes():.0f} MB")
        views(app, report)
        print(f"Peak memory so far: {app.peak_megabytes():.0f} MB")
        analysis(app, arguments.export, Path(scratch, "added.jsonl"))
        print(f"Peak memory: {app.peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
