"""A record's source, language, kind, quote and question, wherever records go."""

from dataclasses import replace

import pytest

from aspectlens import Opinion, Review, Span
from aspectlens.files.reading.results import open_results
from aspectlens.files.reading.source import open_source
from aspectlens.files.writing import SUFFIXES
from aspectlens.labels import conversion
from aspectlens.labels.formats import read_labelled

TEXT = "No app. The app crashes. No app."
REVIEW = Review(
    TEXT,
    [
        Opinion(
            Span("app", 12, 15), None, None, "negative", 0.9, 0.8, "problem", Span.of(TEXT, 8, 23)
        ),
        Opinion(polarity="negative", kind="request", quote=Span("No app", 25, 31), question="Why?"),
    ],
    "1",
    meta={"source_file": "theirs", "input_opinion_kind": "too"},
    model="m",
    source="play.csv",
    language="en",
)
HEADER = (
    "review_id,review_text,status,target,polarity,polarity_confidence,opinion_kind,opinion_quote,"
    "target_start,opinion_quote_start,source_file,model"
)


def read(path, content=None, notices=None):
    if content:
        path.write_text(content, "utf-8")
    with open_source(str(path)) as source:
        return list(open_results(source, ([] if notices is None else notices).append))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_field_reads_back(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    conversion.convert([REVIEW], conversion.format_named(None, path), path, print)
    assert read(path) == [REVIEW]


def test_an_old_tables_input_columns_keep_names_that_are_now_ours(tmp_path):
    old = "review_id,review_text,topic,model,source_file,opinion_kind,input_source_file\n"
    [review] = read(tmp_path / "old.csv", old + "1,Fine,price,m,a.pdf,rant,b.pdf")
    assert (review.source, review.opinions) == (None, [Opinion(topic="price")])
    assert review.meta == {
        "source_file": "a.pdf",
        "opinion_kind": "rant",
        "input_source_file": "b.pdf",
    }


def test_a_typed_kind_and_quote_are_enough_for_an_opinion(tmp_path):
    rows = f"\n1,{TEXT},ok,,,,,,,,a.csv,m\n,,,app,,,Problems ,the app CRASHES,,,,"
    [_, added] = read(tmp_path / "sheet.csv", HEADER + rows)
    assert added.opinions == [
        replace(REVIEW.opinions[0], detection_confidence=None, polarity_confidence=None)
    ]
    assert added.source == "a.csv"


def test_a_correction_drops_the_kind_or_quote_that_it_left_behind(tmp_path):
    notices, row = [], "\n1,Good tea. Bad soup.,ok,soup,negative,0.9,praise,Good tea,5,0,a.csv,m"
    [review] = read(tmp_path / "sheet.csv", HEADER + row, notices)
    assert review.opinions == [Opinion(Span("soup", 14, 18), None, None, "negative", None, 0.9)]
    assert "line 2: the kind 'praise' cannot be negative" in notices[0]


def test_clearing_the_target_and_polarity_deletes_the_kind_and_quote_too(tmp_path):
    row = "\n1,Good tea,ok,,,0.9,praise,Good tea,5,0,a.csv,m"
    assert read(tmp_path / "sheet.csv", HEADER + row)[0].opinions == []


def test_label_studio_keeps_kinds_quotes_and_questions(tmp_path):
    conversion.convert([REVIEW], "label-studio", tmp_path / "out.json", print)
    assert read_labelled(tmp_path / "out.json").reviews[0].opinions == [
        replace(o, detection_confidence=None, polarity_confidence=None) for o in REVIEW.opinions
    ]


@pytest.mark.parametrize("name", ["semeval14", "semeval16", "aste", "pyabsa"])
def test_a_format_without_them_says_so(tmp_path, name):
    notices = []
    conversion.convert([REVIEW], name, tmp_path / "out", notices.append)
    assert all(lost in notices[0] for lost in ("kinds (2)", "quotes (2)", "questions (1)"))
