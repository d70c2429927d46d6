"""The workbook's key points, reviews and opinions."""

from dataclasses import replace
from io import BytesIO

import pandas
import pytest

from aspectlens import Opinion, Review, Span
from aspectlens.insights.key_points.assignment import Point
from aspectlens.report import workbook


def sheets_of(figures):
    return pandas.read_excel(BytesIO(workbook.to_workbook(figures)), sheet_name=None, dtype=object)


@pytest.fixture(scope="module")
def sheets(story, figures_for):
    return sheets_of(
        figures_for([*story, Review("Muy mal", id="es", status="other_language")], "version")
    )


def test_key_points_have_their_figures_and_quotes(sheets, story):
    points = sheets["Key points"].set_index("key_point")
    login = points.loc["I can't log in"]
    assert login["reviews"] == sum("log in" in review.text for review in story)
    assert list(login[["kind", "topic", "trend", "trend_from"]]) == [
        "problem",
        "account",
        "new",
        "2025-11",
    ]
    assert login["quote_1"] == "I can't log in"
    assert points.loc["It crashes", "higher_in"] == "4.10"


def test_each_review_has_a_row_with_its_points_or_why_it_is_left_out(sheets, story):
    reviews = sheets["Reviews"].fillna("")
    assert list(reviews["review_id"]) == [*(review.id for review in story), "es"]
    assert reviews["left_out"].iloc[-1] == "in another language"
    assert reviews["requests"].str.contains("dark").equals(reviews["text"].str.contains("dark"))


def test_a_pivot_of_the_opinions_gives_the_key_points(sheets, story):
    opinions, points = sheets["Opinions"], sheets["Key points"]
    assert len(opinions) == sum(len(review.opinions) for review in story)
    pivot = opinions.groupby("key_point")["counts_for_point"].sum().drop("(other)")
    assert pivot.to_dict() == dict(zip(points["key_point"], points["reviews"], strict=True))


def test_the_inputs_own_groups_can_be_pivoted_on(story, figures_for):
    reviews = [
        replace(review, meta=review.meta | {"Kind": "AB"[n % 2], "user": f"user {n}"})
        for n, review in enumerate(story[:40])
    ]
    found = sheets_of(figures_for(reviews))
    assert list(found["Reviews"]["version"]) == [review.meta["version"] for review in reviews]
    assert list(found["Opinions"].columns[-2:]) == ["version", "input_Kind"]


def test_a_formula_stays_text_and_rows_past_a_full_sheet_go_on(figures_for, monkeypatch):
    monkeypatch.setattr(workbook, "ROWS_PER_SHEET", 2)
    opinion = Opinion(polarity="negative", kind="problem", quote=Span("=1+1", 0, 4))
    found = sheets_of(
        figures_for([Review("=1+1", [opinion])] * 3, points=[Point("=1+1", "problem")])
    )
    assert list(found["Key points"]["key_point"]) == ["=1+1"]
    assert [*found["Reviews"]["text"], *found["Reviews 2"]["text"]] == ["=1+1"] * 3
