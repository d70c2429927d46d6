"""Made-up exports that were once misread, each with the right result in expected.json."""

import json
from pathlib import Path

import pytest

import aspectlens
from aspectlens import AspectlensError
from aspectlens.insights.columns import Columns, find_columns

EXPORTS = Path(__file__).parent.parent / "fixtures" / "exports"
EXPECTED = json.loads((EXPORTS / "expected.json").read_text(encoding="utf-8"))
READ = [name for name in EXPECTED if "refused" not in EXPECTED[name] and name != "one-csv.zip"]


@pytest.mark.parametrize("name", READ)
def test_an_export_needs_no_option(read, name):
    expected, reviews = EXPECTED[name], read(EXPORTS / name)
    texts = [review.text for review in reviews]
    assert expected["first_has"] in texts[0]
    assert not any(expected.get("never_has", "\0") in text for text in texts)
    assert len(texts) == expected.get("reviews", 1)
    assert len(list(filter(None, texts))) == expected.get("ok", len(texts))
    columns = find_columns(reviews, Columns())
    for kind in {"date", "rating"} & set(expected):
        named = Columns(**{kind: expected[kind]})
        assert getattr(columns, kind) == getattr(find_columns(reviews, named), kind)
        assert expected[kind] in getattr(columns, kind)


def test_an_archive_of_one_export_needs_no_option(cli):
    lines = cli("analyze", EXPORTS / "one-csv.zip", "-o", "-").stdout.splitlines()
    assert len(lines) == EXPECTED["one-csv.zip"]["reviews"]
    assert EXPECTED["one-csv.zip"]["first_has"] in json.loads(lines[0])["text"]


@pytest.mark.parametrize(("name", "kind"), [("html-table.xls", "HTML"), ("zendesk.xml", "XML")])
def test_markup_is_refused_by_name(read, name, kind):
    with pytest.raises(AspectlensError, match=f"{kind}.*save it as .xlsx"):
        read(EXPORTS / name)


def test_a_sites_placeholder_is_no_answer(read):
    reviews = read(EXPORTS / "liked-disliked-columns.csv")
    assert [answer.question for answer in reviews[1].answers] == ["Positive_Review"]
    assert reviews[2].text == "The shower was cold and the corridor was noisy"


def test_parquets_own_types_become_text(read):
    assert read(EXPORTS / "uuid-column.parquet")[0].meta == {
        "x": "26cafa42-ea14-454c-b41b-6490aebe00ec"
    }
    assert read(EXPORTS / "far-timestamp.parquet")[0].meta == {"x": "+18029-12-31T00:00:00"}


def test_relative_dates_count_back_from_the_scraping(read):
    reviews = read(EXPORTS / "scrape-date-taken-as-date.csv")
    days = list(map(find_columns(reviews, Columns()).date_of, reviews))
    assert (days[0], days[1], days[-1]) == ("2024-06-08", "2024-05-20", "2022-06-10")


def test_the_day_of_scraping_is_never_the_date(read):
    reviews = read("review,scraped_at\nGood food,2024-06-10\nBad wine,2024-06-11\n")
    assert find_columns(reviews, Columns()).date is None


def test_relative_dates_alone_are_explained(read):
    reviews = read(EXPORTS / "relative-dates-only.csv")
    with pytest.warns(UserWarning, match="'time' holds relative dates.*nothing to count back from"):
        aspectlens.report.summarize(reviews)


def test_a_rating_of_na_is_blank_and_not_unreadable(read):
    reviews = read(EXPORTS / "survey-na-and-suggestions.csv")
    columns = find_columns(reviews, Columns())
    assert [columns.rating_of(review) for review in reviews[3:6]] == ["7", "", "9"]


def test_an_unclear_day_of_scraping_asks_for_the_order(read):
    reviews = read("review,date,scraped\nGood food,2 months ago,10/06/2024\n")
    with pytest.warns(UserWarning, match="in 'scraped'.*--date-order"):
        aspectlens.report.summarize(reviews)
    assert find_columns(reviews, Columns(date_order="mdy")).date_of(reviews[0]) == "2024-08-06"
