from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectlens.files.dates import first_day, order_of, readings
from aspectlens.files.ratings import read_ratings
from aspectlens.files.relative_dates import counted_back

SPELLINGS = [
    "%Y-%m-%d", "%Y-%m-%dT23:59:59.123+02:00", "%Y/%m/%d 04:59", "%Y%m%d", "%Y-%m", "%m/%Y",
    "%d-%b-%y", "%d %B %Y", "%B %d, %Y", "%A, %b %d %Y at 3:04 PM", "%B %Y", "%b-%y", "%d%b%Y",
    "Reviewed in Marshall on %B %d, %Y", "%a %b %d 10:00:00 +0000 %Y", "%Y年%m月%d日",
]  # fmt: skip
DAYS = st.dates(date(1995, 1, 1), date(2033, 1, 1))


@given(DAYS)
def test_a_date_gives_its_month_in_any_spelling(day):
    serial, seconds = (day - date(1899, 12, 30)).days, (day - date(1970, 1, 1)).days * 86_400
    numbers = [str(serial), f"{serial}.5", str(seconds), str(seconds * 1000)]
    for cell in [*map(day.strftime, SPELLINGS), *numbers]:
        for month in (*readings(cell), *readings(cell.upper())):
            assert month and first_day(month) == day.replace(day=1), cell


@given(DAYS, st.sampled_from(["/", "-", "."]), st.sampled_from(["%Y", "%y", "%Y 12:30"]))
def test_day_and_month_are_read_in_either_order(day, mark, year):
    assert first_day(readings(day.strftime(f"%d{mark}%m{mark}{year}")).dmy) == day.replace(day=1)
    assert first_day(readings(day.strftime(f"%m{mark}%d{mark}{year}")).mdy) == day.replace(day=1)


@pytest.mark.parametrize(
    "cell", ["", "n/a", "5", "2024", "March 5", "31/02/2024", "0001-01-01", "4.21.0.0035", "9" * 99]
)
def test_what_is_no_date_gives_no_month(cell):
    assert not any(readings(cell))


@pytest.mark.parametrize(
    ("cells", "order"),
    [
        (["03/04/2024", "13/04/2024"], "dmy"),
        (["03/04/2024", "04/13/2024"], "mdy"),
        (["03/04/2024", "05/04/2024"], None),
        (["03/04/2024", "13/04/2024", "04/13/2024"], None),
        (["13/04/2024", "04/13/2024"], None),
        (["03/04/2024", *["13/04/2024"] * 30, "04/13/2024"], "dmy"),
        (["24-03-15", "24-03-28", "24-04-02"], "ymd"),
        (["01-03-15", "01-06-24", "13-04-19"], "dmy"),
    ],
)
def test_the_whole_column_settles_the_order(cells, order):
    assert order_of(map(readings, cells)) == order


def test_ratings_in_any_spelling():
    fours = ["4", "4.0", "4,0", " 4 stars", "4.0 out of 5 stars", "4/5", "8/10", "★★★★☆", "Four"]
    fours += ["4 - Good", "Rated 4 out of 5"]
    assert read_ratings(fours) == [4] * len(fours)
    assert read_ratings(["", "n/a", "good", "6/5", "nan", "3 or 4"]) == [None] * 6


def test_a_code_for_no_rating_is_not_a_rating():
    assert read_ratings(["5"] * 50 + ["99", "-1"])[-2:] == [None, None]
    assert read_ratings(["80", "99", "5"]) == [80, 99, 5]
    assert set(read_ratings(["4", "99", "-1"] * 9)) == {4, None}
    assert read_ratings(["-1", "0", "1"]) == [-1, 0, 1]


def test_bare_numbers_have_a_say_in_the_scale():
    assert set(read_ratings(["4"] * 9 + ["4/5", "8/10", "8/10"])) == {4}


def test_half_stars():
    assert read_ratings(["4½", "four and a half stars"]) == [4.5, 4.5]


@pytest.mark.parametrize("cell", ["2024031512", "202403151230", "20240315123059"])
def test_a_date_and_time_in_digits_is_no_unix_time(cell):
    assert first_day(readings(cell).dmy) == date(2024, 3, 1)


def test_yes_and_no_are_ratings_only_in_a_column_of_them():
    assert read_ratings(["Yes", "no", "true", "Not Recommended", "Maybe"]) == [1, 0, 1, 0, None]
    assert read_ratings(["4", "5", "no"]) == [4, 5, None]


@pytest.mark.parametrize(
    ("cell", "day"),
    [
        ("3 weeks ago", "2024-03-10"),
        ("a month ago", "2024-02-29"),
        ("Edited 2 years ago", "2022-03-31"),
        ("5 hours ago", "2024-03-31"),
        ("Yesterday", "2024-03-30"),
        ("3d ago", "2024-03-28"),
        ("Hace un año", "2023-03-31"),
        ("vor 2 Wochen", "2024-03-17"),
        ("3 weeks", "3 weeks"),
        ("2024-01-05", "2024-01-05"),
    ],
)
def test_a_relative_date_counts_back(cell, day):
    assert counted_back(cell, date(2024, 3, 31)) == day


@pytest.mark.parametrize(
    "scale",
    [
        "Terrible, Poor, Average, Very good, Excellent",
        "Poor, Fair, Good, Very Good, Excellent",
        "very poor, poor, OK, good, very good",
        "Very poor, Poor, Neither good nor poor, Good, Very good",
        "1.0E+00, 2.000000e+00, 3E+00, 4.0e+00, 5.000e+00",
        "Very dissatisfied, Dissatisfied, Neutral, Somewhat satisfied, Very satisfied",
        "Extremely unlikely, Unlikely, Neither likely nor unlikely, Likely, Extremely likely",
        "Not at all likely, Not so likely, Somewhat likely, Very likely, Extremely likely",
        "bubble_10, bubble_20, bubble_30, bubble_40, ui_bubble_rating bubble_50",
    ],
)
def test_ratings_in_words_and_other_spellings(scale):
    assert read_ratings([*scale.split(", "), "Don't know", ""]) == [1, 2, 3, 4, 5, None, None]
