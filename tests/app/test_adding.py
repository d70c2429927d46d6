"""Files into a study."""

import csv
import io

import pytest

JANUARY = """posted,stars,helpful,review
2026-01-13 10:00,1,4,The parcel arrived two weeks late.
2026-01-14 11:00,2,5,My parcel arrived very late.
2026-01-15 12:00,5,5,The kettle boils quickly.
"""
FEBRUARY = "".join(
    f"2026-02-1{n} 09:00,1,1,{text}\n"
    for n, text in enumerate(["I can't log in.", "I cannot log in any more.", "Can't log in!"])
)


def table(study):
    return list(
        csv.DictReader(io.StringIO(study.get("export/opinions.csv").content.decode("utf-8-sig")))
    )


def test_the_preview_shows_how_a_file_is_read_and_takes_a_change(app):
    study = app.study()
    [upload] = study.drop("january.csv", JANUARY)
    assert "The parcel arrived two weeks late. 13 Jan 2026 1 " in study.words("files")
    study.post(f"uploads/{upload}", date="", rating="helpful", question="What went wrong?")
    assert "The parcel arrived two weeks late. – 4 " in study.words("files")
    study.post("files", uploads=[upload])
    assert "Mean rating: 4.67" in study.words("ratings")
    assert "The reviews have no dates" in study.words("trends")
    assert "What went wrong?" in {row["opinion_question"] for row in table(study)}

    study.post("files/1", date="posted", rating="stars")
    assert "Mean rating: 2.67" in study.words("ratings")


def test_each_file_has_its_own_order_of_dates(app):
    study = app.study()
    study.add("uk.csv", "date,review\n03/04/2026,The lid leaks.\n", date_order="dmy")
    study.add("us.csv", "date,review\n03/04/2026,The zip broke.\n", date_order="mdy")
    assert "Apr 2026 review" in study.words("reviews", words="lid")
    assert "Mar 2026 review" in study.words("reviews", words="zip")


def test_next_months_file_adds_only_what_is_new_and_says_what_it_brings(app):
    study = app.study(january=JANUARY)
    assert study.add("again.csv", JANUARY).startswith("The study has all of those")
    assert study.add("february.csv", JANUARY + FEBRUARY).startswith("Added 3 reviews. Skipped 3 ")
    assert len({row["review_id"] for row in table(study)}) == 6
    first_said = study.words("news").partition("Said for the first time")[2].partition("Rising")[0]
    assert "log in" in first_said and "late" not in first_said


def test_two_files_of_saved_results_keep_their_row_numbers_apart(app):
    months = (JANUARY, JANUARY.splitlines(True)[0] + FEBRUARY)
    first, second = (app.study(reviews=m).get("export/opinions.csv").content for m in months)
    ids = {row["review_id"] for row in table(app.study(first=first, second=second))}
    assert ids == {"1", "2", "3", *(f"reviews.csv (2):{row}" for row in (1, 2, 3))}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cut.jsonl", '{"review": "The lid leaks."}\n{"review": "Th'),
        ("book.xlsx", b"PK\x03\x04 no workbook"),
    ],
)
def test_a_bad_file_gets_the_readers_message_and_changes_nothing(app, cli, tmp_path, name, content):
    study = app.study(january=JANUARY)
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    message = cli("analyze", name, expect=2).stderr.rpartition("Error: ")[2].strip()
    before = (app.folder / f"{study.id}.sqlite").read_bytes()
    study.drop("february.csv", JANUARY + FEBRUARY)
    uploads = study.drop(name, content)
    assert message in study.words("files")
    assert study.post("files", expect=400, uploads=uploads) == message
    assert (app.folder / f"{study.id}.sqlite").read_bytes() == before


def test_reviews_that_are_left_out_can_still_be_searched(app):
    long = "The handle came off in my hand on the second day, and nobody answers the phone."
    study = app.study(reviews=f'review\n"{long}"\n"{long}"\nL’écran est très joli.\n')
    assert "Left out: copy of another review" in study.words("reviews", words='"CAME  off" phone')
    assert "1 review" in study.words("reviews", words="l'ECRAN TRÈS")
    assert "No review matches" in study.words("reviews", words='"off came"')


def test_a_file_can_be_removed_and_a_study_renamed_and_deleted(app):
    study = app.study("Old name", january=JANUARY, february=JANUARY + FEBRUARY)
    study.post("check/1", opinions=[])
    study.post("files/1/remove")
    assert "3 reviews, 0 corrections" in study.words("settings")
    assert "late" not in study.words("reviews")
    study.post("rename", name="New name", was="Old name")
    study.post("rename", expect=409, name="From a stale tab", was="Old name")
    assert "New name" in app.client.get(f"{app.root}/").text
    study.post("delete")
    study.get("points", expect=404)
    assert not list(app.folder.glob(f"{study.id}*"))
