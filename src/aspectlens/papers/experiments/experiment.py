"""`aspectlens reproduce`: from the data and the vectors to the two result files."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from aspectlens.errors import AspectlensError, Notify
from aspectlens.labels.datasets import catalog
from aspectlens.labels.formats import read_labelled
from aspectlens.papers.architectures import ARCHITECTURES
from aspectlens.papers.experiments.document import as_json, as_markdown
from aspectlens.papers.experiments.own_vectors import train_vectors
from aspectlens.papers.experiments.results import Results, collect
from aspectlens.papers.experiments.run_log import RunLog
from aspectlens.papers.experiments.studies import DataSet, Study, System
from aspectlens.papers.experiments.study_data import read_study_data
from aspectlens.papers.experiments.trials import Trial
from aspectlens.papers.training.settings import setting_for
from aspectlens.papers.training.vectors import VECTORS_HINT
from aspectlens.records import Review


@dataclass(frozen=True)
class Experiment:
    """A study as one command runs it. `locate` gives the folder of a data set by its name."""

    study: Study
    systems: Sequence[System]
    seeds: int
    locate: Callable[[str], Path]
    vectors: Sequence[Path]

    def run(self, output: Path, cores: int, notify: Notify) -> str:
        """Runs the missing trials, writes the result files, and gives their Markdown."""
        study = self.study
        needs_vectors = any(ARCHITECTURES[e.architecture].needs_vectors for e in self.systems)
        if needs_vectors and not self.vectors:
            raise AspectlensError(f"These models need --vectors PATH. {VECTORS_HINT}")
        vectors = self.vectors if needs_vectors else ()
        folders = {data_set: self.locate(data_set.name) for data_set in study.data_sets}
        spans = {data_set: self._spans(data_set, notify) for data_set in study.data_sets}
        loaded = {
            data_set: read_study_data(
                folder, study.subject, vectors, notify, partial(self._own, data_set, output, notify)
            )
            for data_set, folder in folders.items()
        }
        trials = {
            (system, data_set): [
                Trial(
                    data,
                    system.architecture,
                    setting_for(system.architecture, study.subject, system.setting),
                    seed,
                )
                for seed in range(1, self.seeds + 1)
            ]
            for system in self.systems
            for data_set, data in loaded.items()
        }
        run_log = RunLog(output)
        every = [trial for group in trials.values() for trial in group]
        done = len(every) - len(run_log.missing(every))
        notify(f"{len(every)} runs, of which {done} are done already; {cores} at a time.")
        for number, outcome in enumerate(run_log.complete(every, cores), done + 1):
            notify(
                f"{number} of {len(every)}: {outcome.architecture} on {outcome.data_set}, seed "
                f"{outcome.seed}, {outcome.seconds:.0f} s"
            )
        results = Results(study, list(self.systems), self.seeds)
        for data_set, data in loaded.items():
            outcomes = {e.name: [run_log[t] for t in trials[e, data_set]] for e in self.systems}
            results.parts[data_set.title] = collect(study, data, spans[data_set], outcomes)
        markdown = as_markdown(results)
        (output / "results.json").write_text(json.dumps(as_json(results), indent=1) + "\n", "utf-8")
        (output / "results.md").write_text(markdown, "utf-8")
        return markdown

    def _own(self, data_set: DataSet, output: Path, notify: Notify) -> Path | None:
        """The file of vectors that are trained on the data set's corpus, if that can be had."""
        if not data_set.corpus:
            return None
        path = output / f"{data_set.corpus}.vec"
        try:
            if not path.exists():
                train_vectors(self.locate(data_set.corpus), path, notify)
        except AspectlensError as error:
            notify(f"Without vectors of their own, the {data_set.title} will score lower. {error}")
            return None
        return path

    def _spans(self, data_set: DataSet, notify: Notify) -> list[Review]:
        """The labels of opinion words. Without them, only the tables by distance are missing."""
        if not data_set.spans:
            return []
        try:
            folder = self.locate(data_set.spans)
        except AspectlensError as error:
            notify(f"No scores by distance for {data_set.title}. {error}")
            return []
        files = (folder / f"{part}.txt" for part in ("train", "dev", "test"))
        return [review for file in files if file.exists() for review in read_labelled(file).reviews]


def local_folder(data: Path, name: str) -> Path:
    """A set's folder. Unlabelled reviews may also be one file, as the recipes have them."""
    grouped = catalog()[name].folder_in(data)
    for folder in (grouped, data / name, grouped.with_suffix(".jsonl.gz")):
        if folder.exists():
            return folder
    raise AspectlensError(
        f"{data} has no folder {name}. Get it with: aspectlens datasets download {name} -o {data}"
    )
