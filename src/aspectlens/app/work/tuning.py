"""Fine-tuning on a study's checked reviews.

It runs `aspectlens train` as a process of its own, so that PyTorch never weighs on the app, and a
stop is immediate. Each run starts from a bundled model, which has seen none of the reviews.
"""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from aspectlens.app.store.folder import Folder
from aspectlens.app.store.study import Study
from aspectlens.errors import AspectlensError
from aspectlens.files.writing import write_table
from aspectlens.inference.topics.definitions import to_yaml
from aspectlens.pipeline.callbacks import Progress
from aspectlens.text.language import is_other_language

FEWEST_CHECKED = 5

_STEP = re.compile(r"^(\w+): step (\d+) of (\d+)", re.M)
_SECONDS_BETWEEN_LOOKS = 0.5


class Tuned(NamedTuple):
    """`scores` has, for each measure, its value before and after, on reviews that were held out."""

    name: str
    path: Path
    made: date
    scores: dict[str, tuple[float, float]]


def missing_extra() -> str | None:
    """What to install for fine-tuning, if anything."""
    try:
        import_module("aspectlens.training")
    except AspectlensError as error:
        return str(error)
    return None


def tuned_models(study: Study, folder: Folder) -> list[Tuned]:
    models = []
    for name, path in folder.models_of(study).items():
        with suppress(OSError, ValueError, KeyError):
            manifest = path / "manifest.json"
            scores = json.loads(manifest.read_bytes())["scores"]
            before, after = scores["held out, before"], scores["held out"]
            made = date.fromtimestamp(manifest.stat().st_mtime)
            models.append(Tuned(name, path, made, {n: (before[n], after[n]) for n in before}))
    return models


def fine_tune(study: Study, folder: Folder, report: Callable[[Progress], None]) -> None:
    report(Progress("Getting ready to learn"))
    setup, numbers = study.setup(), study.checked()
    output = folder.next_model(study)
    with TemporaryDirectory(dir=folder.scratch) as scratch:
        labels, topics, model, log = (
            Path(scratch, name) for name in ("checked.csv", "topics.yaml", output.name, "log")
        )
        checked = [one.review for one in study.reviews.results(setup, numbers)]
        write_table(checked, labels, lambda _: None)
        start = "multilingual" if any(is_other_language(r.text) for r in checked) else "default"
        command = ["train", labels.name, "--from", start, "-o", model.name]
        if setup.topics:
            topics.write_bytes(to_yaml(setup.topics).encode())
            command += ["--topics", topics.name]
        _run(command, log, report)
        model.rename(output)


def _run(command: list[str], log: Path, report: Callable[[Progress], None]) -> None:
    with log.open("wb") as file:
        process = subprocess.Popen(
            [sys.executable, "-X", "utf8", "-m", "aspectlens", *command],
            cwd=log.parent,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=file,
        )
    try:
        while process.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_BETWEEN_LOOKS)
            report(_progress(log.read_text("utf-8", "replace")))
    finally:
        process.kill()
        process.wait()
    if process.returncode:
        _, found, message = log.read_text("utf-8", "replace").rpartition("Error:")
        raise AspectlensError(
            message.strip() if found else "Fine-tuning was ended, perhaps for lack of memory."
        )


def _progress(log: str) -> Progress:
    if not (steps := _STEP.findall(log)):
        return Progress("Getting ready to learn")
    stage, done, total = steps[-1]
    return (
        Progress("Scoring")
        if done == total
        else Progress(f"Learning {stage}", int(done), int(total))
    )
