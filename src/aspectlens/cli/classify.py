"""`aspectlens classify`"""

from pathlib import Path
from typing import Annotated

import typer

from aspectlens.cli import terminal
from aspectlens.cli.options import OUTPUT_HELP, ModelOption, usable_cores
from aspectlens.cli.summary import output_named, shown_run
from aspectlens.errors import counted
from aspectlens.files.reading.source import STANDARD_STREAM, open_source
from aspectlens.files.writing.destination import check_output
from aspectlens.inference.loading import load_model
from aspectlens.labels.formats import read_opinions
from aspectlens.pipeline.job import Job
from aspectlens.pipeline.summary import Summary
from aspectlens.records import words_of

_RECORDS_HELP = "Records, a table with review_text and target, or a public set's file."


def classify(
    records: Annotated[str, typer.Argument(metavar="RECORDS", help=_RECORDS_HELP)],
    output: Annotated[str, typer.Option("-o", "--output", metavar="OUT", help=OUTPUT_HELP)],
    model_folder: ModelOption = None,
) -> None:
    """Fill in the polarity of opinions whose targets or topics you give."""
    with open_source(records) as source:
        if output != STANDARD_STREAM:
            check_output(Path(output), source)
        reviews = read_opinions(source, terminal.notify)
        model = load_model(model_folder)
        opinions = (opinion for review in reviews for opinion in review.opinions)
        if model.reads_topics:
            opinions = (opinion for opinion in opinions if not opinion.topic)
        if unplaced := sum(not words_of(opinion) for opinion in opinions):
            terminal.notify(
                f"With no target, evidence or quote to go by, {counted(unplaced, 'opinion')} "
                "will get the polarity of the whole review."
            )
        with shown_run(destination := output_named(output)) as callbacks:
            summary = Summary(by_target=True)
            job = Job(reviews, model.classify, usable_cores(), callbacks, summary=summary)
            job.run(destination)
