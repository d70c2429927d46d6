"""What a report says of results that are odd, or whose story is not a single change."""

import csv
import html
import re

import pandas
import pytest

import aspectlens
from aspectlens import Opinion, Review, Span
from aspectlens.files import table
from aspectlens.inference.loading import load_bundled
from aspectlens.insights.columns import Columns, find_columns
from aspectlens.insights.corpus import gather
from aspectlens.insights.figures import compute_figures
from aspectlens.report.page import to_page

summarize = aspectlens.report.summarize
COMPLAINT = Opinion(topic="delivery", polarity="negative")
LONG = "The screen is really bright and sharp, but the delivery was terribly slow."


def some(percent, count=300, **meta):
    return [
        Review("Late", [COMPLAINT] * (100 * n < percent * count), meta=meta) for n in range(count)
    ]


def monthly(percents):
    dates = (f"{2024 + month // 12}-{month % 12 + 1:02}-15" for month in range(len(percents)))
    return [
        r for day, percent in zip(dates, percents, strict=True) for r in some(percent, date=day)
    ]


def said(reviews, by=None):
    page = to_page(compute_figures(gather(reviews, Columns(group=by)), load_bundled), "").decode()
    words = html.unescape(re.sub(r"<[^>]+>", "", page[page.index("<main>") :]))
    return re.sub(r" \([\d.<]+–[\d.]+\)", "", " ".join(words.split()))


@pytest.mark.parametrize(
    ("percents", "flags", "sentence"),
    [
        (
            [5] * 12 + [30] * 9 + [5] * 3,
            "." * 12 + "h" * 9 + "...",
            "rose to 30% of reviews in January to September 2025, against 5.0% in the other months",
        ),
        (
            [60] + [5] * 7 + [30] + [5] * 3,
            "h.......h...",
            "stood at 60% of reviews in January 2024, against 7.3% in the other months",
        ),
        (
            [5] * 6 + [35] * 3 + [65] + [35] * 2,
            "......hhhhhh",
            "rose to 65% of reviews in October 2024, against 35% in the rest of July to December",
        ),
    ],
    ids=["a problem that ended", "a bad first month", "a spike after a shift"],
)
def test_the_story_over_time(percents, flags, sentence):
    rows = [row for row in summarize(monthly(percents)) if row["month"]]
    assert "".join((row["negative_flag"] or ".")[0] for row in rows) == flags
    assert sentence in said(monthly(percents))


def test_of_two_groups_the_worse_is_named_even_if_smaller():
    reviews = some(5, version="Old") + some(50, 200, version="New")
    assert "more common for New: 50% of its reviews, against 5.0% for Old" in said(
        reviews, "version"
    )


def test_copies_in_another_group_get_a_warning():
    with pytest.warns(UserWarning, match="under another 'shop' than the first: 1"):
        summarize([Review(LONG, [COMPLAINT], meta={"shop": shop}) for shop in "AaB"], by="shop")


def test_one_unsettled_date_does_not_cost_the_trends():
    with pytest.warns(UserWarning, match="date could not be read: 1"):
        rows = summarize(monthly([5, 5]) + some(0, 1, date="03/04/2024"))
    assert [row["month"] for row in rows] == [None, "2024-01", "2024-02"]


def test_a_missing_polarity_gets_a_warning():
    with pytest.warns(UserWarning, match="aspectlens classify"):
        summarize([Review("Late", [Opinion(topic="delivery")])])


def test_equal_ratings_are_no_finding():
    assert "points lower" not in said(some(30, rating="4.1"))


def test_a_frames_own_values_can_be_the_columns():
    frame = pandas.DataFrame(
        {"shop": ["a", None], "date": pandas.to_datetime(["2024-03-01", None])}
    )
    reviews = [Review("Late", [COMPLAINT], meta=row) for row in frame.to_dict("records")]
    with pytest.warns(UserWarning, match="no date: 1"):
        rows = summarize(reviews, by="shop")
    assert [row["month"] or row["group"] for row in rows] == [None, "2024-03", "a", "(blank)"]


def test_the_plainest_column_is_taken():
    meta = {"Hire date": "2015-01-05", "Date": "2024-03-01", "Room rate": "89"}
    assert find_columns(some(0, 1, **meta), Columns()) == Columns("Date")


def test_words_past_the_end_of_a_cut_text_are_no_fault():
    opinion = Opinion(Span("delivery", 40_000, 40_008), topic="delivery", polarity="negative")
    assert "complaint is about delivery" in said([Review("Fine day. " * 3_000, [opinion])])


def test_a_table_without_ids_keeps_every_opinion(tmp_path):
    lines = [
        "review_text,topic,polarity",
        f'"{LONG}",screen,positive',
        f'"{LONG}",delivery,negative',
    ]
    (tmp_path / "table.csv").write_text("\n".join(lines))
    rows = summarize(tmp_path / "table.csv")
    assert [(row["reviews"], row["mentioned"]) for row in rows] == [(1, 1), (1, 1)]


def test_a_repeated_sentence_does_not_make_two_reviews(tmp_path):
    wordless = Opinion(None, None, "delivery", "negative", 0.9, 0.9)
    review = Review("Never again. Never again.", [wordless, wordless], "1")
    with (tmp_path / "table.csv").open("w", newline="") as file:
        csv.writer(file).writerows([table.header([]), *table.rows(review, [])])
    assert summarize(tmp_path / "table.csv")[0]["reviews"] == 1


def test_a_retyped_topic_is_the_same_topic():
    names = ["café bar", " CAFÉ  bar", "cafe\u0301 bar"]
    [row] = summarize([Review("Bad", [Opinion(topic=name, polarity="negative")]) for name in names])
    assert (row["topic"], row["negative"]) == ("café bar", 3)
