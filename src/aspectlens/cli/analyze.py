"""`aspectlens analyze`"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from aspectlens.cli import options
from aspectlens.cli.review_view import print_review
from aspectlens.cli.summary import output_named, shown_run
from aspectlens.errors import AspectlensError
from aspectlens.files.reading.reviews import Selection
from aspectlens.files.reading.source import STANDARD_STREAM
from aspectlens.files.writing.destination import check_output
from aspectlens.inference.loading import load_model
from aspectlens.inference.request import Request
from aspectlens.inference.topics.definitions import as_topics
from aspectlens.insights.columns import Columns
from aspectlens.pipeline.analysis import Analysis
from aspectlens.pipeline.job import Job
from aspectlens.pipeline.summary import Summary
from aspectlens.records import Review, answering

_OUTPUT_HELP = f"{options.OUTPUT_HELP} [default: NAME.opinions.csv]"
_THRESHOLD_HELP = (
    "From 0 to 1; lower finds more topics, and more wrong ones. [default: the model's]"
)
_QUESTION_HELP = "The question that the reviews answer. [default: their column's header]"
_REPORT_HELP = "Also write a report: an .html page or an .xlsx workbook."


def analyze(
    input_name: Annotated[
        str | None, typer.Argument(metavar="INPUT", help=options.INPUT_HELP)
    ] = None,
    output: Annotated[
        str | None, typer.Option("-o", "--output", metavar="OUT", help=_OUTPUT_HELP)
    ] = None,
    text: Annotated[str | None, typer.Option(help="One review to show, instead of INPUT.")] = None,
    text_column: options.TextColumnOption = None,
    id_column: Annotated[
        str | None, typer.Option(metavar="C", help="The column of ids. [default: row numbers]")
    ] = None,
    sheet: options.SheetOption = None,
    encoding: options.EncodingOption = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Read only the first N reviews.")
    ] = None,
    question: Annotated[str | None, typer.Option(metavar="TEXT", help=_QUESTION_HELP)] = None,
    topics: options.TopicsOption = None,
    topic: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A topic to look for. Repeat it.")
    ] = None,
    topic_threshold: Annotated[
        float | None, typer.Option(metavar="P", help=_THRESHOLD_HELP)
    ] = None,
    mentions: options.MentionsOption = False,
    model_folder: options.ModelOption = None,
    workers: options.WorkersOption = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue a stopped run.")] = False,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help=_REPORT_HELP)] = None,
    date_column: options.DateColumnOption = None,
    date_order: options.DateOrderOption = None,
    rating_column: options.RatingColumnOption = None,
    by: options.ByOption = None,
) -> None:
    """Find every opinion in a file of reviews."""
    if (input_name is None) == (text is None):
        raise AspectlensError('Give either a file of reviews or --text "One review".')
    request = Request(as_topics(topics, topic or ()), topic_threshold, mentions)
    columns = Columns(date_column, rating_column, by, date_order)
    if report is None and columns != Columns():
        raise AspectlensError("Dates, ratings and --by are for a report. Add --report report.html.")
    if input_name is None:
        if report:
            raise AspectlensError("A report needs a file of reviews. Give one instead of --text.")
        _analyze_text(
            answering(Review(text or "", id="1"), question), output, request, model_folder
        )
        return
    analysis = Analysis(
        input_name,
        output_named(_default_output(input_name) if output is None else output),
        Selection(tuple(text_column or ()), id_column, sheet, limit),
        encoding,
        request,
        model_folder,
        workers or options.usable_cores(),
        resume,
        report,
        columns,
    )
    with shown_run(analysis.output) as callbacks:
        analysis.run(callbacks)


def _analyze_text(
    review: Review, output: str | None, request: Request, folder: Path | None
) -> None:
    if output is not None and output != STANDARD_STREAM:
        check_output(Path(output))
    model = load_model(folder)
    model.require_analysis(request)
    work = partial(model.analyze, request=request)
    reviews = [review]
    if output is None:
        print_review(work(reviews)[0])
        return
    with shown_run(destination := output_named(output)) as callbacks:
        Job(reviews, work, 1, callbacks, summary=Summary(bool(request.topics))).run(destination)


def _default_output(input_name: str) -> str:
    path = Path("stdin" if input_name == STANDARD_STREAM else input_name)
    unpacked = Path(path.stem) if path.suffix.lower() == ".gz" else path
    return f"{unpacked.stem}.opinions.csv"
