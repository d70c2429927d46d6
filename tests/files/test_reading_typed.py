import gzip
import io
import json
import zipfile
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


def open_document(rows):
    def cell(value):
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        words = f"<text:p>{value or ''}</text:p>"
        return f'<table:table-cell office:value-type="string">{words}</table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{body}</table:table>')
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
    "wrapped.json": json.dumps({"tags": [], "data": ITEMS}).encode(),
    "columns.json": pandas.DataFrame(ITEMS).to_json().encode(),
    "split.json": pandas.DataFrame(ITEMS).to_json(orient="split").encode(),
    "pages.json": json.dumps([ITEMS[:1], ITEMS[1:]]).encode(),
    "plain.ods": open_document(TABLE),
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


def sheet_with(rows, **cells):
    book, file = openpyxl.load_workbook(io.BytesIO(workbook(Data=rows))), io.BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("place", ["J1048576", "XFD5000", "XFD1048576", "F9"])
def test_a_stray_cell_changes_nothing(read, place):
    assert contents(read(sheet_with(TABLE, **{place: "x"}), "a.xlsx")) == EXPECTED
    reviews = read(sheet_with([["review"], ["Good"], ["Bad"]], **{place: "x"}), "a.xlsx")
    assert contents(reviews) == [("Good", {}), ("Bad", {})]


def test_a_review_far_below_the_others_is_kept(read):
    reviews = read(sheet_with(TABLE, A900000="Slow service", B900000=1), "a.xlsx")
    assert contents(reviews) == [*EXPECTED, ("Slow service", {"stars": 1})]


@pytest.mark.parametrize("days", [1e12, -1e12])
def test_a_duration_too_long_to_be_one_names_its_row(read, capfd, days):
    book, file = openpyxl.load_workbook(io.BytesIO(workbook(Data=TABLE))), io.BytesIO()
    book.active["B3"] = days
    book.active["B3"].number_format = "[h]:mm:ss"
    book.save(file)
    with pytest.raises(AspectlensError, match=r"row 3: .*duration"):
        read(file.getvalue(), "a.xlsx")
    assert not capfd.readouterr().err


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
