"""`aspectlens topics`"""

from pathlib import Path
from random import Random
from typing import Annotated

import typer

from aspectlens.cli import options, terminal
from aspectlens.errors import listed
from aspectlens.files.reading.reviews import ReviewFile, Selection, open_reviews
from aspectlens.files.reading.source import open_source
from aspectlens.files.writing.destination import check_output, replace_file
from aspectlens.inference.loading import load_model, theme_model
from aspectlens.inference.topics.definitions import to_yaml
from aspectlens.inference.workers import in_chunks
from aspectlens.insights.columns import Columns
from aspectlens.insights.corpus import gather
from aspectlens.insights.figures import compute_figures
from aspectlens.records import Review

_SAMPLE_REVIEWS = 3_000
_ADVICE = "# Rename, merge or delete these, then run: aspectlens analyze INPUT --topics THIS_FILE\n"

topics = typer.Typer(no_args_is_help=True, help="Work with topic files.", rich_markup_mode=None)


@topics.command()
def suggest(
    input_name: Annotated[str, typer.Argument(metavar="INPUT", help=options.INPUT_HELP)],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="A .yaml file.")],
    text_column: options.TextColumnOption = None,
    sheet: options.SheetOption = None,
    encoding: options.EncodingOption = None,
    delimiter: options.DelimiterOption = None,
    header_row: options.HeaderRowOption = None,
    model_folder: options.ModelOption = None,
) -> None:
    """Write the themes of some reviews as a topic file to edit."""
    with open_source(input_name, encoding) as source:
        check_output(output, source, (".yaml", ".yml"))
        selection = Selection(
            tuple(text_column or ()), sheet=sheet, delimiter=delimiter, header_row=header_row
        )
        sample = _sample(open_reviews(source, selection, terminal.notify))
    model = load_model(model_folder)
    if (finder := theme_model(model)) is not model:
        terminal.notify(f"{model.name} has no topic network, so {finder.name} finds the themes.")
    results = in_chunks(model.analyze, sample, options.usable_cores())
    corpus = gather(terminal.with_progress(results, len(sample)), Columns())
    with terminal.messages.status("Looking for themes"):
        themes = compute_figures(corpus, lambda: finder).themes
    if not themes:
        foreign = corpus.left_out["other_language"] > len(corpus.texts)
        cause = (
            "most are in a language that is not read"
            if foreign
            else "they have too few specific opinions"
        )
        raise source.error(f"the reviews show no themes, as {cause}. Name topics with --topic.")
    replace_file(output, (_ADVICE + to_yaml(theme.as_topic() for theme in themes)).encode())
    terminal.notify(f"Themes: {listed(theme.name for theme in themes)}")
    terminal.notify(f"Wrote {output}")


def _sample(reviews: ReviewFile) -> list[Review]:
    """From all through the file, which may be sorted by date or product."""
    total = sum(1 for _ in reviews)
    if total > _SAMPLE_REVIEWS:
        terminal.notify(f"Reading {_SAMPLE_REVIEWS:,} of the {total:,} reviews, drawn at random.")
    drawn = set(Random(0).sample(range(total), min(total, _SAMPLE_REVIEWS)))
    return [review for row, review in enumerate(reviews) if row in drawn]
