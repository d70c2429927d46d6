"""Files into a study. As with `analyze --update`, only the reviews that it lacks are taken."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from aspectlens.app.store.setup import Setup, topics_edit
from aspectlens.app.store.study import NewFile, Study
from aspectlens.app.work.reading import Reading, with_its_question
from aspectlens.files.checked import mark_of
from aspectlens.inference.topics.definitions import Topic, as_topics, name_key
from aspectlens.insights.columns import Columns
from aspectlens.pipeline.update import Holdings, preset_with, topic_keys
from aspectlens.records import Review


class Added(NamedTuple):
    new: int
    known: int


def add_files(study: Study, readings: Sequence[Reading]) -> Added:
    holdings = Holdings(
        "the study", (stored.review for stored in study.reviews.inputs()), Columns()
    )
    setup, edits = study.setup(), []
    saved = [reading for reading in readings if not reading.export]
    topics = _topics_of(saved[0].reviews) if saved and not study.files() else ()
    if topics and topic_keys(topics) != topic_keys(setup.topics):
        setup, edits = replace(setup, topics=topics), [topics_edit(topics)]
    files = []
    for reading in saved:
        if any(are_new := holdings.are_new(reading.reviews)):
            # Results of other topics are kept for their corrections, and are analysed again.
            topics = _topics_of(reading.reviews)
            made_with = (
                setup
                if topic_keys(topics) == topic_keys(setup.topics)
                else Setup(topics, "unknown")
            )
            reviews = _as_kept(compress(reading.reviews, are_new), made_with)
            files.append(NewFile(reading.name, reviews, reading.sample.chosen, made_with))
    by_input = {reading.export.input: reading for reading in readings if reading.export}
    exports = [reading.export for reading in by_input.values() if reading.export]
    for export in holdings.lacking(exports, notify=lambda _: None):
        reading = by_input[export.input]
        files.append(NewFile(reading.name, export, reading.sample.chosen))
    new = study.add(files, edits)
    return Added(new, sum(reading.size for reading in readings) - new)


def _as_kept(reviews: Iterable[Review], setup: Setup) -> Iterator[Review]:
    """A topic may have been retyped in another case."""
    names = {name_key(name): name for name in setup.topic_names}
    for review in reviews:
        opinions = [replace(o, topic=names.get(name_key(o.topic or ""))) for o in review.opinions]
        review = replace(review, opinions=opinions)
        yield review if mark_of(review) else with_its_question(review)


def _topics_of(results: Iterable[Review]) -> tuple[Topic, ...]:
    """By their names alone, unless those are a preset's, which brings its descriptions back."""
    names: dict[str, str] = {}
    for review in results:
        for name in (*review.asked_topics, *(o.topic for o in review.opinions if o.topic)):
            names.setdefault(name_key(name), name)
    return as_topics(preset_with(names) or list(names.values()))
