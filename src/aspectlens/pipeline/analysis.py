"""Files of reviews to saved results, and to a report if one is asked for."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path

from aspectlens import __version__
from aspectlens.errors import AspectlensError, listed
from aspectlens.files.reading.inputs import Input, open_inputs
from aspectlens.files.reading.reviews import Selection
from aspectlens.files.reading.saved import Saved, holds_results
from aspectlens.files.reading.source import Source
from aspectlens.files.writing.destination import check_output
from aspectlens.files.writing.work_folder import Identity
from aspectlens.inference.loading import AnyModel, load_model, theme_model
from aspectlens.inference.request import NO_OPTIONS, Request
from aspectlens.insights.columns import SAMPLE_REVIEWS, Columns
from aspectlens.insights.corpus import Collector, gather
from aspectlens.insights.figures import compute_figures
from aspectlens.pipeline.callbacks import SILENT, Callbacks, Progress
from aspectlens.pipeline.exports import Export, Exports, open_exports
from aspectlens.pipeline.job import Job, Output
from aspectlens.pipeline.reporting import REPORT_SUFFIXES, read_corpus, write_report
from aspectlens.pipeline.sample import Sample
from aspectlens.pipeline.update import Update


@dataclass(frozen=True)
class Analysis:
    """Everything that `aspectlens analyze` is asked to do. `columns` are the report's.

    `inputs` name files, folders or ZIP archives. A stopped run goes on by itself; with `resume`,
    saved work that belongs to another run is an error.
    """

    inputs: Sequence[str]
    output: Output
    selection: Selection = field(default_factory=Selection)
    encoding: str | None = None
    request: Request = NO_OPTIONS
    model_folder: Path | None = None
    workers: int = 1
    resume: bool = False
    update: bool = False
    report: Path | None = None
    columns: Columns = field(default_factory=Columns)

    def run(self, callbacks: Callbacks = SILENT) -> None:
        notify = callbacks.notify
        callbacks.progress(Progress("Reading the reviews"))
        with open_inputs(self.inputs, notify, self._is_export, self.encoding) as inputs:
            self._check_outputs(inputs)
            exports, request = open_exports(inputs, self.selection, notify), self.request
            if update := self._update():
                request = replace(request, topics=update.topics(request.topics, notify))
            if self.report and not (update and update.saved()):
                self._check_columns(exports)
            model = load_model(self.model_folder)
            model.require_analysis(request)
            if update:
                exports = update.lacking(exports, notify)
                if exports and (others := update.models - {model.name, None}):
                    notify(f"The earlier reviews keep what {listed(map(str, others))} found.")
            collector = Collector(self.columns) if self.report and not update else None
            sample = Sample() if callbacks.figures and exports and not self.report else None
            if exports:
                job = self._job(exports, request, model, callbacks)
                job.before_saving = partial(_earlier_results, inputs, update)
                if keeper := collector or sample:
                    job.on_result = keeper.add
                job.run(self.output, self.resume)
        if self.report:
            saved = [str(self.output)]
            corpus = (
                collector.finish() if collector else read_corpus(saved, self.columns, callbacks)
            )
            titles = self.inputs if collector else saved
            write_report(corpus, self.report, titles, partial(theme_model, model), callbacks)
        elif sample and callbacks.figures:
            callbacks.progress(Progress("Looking for key points"))
            corpus = gather(sample, self.columns)
            figures = compute_figures(corpus, partial(theme_model, model), find_themes=False)
            callbacks.figures(figures, not sample.is_whole)

    def _job(
        self, exports: list[Export], request: Request, model: AnyModel, callbacks: Callbacks
    ) -> Job:
        reviews = Exports(exports, tuple(topic.name for topic in request.topics))
        work = partial(model.analyze, request=request)
        identity = self._identity(exports, request, model)
        return Job(reviews, work, self.workers, callbacks, identity)

    def _identity(self, exports: list[Export], request: Request, model: AnyModel) -> Identity:
        options = asdict(request)
        topics = [options.pop("topics"), options.pop("topic_threshold")]
        return {
            "input": [
                [
                    one.input.source.digest(),
                    one.input.name,
                    one.label,
                    sorted(one.wanted_rows or ()),
                ]
                for one in exports
            ],
            "choice of options": [asdict(self.selection), self.encoding, options],
            "choice of topics": topics,
            "model": model.digest,
            "version of aspectlens": __version__,
        }

    def _update(self) -> Update | None:
        if not self.update:
            return None
        if not isinstance(self.output, Path):
            raise AspectlensError("--update adds to a file. Name one with -o.")
        return Update(self.output, self.columns)

    def _is_export(self, source: Source) -> bool:
        """Whether to read a file that was found in a folder, where our own may lie too."""
        is_report = self.report and self.report.resolve() == source.path.resolve()
        return not (is_report or holds_results(source))

    def _check_outputs(self, inputs: Sequence[Input]) -> None:
        output, report, sources = self.output, self.report, [one.source for one in inputs]
        if isinstance(output, Path):
            check_output(output, sources)
        if report:
            check_output(report, sources, REPORT_SUFFIXES)
            if isinstance(output, Path) and report.resolve() == output.resolve():
                raise AspectlensError(f"-o and --report are both {report}. Give each its own name.")

    def _check_columns(self, exports: Sequence[Export]) -> None:
        """Refuses a report's column that no file has, before the analysis."""
        if self.columns != Columns():
            samples = (review for one in exports for review in islice(one, SAMPLE_REVIEWS))
            gather((replace(review, language="en") for review in samples), self.columns)


def _earlier_results(inputs: Sequence[Input], update: Update | None) -> Saved | None:
    for one in inputs:
        one.require_unchanged()
    return update.saved() if update else None
