"""A study's results as the files that the command line writes and reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from aspectlens.app.store.setup import Setup
from aspectlens.app.store.study import Study
from aspectlens.app.work.session import Session
from aspectlens.files.writing import write_table
from aspectlens.inference.topics.definitions import Topic
from aspectlens.records import Review


@dataclass(frozen=True)
class _Results:
    study: Study
    setup: Setup

    def __iter__(self) -> Iterator[Review]:
        return (stored.review for stored in self.study.reviews.records(self.setup))


def write_results(study: Study, path: Path) -> None:
    """Every analysed review, as a table in which the corrected ones are marked as checked."""
    write_table(_Results(study, study.setup()), path, notify=lambda _: None)


def topics_or_themes(session: Session) -> tuple[Topic, ...]:
    """The study's topics or, where it has none, its themes as `topics suggest` writes them."""
    if topics := session.study.setup().topics:
        return topics
    themes = findings.themes if (findings := session.counts.ready()) else None
    return tuple(theme.as_topic() for theme in themes or ())
