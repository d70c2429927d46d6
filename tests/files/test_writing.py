import csv
import json
from dataclasses import replace

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectlens import AspectlensError, Opinion, Review, Span
from aspectlens.files.reading.results import open_results
from aspectlens.files.reading.source import open_source
from aspectlens.files.writing import SUFFIXES, workbook
from aspectlens.files.writing.journal import open_journal

TEXT = "The food is not cheap but delicious."
FOOD = Span.of(TEXT, 4, 8)
REVIEWS = [
    Review(
        TEXT,
        [
            Opinion(FOOD, Span.of(TEXT, 12, 21), "FOOD#PRICES", "negative", 0.97, 0.93),
            Opinion(FOOD, Span.of(TEXT, 26, 35), "taste, smell", "positive", 0.97, 1.0),
            Opinion(None, None, None, "neutral", 0.5, 0.4),
        ],
        "17",
        meta={"rating": "4", "status": "new", "input_status": "old"},
        model="default-en-1",
    ),
    Review(
        "", [], "18", "empty", {"rating": "1", "status": "-", "input_status": "é"}, "default-en-1"
    ),
]
AWKWARD = ["=1+1", "'=1+1", "-5", "+", "@a", " ", "\t", "\r\n", "\n", ",", '"', "'", "😀",
           "\x1b[2J", "_x0041_", "<r>", "</r>", "&", "word", "\x85", "\u2028"]  # fmt: skip


def write(path, reviews):
    notices = []
    with open_journal(path, {}, False, notices.append) as journal:
        for review in reviews:
            journal.add(review)
        journal.finish(notices.append)
    return notices


def as_saved(suffix):
    """A sheet holds the ratings as numbers."""
    typed = [replace(r, meta=r.meta | {"rating": int(r.meta["rating"])}) for r in REVIEWS]
    return typed if suffix == ".xlsx" else REVIEWS


def read_back(path):
    with open_source(str(path)) as source:
        return list(open_results(source, lambda _: None))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_results_read_back_whole(tmp_path, suffix):
    write(tmp_path / f"out{suffix}", REVIEWS)
    assert read_back(tmp_path / f"out{suffix}") == as_saved(suffix)
    assert [path.name for path in tmp_path.iterdir()] == [f"out{suffix}"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_results_of_format_1_still_open(fixtures, suffix):
    assert read_back(fixtures / "format-1" / f"results{suffix}") == REVIEWS


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(parts=st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=6))
def test_awkward_text_reads_back_whole(tmp_path_factory, suffix, parts):
    before = "".join(parts)
    text = f"{before}food{before}"
    opinion = Opinion(Span.of(text, len(before), len(text)), polarity="positive")
    reviews = [Review(text, [opinion], before, meta={"note": before})]
    path = tmp_path_factory.mktemp("awkward") / f"out{suffix}"
    write(path, reviews)
    [found] = read_back(path)
    assert replace(found, meta={"note": str(found.meta["note"])}) == reviews[0]


def test_a_csv_opens_in_excel_with_formulas_inert(tmp_path):
    write(tmp_path / "out.csv", [Review("=cmd()", id="1", meta={"@sum": "-2+3", "change": "-2.5"})])
    content = (tmp_path / "out.csv").read_text("utf-8")
    assert content.startswith("\ufeffreview_id,review_text,status,target,evidence,topic,polarity,")
    [row] = csv.DictReader(content.splitlines())
    assert (row["review_text"], row["'@sum"], row["change"]) == ("'=cmd()", "'-2+3", "-2.5")


@pytest.mark.parametrize("text", ["=1+1", "{=1+1}", "https://a.example", "007", "<r><t>x</t></r>"])
def test_xlsx_text_is_typed_as_text(tmp_path, text):
    write(tmp_path / "out.xlsx", [Review(text, id="1")])
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["B2"]
    assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)


def test_rows_past_a_full_sheet_go_on_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "ROWS_PER_SHEET", 2)
    notices = write(tmp_path / "out.xlsx", REVIEWS)
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames[:2] == [
        "Opinions",
        "Opinions 2",
    ]
    assert read_back(tmp_path / "out.xlsx") == as_saved(".xlsx")
    assert "more than a sheet" in notices[0]


def test_a_text_too_long_for_a_cell_is_cut_with_a_notice(tmp_path):
    text = "😀" * 20_000 + " food"
    review = Review(text, [Opinion(Span.of(text, 20_001, 20_005), polarity="positive")], "1")
    assert "cut in 1 of" in write(tmp_path / "out.xlsx", [review])[0]
    assert read_back(tmp_path / "out.xlsx") == [replace(review, text="😀" * 16_383)]


def test_parquet_columns_are_typed(tmp_path):
    metas = [
        {"n": 1, "x": 1, "mixed": 1, "big": 2**70, "tags": ["a"]},
        {"n": None, "x": 1.5, "mixed": "a", "late": True},
    ]
    write(tmp_path / "out.parquet", [Review("Fine", meta=meta) for meta in metas])
    columns = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pydict()
    assert list(columns.items())[-6:] == [
        ("n", [1, None]),
        ("x", [1.0, 1.5]),
        ("mixed", ["1", "a"]),
        ("big", [str(2**70), None]),
        ("tags", ['["a"]', None]),
        ("late", [None, True]),
    ]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_half_a_character_is_written(tmp_path, suffix):
    text = "a\ud83db"
    write(tmp_path / f"out{suffix}", [Review(text, id="1")])
    expected = text if suffix == ".jsonl" else "a\ufffdb"
    assert read_back(tmp_path / f"out{suffix}")[0].text == expected


def test_duplicate_reviews_with_one_id_read_back_apart(tmp_path):
    soup, wine = (f"A,Good soup and wine,{target},0.9\n" for target in ("soup", "wine"))
    path = tmp_path / "table.csv"
    path.write_text("review_id,review_text,target,detection_confidence\n" + (soup + wine) * 2)
    found = [[opinion.target.text for opinion in review.opinions] for review in read_back(path)]
    assert found == [["soup", "wine"], ["soup", "wine"]]


@given(ids=st.lists(st.sampled_from("abcd"), min_size=1, max_size=8))
def test_a_table_reads_back_by_review_in_any_order_of_rows(tmp_path_factory, ids):
    path = tmp_path_factory.mktemp("order") / "table.csv"
    rows = "".join(f"{name},Good soup,topic {n}\n" for n, name in enumerate(ids))
    path.write_text("review_id,review_text,topic\n" + rows)
    assert [(r.id, [o.topic for o in r.opinions]) for r in read_back(path)] == [
        (name, [f"topic {n}" for n, other in enumerate(ids) if other == name])
        for name in dict.fromkeys(ids)
    ]


def test_a_table_that_was_sorted_and_corrected_reads_back(tmp_path):
    (tmp_path / "edited.csv").write_text(
        "Review_ID;Review Text;Target;Polarity;target_start;polarity_confidence\n"
        "1;Good soup, bad soup;soup;Negative;15;0,9\n"
        "2;Fine;;;;\n"
        "1;Good soup, bad soup;good soup;POSITIVE;5;\n"
    )
    first, second = read_back(tmp_path / "edited.csv")
    assert first.opinions == [
        Opinion(Span("soup", 15, 19), polarity="negative", polarity_confidence=0.9),
        Opinion(Span("Good soup", 0, 9), polarity="positive"),
    ]
    assert second == Review("Fine", id="2")


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"format": 2}, "newer aspectlens"),
        ({"opinions": [{"target": {"text": "soup", "start": 0, "end": 4}}]}, "hold 'Good'"),
        ({"opinions": [{"target": {"start": 5, "end": 99}}]}, "do not fit"),
        ({"opinions": [{"target": "wine"}]}, "not in the text"),
        ({"opinions": [{"polarity": "great"}]}, "not a polarity"),
        ({"opinions": "soup"}, "must be a list"),
    ],
)
def test_a_bad_record_names_its_line(tmp_path, record, message):
    lines = [{"text": "Fine"}, {"text": "Good soup"} | record]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(AspectlensError, match=f"in.jsonl, line 2: .*{message}"):
        read_back(tmp_path / "in.jsonl")


def test_two_runs_cannot_write_one_output(tmp_path):
    with open_journal(tmp_path / "out.csv", {}, False, print) as journal:
        journal.add(REVIEWS[0])
        with pytest.raises(AspectlensError, match="Another run"):
            write(tmp_path / "out.csv", REVIEWS)
        assert list(journal) == REVIEWS[:1]
