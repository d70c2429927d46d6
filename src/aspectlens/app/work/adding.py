"""Files into a study. As with `analyze --update`, only the reviews that it lacks are taken."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from aspectlens.app.store.setup import Setup, topics_edit
from aspectlens.app.store.study import NewFile, Study
from aspectlens.app.work.reading import Reading
from aspectlens.files.checked import mark_of
from aspectlens.inference.topics.definitions import Topic, as_topics, name_key
from aspectlens.insights.columns import Columns
from aspectlens.pipeline.update import Holdings, preset_with, topic_keys
from aspectlens.records import Review, answering


class Added(NamedTuple):
    new: int
    known: int


def add_files(study: Study, readings: Sequence[Reading]) -> Added:
    """Saved results give an empty study their topics."""
    holdings = Holdings("the study", (one.review for one in study.reviews.inputs()), Columns())
    setup, edits, is_empty = study.setup(), [], not study.files()
    saved = [reading for reading in readings if not reading.export]
    topics = _topics_of(saved[0].reviews) if saved and is_empty else ()
    if topics and topic_keys(topics) != topic_keys(setup.topics):
        setup, edits = replace(setup, topics=topics), [topics_edit(topics)]
    is_alone = is_empty and len(readings) == 1
    files = [*_saved_files(saved, holdings, setup, is_alone), *_export_files(readings, holdings)]
    new = study.add(files, edits)
    return Added(new, sum(reading.size for reading in readings) - new)


def _export_files(readings: Sequence[Reading], holdings: Holdings) -> Iterator[NewFile]:
    by_input = {reading.export.input: reading for reading in readings if reading.export}
    exports = [reading.export for reading in readings if reading.export]
    for export in holdings.lacking(exports, notify=lambda _: None):
        reading = by_input[export.input]
        yield NewFile(reading.name, export, reading.sample.chosen)


def _saved_files(
    saved: Sequence[Reading], holdings: Holdings, setup: Setup, is_alone: bool
) -> Iterator[NewFile]:
    """Results of other topics are kept for their corrections, and are analysed again."""
    for reading in saved:
        if any(are_new := holdings.are_new(reading.reviews)):
            topics = _topics_of(reading.reviews)
            fits = topic_keys(topics) == topic_keys(setup.topics)
            made_with = setup if fits else Setup(topics, "unknown")
            reviews = _as_kept(compress(reading.reviews, are_new), made_with)
            if not is_alone:
                reviews = holdings.labels.on_row_numbers(reviews, reading.name)
            yield NewFile(reading.name, reviews, reading.sample.chosen, made_with)


def _as_kept(reviews: Iterable[Review], setup: Setup) -> Iterator[Review]:
    """A topic may have been retyped in another case."""
    names = {name_key(name): name for name in setup.topic_names}
    for review in reviews:
        opinions = [replace(o, topic=names.get(name_key(o.topic or ""))) for o in review.opinions]
        review = replace(review, opinions=opinions)
        yield review if mark_of(review) else _with_its_question(review)


def _with_its_question(result: Review) -> Review:
    """Saved results keep a column's question only in their opinions. A new analysis needs it."""
    questions = {opinion.question for opinion in result.opinions}
    question = questions.pop() if len(questions) == 1 else None
    return result if not question or question in result.text else answering(result, question)


def _topics_of(results: Iterable[Review]) -> tuple[Topic, ...]:
    """By their names alone, unless those are a preset's, which brings its descriptions back."""
    names: dict[str, str] = {}
    for review in results:
        for name in (*review.asked_topics, *(o.topic for o in review.opinions if o.topic)):
            names.setdefault(name_key(name), name)
    return as_topics(preset_with(names) or list(names.values()))
