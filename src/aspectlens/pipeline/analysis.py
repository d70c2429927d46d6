"""A file of reviews to saved results, and to a report if one is asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path

from aspectlens import __version__
from aspectlens.errors import AspectlensError
from aspectlens.files.reading.reviews import Selection, open_reviews
from aspectlens.files.reading.source import STANDARD_STREAM, Source, open_source
from aspectlens.files.writing.destination import check_output
from aspectlens.inference.loading import load_model, theme_model
from aspectlens.inference.request import NO_OPTIONS, Request
from aspectlens.insights.columns import Columns, find_columns
from aspectlens.insights.corpus import Collector
from aspectlens.pipeline.callbacks import SILENT, Callbacks
from aspectlens.pipeline.job import Job, Output
from aspectlens.pipeline.reporting import REPORT_SUFFIXES, write_report
from aspectlens.pipeline.summary import Summary
from aspectlens.records import Review


@dataclass(frozen=True)
class _Named:
    reviews: Iterable[Review]
    name: str | None

    def __iter__(self) -> Iterator[Review]:
        return (replace(review, source=self.name) for review in self.reviews)


@dataclass(frozen=True)
class Analysis:
    """Everything that `aspectlens analyze` is asked to do. `columns` are the report's."""

    input_name: str
    output: Output
    selection: Selection = field(default_factory=Selection)
    encoding: str | None = None
    request: Request = NO_OPTIONS
    model_folder: Path | None = None
    workers: int = 1
    resume: bool = False
    report: Path | None = None
    columns: Columns = field(default_factory=Columns)

    def run(self, callbacks: Callbacks = SILENT) -> None:
        request = self.request
        with open_source(self.input_name, self.encoding) as source:
            self._check_outputs(source)
            reviews = open_reviews(source, self.selection, callbacks.notify)
            named = _Named(
                reviews, None if self.input_name == STANDARD_STREAM else source.path.name
            )
            names = [topic.name for topic in request.topics]
            collector = self.report and Collector(find_columns(reviews, self.columns), names)
            model = load_model(self.model_folder)
            model.require_analysis(request)
            identity = {
                "input": source.digest(),
                "choice of options": [asdict(self.selection), self.encoding, request.mentions],
                "choice of topics": [list(map(asdict, request.topics)), request.topic_threshold],
                "model": model.digest,
                "version of aspectlens": __version__,
            }
            work = partial(model.analyze, request=request)
            job = Job(named, work, self.workers, callbacks, identity, Summary(bool(names)))
            if collector:
                job.on_result = collector.add
            job.run(self.output, self.resume)
        if self.report and collector:
            write_report(
                collector.finish(), self.report, source.name, partial(theme_model, model), callbacks
            )

    def _check_outputs(self, source: Source) -> None:
        output, report = self.output, self.report
        if isinstance(output, Path):
            check_output(output, source)
        if report:
            check_output(report, source, REPORT_SUFFIXES)
            if isinstance(output, Path) and report.resolve() == output.resolve():
                raise AspectlensError(f"-o and --report are both {report}. Give each its own name.")
