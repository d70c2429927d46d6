"""Studies outlast a stop, a kill and a new release."""

import re
import shutil
import sqlite3
from contextlib import closing

from aspectlens.app.store.database import Database
from aspectlens.app.store.study import Study as StoredStudy
from tests.app.running import Study, words_of


def test_it_stops_and_goes_on_and_after_a_kill_has_every_correction(own_app):
    study = own_app.study(first="review\nThe lid leaks.\n")
    study.post("check/1", opinions=[{"polarity": "positive", "kind": "praise", "quote": [0, 13]}])
    rows = "".join(
        f"Order {n} came {n % 97} days late and box {n} was torn.\n" for n in range(2_500)
    )
    stored = StoredStudy(Database(own_app.folder / f"{study.id}.sqlite"))

    study.add("many.csv", "review\n" + rows, settle=False)
    study.post("pause")
    done = int(re.search(r"stopped. ([\d,]+) of 2,501", study.words("files"))[1].replace(",", ""))
    assert f"{done:,} review" in study.words("points")

    study.post("go-on")
    own_app.stop(kill=True)
    assert stored.analysed() < 2_501
    own_app.start()
    assert "2,501 reviews" in study.words("points")
    assert "The lid leaks. praise Checked" in study.words("reviews", words="lid")


def test_a_study_of_format_1_opens_and_needs_no_new_analysis(app, fixtures):
    shutil.copy(fixtures / "format-1" / "study.sqlite", app.folder / "from format 1.sqlite")
    study = Study(app, "from%20format%201")
    assert "6 reviews, 1 correction" in study.words("settings")
    assert "Late parcels" in study.words("points")
    assert "Mean rating: 2.50" in study.words("ratings")
    assert "Checked" in study.words("reviews", topic="price", opinion="negative")
    assert study.get("export/opinions.csv").text.count("a-model-of-format-1") >= 6
    assert study.undo() == "Undone: Moved a quote to “Late parcels”"


def test_old_results_are_analysed_again_and_the_correction_stays(app, fixtures):
    shutil.copy(fixtures / "format-1" / "study.sqlite", app.folder / "renewed.sqlite")
    study = Study(app, "renewed")
    study.settle()
    study.post("analyse-again")
    assert "Checked" in study.words("reviews", topic="price", opinion="negative")
    assert "Model: default-" in study.words("points")
    assert "a-model-of-format-1" not in study.get("export/opinions.csv").text


def test_a_damaged_or_newer_study_is_named_and_the_others_open(app, fixtures, example_study):
    (app.folder / "damaged.sqlite").write_text("no database " * 100)
    with closing(
        sqlite3.connect(
            shutil.copy(fixtures / "format-1" / "study.sqlite", app.folder / "newer.sqlite")
        )
    ) as newer:
        newer.execute("PRAGMA user_version = 2")
    home = words_of(app.client.get(f"{app.root}/").text)
    assert "damaged.sqlite cannot be used" in home and "newer.sqlite has format 2" in home
    assert "Example: a made-up shop" in home
