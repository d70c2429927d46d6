"""What a report took, and what it left out and why, in sentences."""

from collections.abc import Iterator

from aspectlens.errors import listed
from aspectlens.files.dates import readings
from aspectlens.files.relative_dates import age_in
from aspectlens.insights.columns import Columns
from aspectlens.insights.copies import LONG_REVIEW_CHARACTERS
from aspectlens.insights.corpus import NONE, Corpus
from aspectlens.insights.figures import Figures
from aspectlens.insights.highlights import Highlights
from aspectlens.records import MAX_REVIEW_CHARACTERS
from aspectlens.text.language import named_counts

_REASONS = {
    "copy": (
        "copies of another review, which counts once, where it first stands. A copy has the same "
        "id, or the same text and the same time to the minute, or the same text of "
        f"{LONG_REVIEW_CHARACTERS} characters or more"
    ),
    "empty": "empty",
    "other_language": "in a language that the model does not read",
    "too_long": f"over {MAX_REVIEW_CHARACTERS:,} characters long",
}
LEFT_OUT_AS = {
    "copy": "copy of another review",
    "empty": "empty",
    "other_language": "in another language",
    "too_long": "too long",
}
_MOST_WARNINGS = 24
_ORDERS = {"dmy": ", read day first", "mdy": ", read month first", "ymd": ", read year first"}


def about_input(figures: Figures) -> Iterator[str]:
    corpus = figures.corpus
    counted = len(corpus.texts)
    yield f"Reviews counted: {counted:,} of {counted + corpus.left_out.total():,}."
    for reason, wording in _REASONS.items():
        if corpus.left_out[reason]:
            yield f"Left out {corpus.left_out[reason]:,}: {wording}."
    for label, counts in (("read", corpus.languages), ("left out", corpus.unread_languages)):
        if any(counts):
            yield f"Languages {label}: {named_counts(counts)}."
    if timeline := figures.timeline:
        order = _ORDERS[timeline.order] if timeline.order and timeline.ambiguous_cell else ""
        yield f"Date column: {_names(corpus, 'date')}{order}."
    else:
        yield "No date column was found, so there are no trends. Name one with --date-column."
    if figures.ratings:
        yield f"Rating column: {_names(corpus, 'rating')}."
        yield from corpus.rating_notes
    else:
        yield "No rating column was found. Name one with --rating-column."
    yield from doubts(figures)
    if not len(corpus.opinions):
        advice = "" if corpus.models else " If they are not analysed yet, run aspectlens analyze."
        yield f"No opinions were found in these reviews.{advice}"


def _names(corpus: Corpus, role: str) -> str:
    """The files' date or rating columns, each name once."""
    names = (getattr(columns, role) for columns in corpus.files.values())
    return listed(dict.fromkeys(name for name in names if name is not None))


def doubts(figures: Figures) -> Iterator[str]:
    """What keeps reviews out of the trends, the ratings or their groups."""
    if (timeline := figures.timeline) and timeline.order is None:
        yield (
            f"The dates, such as {timeline.ambiguous_cell!r}, do not settle whether the day or the "
            "month comes first, so there are no trends. Give --date-order dmy or mdy."
        )
    for kind, column in (("date", timeline), ("rating", figures.ratings)):
        rest = f"They count in every figure that needs no {kind}."
        if kind == "date" and column and age_in(column.missing.example) is not None:
            yield _about_relative_dates(figures.corpus.columns, column.missing.example)
        elif column and (missing := column.missing).unreadable:
            example = f"such as {missing.example!r}"
            count = missing.unreadable
            yield f"Reviews whose {kind} could not be read: {count:,}, {example}. {rest}"
            if kind == "date" and any(readings(missing.example)):
                yield "Its file does not show whether the day comes first. Give --date-order."
        if column and column.missing.blank:
            yield f"Reviews with no {kind}: {column.missing.blank:,}. {rest}"
    yield from about_groups(figures)
    if count := figures.corpus.without_polarity:
        yield (
            f"Opinions whose polarity is missing or 'conflict': {count:,}. They count as neutral. "
            "To give them one, run aspectlens classify."
        )


def _about_relative_dates(columns: Columns, example: str) -> str:
    found = f"{columns.date!r} holds relative dates, such as {example!r}"
    if columns.scraped:
        return (
            f"{found}, but the day to count back from, in {columns.scraped!r}, is missing or "
            "unclear. If its day and month could be swapped, give --date-order dmy or mdy."
        )
    fix = "For trends, add a column 'scraped_at' with the day of scraping."
    return f"{found}, with nothing to count back from. {fix}"


def about_groups(figures: Figures) -> Iterator[str]:
    if count := figures.corpus.copies_in_other_groups:
        yield (
            f"Copies that stood under another {figures.corpus.columns.group!r} than the first: "
            f"{count:,}. They count for the first only, which can make groups seem to differ."
        )


def about_opinions(figures: Figures) -> Iterator[str]:
    corpus = figures.corpus
    if figures.themes:
        yield (
            "The results name no topics, so the themes were discovered in the reviews. "
            "To edit them, start from 'aspectlens topics suggest'."
        )
    if figures.themes and corpus.models and figures.theme_model not in corpus.models:
        yield f"The themes were found by {figures.theme_model}, which did not make the results."
    if unplaced := int((corpus.opinions["topic"] == NONE).sum()):
        yield (
            f"Opinions that are general, or fit no {'topic' if figures.themes is None else 'theme'}"
            f", and so are not in the chart: {unplaced:,} of {len(corpus.opinions):,}."
        )
    yield f"Model: {', '.join(corpus.models[:5]) or 'not named in the results'}."


def about_confounders(figures: Figures) -> Iterator[str]:
    """The warnings on the leading changes, differences and rating gaps."""
    found = Highlights(figures)
    for flag in (*found.changes[:_MOST_WARNINGS], *found.differences[:_MOST_WARNINGS]):
        if flag.confounder:
            names = (flag.breakdown.names[flag.contrast.parts[end]] for end in (0, -1))
            where = " to ".join(dict.fromkeys(names))
            yield f"{flag.subject.name!r} in {where}: {flag.confounder.wording}"
    for subject in (*found.costly_points()[:_MOST_WARNINGS], *found.costly_topics()):
        if subject.rating_confounder:
            yield f"The rating gap of {subject.name!r}: {subject.rating_confounder.wording}"
