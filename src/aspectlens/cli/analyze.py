"""`aspectlens analyze`"""

from dataclasses import replace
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
from aspectlens.records import Review, answering

_OUTPUT_HELP = f"{options.OUTPUT_HELP} [default: NAME.opinions.csv]"
_INPUTS_HELP = f"Files, folders or ZIP archives. {options.INPUT_HELP}"
_UPDATE_HELP = "Add to OUT the reviews that it lacks, and keep the rest as it is."
_RESUME_HELP = "Refuse to start afresh if the stopped run was another. The same one goes on anyway."
_THRESHOLD_HELP = (
    "From 0 to 1; lower finds more topics, and more wrong ones. [default: the model's]"
)
_QUESTION_HELP = "The question that the reviews answer. [default: their column's header]"
_REPORT_HELP = "Also write a report: an .html page or an .xlsx workbook."


def analyze(
    inputs: Annotated[
        list[str] | None, typer.Argument(metavar="INPUT...", help=_INPUTS_HELP)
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
    delimiter: options.DelimiterOption = None,
    header_row: options.HeaderRowOption = None,
    limit: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Read only the first N reviews of each file."),
    ] = None,
    question: Annotated[str | None, typer.Option(metavar="TEXT", help=_QUESTION_HELP)] = None,
    question_column: Annotated[
        str | None, typer.Option(metavar="C", help="The column with each row's question.")
    ] = None,
    language: options.LanguageOption = None,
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
    resume: Annotated[bool, typer.Option("--resume", help=_RESUME_HELP)] = False,
    update: Annotated[bool, typer.Option("--update", help=_UPDATE_HELP)] = False,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help=_REPORT_HELP)] = None,
    date_column: options.DateColumnOption = None,
    date_order: options.DateOrderOption = None,
    rating_column: options.RatingColumnOption = None,
    by: options.ByOption = None,
) -> None:
    """Find every opinion in files of reviews."""
    if bool(inputs) == (text is not None):
        raise AspectlensError('Give either a file of reviews or --text "One review".')
    request = Request(as_topics(topics, topic or ()), topic_threshold, mentions, language)
    columns = Columns(date_column, rating_column, by, date_order)
    # An update knows a review by its time too.
    for_report = Columns(rating=rating_column, group=by) if update else columns
    if report is None and for_report != Columns():
        raise AspectlensError("Dates, ratings and --by are for a report. Add --report report.html.")
    if not inputs:
        if report or update or question_column:
            option = "A report" if report else "--update" if update else "--question-column"
            raise AspectlensError(f"{option} needs a file of reviews. Give one instead of --text.")
        review = answering(Review(text or "", id="1"), question)
        _analyze_text(review, output, request, model_folder)
        return
    selection = Selection(
        tuple(text_column or ()),
        id_column,
        sheet,
        limit,
        delimiter=delimiter,
        header_row=header_row,
        question=question,
        question_column=question_column,
    )
    analysis = Analysis(
        inputs,
        output_named(_default_output(inputs) if output is None else output),
        selection,
        encoding,
        request,
        model_folder,
        workers=workers or options.usable_cores(),
        resume=resume,
        update=update,
        report=report,
        columns=columns,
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
    reviews = [replace(review, asked_topics=tuple(topic.name for topic in request.topics))]
    if output is None:
        print_review(work(reviews)[0])
        return
    with shown_run(destination := output_named(output)) as callbacks:
        Job(reviews, work, 1, callbacks).run(destination)


def _default_output(inputs: list[str]) -> str:
    name = "combined" if len(inputs) > 1 or "*" in inputs[0] else inputs[0]
    path = Path("stdin" if name == STANDARD_STREAM else name)
    if name == inputs[0] and path.is_dir():
        return f"{path.resolve().name or 'combined'}.opinions.csv"
    unpacked = Path(path.stem) if path.suffix.lower() == ".gz" else path
    return f"{unpacked.stem}.opinions.csv"
