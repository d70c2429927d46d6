import csv
from pathlib import Path

import openpyxl
import pytest

from aspectlens import AspectlensError
from aspectlens.files.writing import SUFFIXES

HEADER = "key,review,date\n"
MAY = "a,Great screen,2024-05-01 10:00:05\nb,Awful speakers,2024-05-02 11:30:00\n"
JUNE = "c,Great screen,2024-06-01 10:00:05\n"


def export(*parts, name="reviews.csv"):
    Path(name).write_text("".join(parts))
    return name


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_only_new_reviews_are_analysed_under_new_ids(analyse, saved, suffix):
    output = f"all{suffix}"
    analyse(export(HEADER, MAY), output, topics=["display", "sound"], update=True)
    before = saved(output)
    notices = analyse(export(HEADER, JUNE, MAY, JUNE), output, update=True, report=Path("r.html"))
    assert "New: 1 review." in notices and "Reviews counted: 3 of 3." in notices
    *kept, new = saved(output)
    assert (kept, new.id, new.opinions[0].topic) == (before, "reviews.csv (2):1", "display")
    content = Path(output).read_bytes()
    assert "New: 0 reviews" in analyse("reviews.csv", output, update=True)
    assert Path(output).read_bytes() == content


def test_a_file_that_has_grown_gives_what_a_whole_run_would(analyse):
    analyse(export(HEADER, MAY), "all.csv")
    analyse(export(HEADER, MAY, JUNE), "all.csv", update=True)
    analyse("reviews.csv", "whole.csv")
    assert Path("all.csv").read_bytes() == Path("whole.csv").read_bytes()


def test_an_edited_review_is_known_by_its_id(analyse, saved):
    by_key = {"id_column": "key"}
    analyse(export(HEADER, MAY), "all.csv", selection=by_key)
    later = export(HEADER, "a,Dim screen,2024-06-09 08:15\n", JUNE, name="june.csv")
    analyse(later, "all.csv", selection=by_key, update=True)
    assert [review.id for review in saved("all.csv")] == ["a", "b", "c"]


def test_without_a_time_each_saved_row_stands_for_one_row_of_the_input(analyse, saved):
    header, ann, bob = "author,review,date\n", "Ann,Good,2024-05-01\n", "Bob,Good,2024-05-01\n"
    analyse(export(header, ann), "all.csv")
    analyse(export(header, bob, ann, ann, name="later.csv"), "all.csv", update=True)
    assert [review.id for review in saved("all.csv")] == ["1", "later.csv:1", "later.csv:3"]
    assert "New: 0" in analyse("later.csv", "all.csv", update=True)


def test_a_sheet_keeps_every_cell_even_one_corrected_during_the_run(analyse):
    def correct(step):
        if step.done == 1:
            workbook = openpyxl.load_workbook("all.xlsx")
            sheet = workbook.active
            sheet["D2"], sheet["G2"], sheet["AZ1"], sheet["AZ3"] = "scren", "neg", "notes", "ask"
            sheet.append([None, None, None, "speakers", None, None, "neutral"])
            workbook.save("all.xlsx")

    analyse(export(HEADER, MAY), "all.xlsx")
    analyse(export(HEADER, MAY, JUNE), "all.xlsx", update=True, progress=correct)
    header, *rows = openpyxl.load_workbook("all.xlsx").active.values
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    assert [(r["review_id"], r["target"], r["polarity"], r["notes"]) for r in rows] == [
        ("1", "scren", "neg", None),
        ("2", "speakers", "negative", "ask"),
        (None, "speakers", "neutral", None),
        ("3", "screen", "positive", None),
    ]


def test_an_older_table_that_a_spreadsheet_saved_is_added_to(analyse):
    Path("all.csv").write_bytes(
        "review_id;review_text;status;target;polarity;checked;model;date;source_file\n"
        "1;Great screen;ok;screen;neutral;x;m;01.05.2024 10:00;é.pdf".encode("cp1252")
    )
    analyse(export(HEADER, MAY), "all.csv", update=True)
    with Path("all.csv").open(encoding="utf-8-sig") as file:
        old, new = csv.DictReader(file)
    assert (old["polarity"], old["checked"], old["input_source_file"]) == ("neutral", "x", "é.pdf")
    assert (new["review_id"], new["source_file"]) == ("reviews.csv:2", "reviews.csv")


def test_other_topics_or_another_sort_of_file_are_refused(analyse):
    analyse(export(HEADER, MAY), "all.csv", topics=["price"])
    with pytest.raises(AspectlensError, match="it has the topics 'price'"):
        analyse(export(HEADER, JUNE), "all.csv", topics=["sound"], update=True)
    with pytest.raises(AspectlensError, match="holds no results"):
        analyse("reviews.csv", export(HEADER, MAY, name="may.csv"), update=True)
