"""The workbook as a person meets it."""

from datetime import datetime

import openpyxl
import pytest

from aspectlens import Opinion, Review
from aspectlens.files.reading.results import open_results
from aspectlens.files.reading.source import open_source
from aspectlens.files.writing import write_table


def sheet_of(tmp_path, reviews):
    write_table(reviews, tmp_path / "out.xlsx", print)
    return openpyxl.load_workbook(tmp_path / "out.xlsx").active


def notices_on(path):
    notices = []
    with open_source(str(path)) as source:
        list(open_results(source, notices.append))
    return notices


def test_text_is_wrapped_and_offsets_are_folded_away(tmp_path):
    sheet = sheet_of(tmp_path, [Review("Fine", id="1")])
    titles = [cell.value for cell in sheet[1]]
    hidden = [c for c in sheet.column_dimensions.values() if c.hidden]
    folded = [titles[n - 1] for column in hidden for n in range(column.min, column.max + 1)]
    assert [t for t in titles if t.endswith(("_start", "_end"))] == folded[:6]
    assert sheet["B2"].alignment.wrap_text


@pytest.mark.parametrize("topics", [("price", "sound"), ("taste, smell", "x" * 300)])
def test_polarity_and_topic_have_lists_with_the_topics_never_found(tmp_path, topics):
    sheet = sheet_of(tmp_path, [Review("Fine", id="1", asked_topics=topics)])
    lists = {str(rule.sqref)[0]: rule.formula1 for rule in sheet.data_validations.dataValidation}
    assert lists["G"] == '"positive,neutral,negative"'
    if lists["F"] != '"price,sound"':
        assert lists["F"] == "'Topic list'!$A$1:$A$2"
        assert tuple(row[0] for row in sheet.parent["Topic list"].values) == topics
    assert notices_on(tmp_path / "out.xlsx") == []


@pytest.mark.parametrize(
    ("name", "cells", "typed"),
    [
        ("rating", ["4", "4,5", "5.0", "N/A"], [4, 4.5, 5, "N/A"]),
        ("room", ["12", "13", "007"], [12, 13, "007"]),
        ("day", ["24-03-15", "24-03-16"], None),
        ("app version", ["4.1", "4.2"], None),
        (
            "at",
            ["2024-05-01 10:00:05", "31-Jul-18"],
            [datetime(2024, 5, 1, 10, 0, 5), datetime(2018, 7, 31)],
        ),
        ("day", ["03/04/2024", "13/04/2024"], [datetime(2024, 4, 3), datetime(2024, 4, 13)]),
        ("day", ["03/04/2024", "Mar 2024", "2024-05-01T10:00+02:00", "Sent 3 May 2024"], None),
    ],
)
def test_numbers_and_dates_are_typed_where_nothing_is_guessed_or_lost(tmp_path, name, cells, typed):
    sheet = sheet_of(tmp_path, [Review("Fine", meta={name: cell}) for cell in cells])
    assert [row[-1] for row in sheet.values][1:] == (typed or cells)


def test_a_topic_typed_once_that_is_close_to_a_known_one_gets_a_warning(tmp_path):
    topics = ["Delivery", "delivry", "parking", "prices", "prices"]
    reviews = [
        Review("Fine", [Opinion(topic=t)], str(n), asked_topics=("delivery", "price"))
        for n, t in enumerate(topics)
    ]
    sheet_of(tmp_path, reviews)
    [notice] = notices_on(tmp_path / "out.xlsx")
    assert "row 3: the topic 'delivry' stands only here. If 'delivery' was meant" in notice
