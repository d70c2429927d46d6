import gzip
import io
import json
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest

from aspectlens import AspectlensError
from aspectlens.files.reading import source

ITEMS = [{"review": "Good food here", "stars": 5}, {"review": None, "stars": 2}]
EXPECTED = [("Good food here", {"stars": 5}), ("", {"stars": 2})]
LINES = "".join(json.dumps(item) + "\n" for item in ITEMS)


def contents(reviews):
    return [(review.text, review.meta) for review in reviews]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def parquet(table):
    file = io.BytesIO()
    pyarrow.parquet.write_table(table, file)
    return file.getvalue()


def polars_parquet():
    file = io.BytesIO()
    polars.DataFrame(ITEMS).write_parquet(file)
    return file.getvalue()


TABLE = [["review", "stars"], *(list(item.values()) for item in ITEMS)]
FILES = {
    "array.json": json.dumps(ITEMS, indent=2).encode(),
    "wrapped.json": json.dumps({"count": 2, "tags": [], "data": ITEMS}).encode(),
    "columns.json": pandas.DataFrame(ITEMS).to_json().encode(),
    "lists.json": json.dumps(pandas.DataFrame(ITEMS).to_dict("list")).encode(),
    "lines.jsonl": ("\ufeff" + LINES + "\n").encode(),
    "lines.json": LINES.encode(),
    "array.jsonl": json.dumps(ITEMS).encode(),
    "nameless": LINES.encode(),
    "plain.xlsx": workbook(Data=TABLE),
    "titled.xlsx": workbook(Notes=[["Read me"]], Data=[["May"], [], *([None, *r] for r in TABLE)]),
    "arrow.parquet": parquet(pyarrow.Table.from_pylist(ITEMS)),
    "polars.parquet": polars_parquet(),
    "pandas.parquet": pandas.DataFrame(ITEMS, index=[7, 3]).to_parquet(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_reviews(read, name):
    assert contents(read(FILES[name], name)) == EXPECTED
    assert contents(read(gzip.compress(FILES[name]), name + ".gz")) == EXPECTED


@pytest.mark.parametrize("name", ["array.json", "lines.jsonl", "plain.xlsx", "arrow.parquet"])
def test_a_cut_off_file_is_refused(read, name, capfd):
    with pytest.raises(AspectlensError, match=f"{name}.*cut off"):
        read(FILES[name][:-9], name)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("name", ["array.json", "plain.xlsx"])
def test_formats_that_are_read_whole_have_a_limit(read, name, monkeypatch):
    monkeypatch.setattr(source, "WHOLE_FILE_LIMIT", len(FILES[name]) - 1)
    with pytest.raises(AspectlensError, match="read whole"):
        read(gzip.compress(FILES[name]), name)


def test_cells_keep_their_types(read):
    row = {"review": "Fine", "day": date(2026, 3, 1), "at": datetime(2026, 3, 1, 9, 30), "n": 4.5}
    meta = {"day": "2026-03-01", "at": "2026-03-01T09:30:00", "n": 4.5}
    assert read(workbook(Data=[list(row), list(row.values())]), "a.xlsx")[0].meta == meta
    extras = {"price": Decimal("1.10"), "tags": ["a"], "gap": float("nan")}
    [review] = read(parquet(pyarrow.Table.from_pylist([row | extras])), "a.parquet")
    assert review.meta == meta | {"price": "1.10", "tags": ["a"], "gap": None}


def test_a_short_float_keeps_its_digits(read):
    stars = pyarrow.array([4.1, None], pyarrow.float32())
    reviews = read(parquet(pyarrow.table({"review": ["Fine", "Bad"], "stars": stars})), "a.parquet")
    assert [review.meta["stars"] for review in reviews] == [4.1, None]


def test_a_stray_cell_far_from_the_table_is_named(read):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "review", "x"
    book.save(file)
    with pytest.raises(AspectlensError, match="stray cell"):
        read(file.getvalue(), "a.xlsx")


def test_a_sheet_can_be_chosen(read):
    book = workbook(May=[["review"], ["Good"], ["Fine"]], June=[["review"], ["Bad"]])
    notices = []
    assert read(book, "a.xlsx", notices)[0].text == "Good"
    assert "'May', 'June'" in notices[0]
    assert read(book, "a.xlsx", sheet="june")[0].text == "Bad"
    with pytest.raises(AspectlensError, match=r"no sheet 'July'.*'May', 'June'"):
        read(book, "a.xlsx", sheet="July")


def test_odd_json_values_do_not_stop_the_others(read):
    lines = '{"text": 5}\n{"text": "half \\ud83d"}\n{"other": NaN}\n"just text"\n{"text": ["a"]}\n'
    texts = [review.text for review in read(lines, "a.jsonl")]
    assert texts == ["5", "half \ud83d", "", "just text", '["a"]']
