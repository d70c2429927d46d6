"""The app as a person uses it, in Chromium and in Firefox."""

import html
import json
import re
from contextlib import suppress
from urllib.parse import urlencode

import playwright.sync_api
import pytest

from tests.app.running import until

ATTACK = "<img src=x onerror=alert(1)>\"'{{7*7}}</script>"
VIEWS = """points topics trends groups ratings news reviews edit-points edit-topics check model
    files files/1 export settings"""
REVIEWS = """when,stars,shop,comment
2026-01-13,1,North,😀 The parcel arrived two weeks late. Nice mug.
2026-02-14,2,South,My parcel arrived very late.
2026-03-15,5,North,The kettle boils quickly.
"""
RIGHT, SHIFT = "ArrowRight", "Shift"
DROP = """(() => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([%s], %s));
  document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
})()"""


@pytest.fixture
def page(tab, app):
    """A tab that has the app's secret. It must raise no error, and no dialog."""
    tab.resize(1280, 800)
    tab.open(app.address)
    tab.faults.clear()
    yield tab
    tab.open("about:blank")
    assert not tab.faults


def sees(page, selector, words=""):
    """Waits until a loaded page has the words in such an element."""
    script = f"""document.readyState === "complete" && !document.body.matches(".leaving") &&
        [...document.querySelectorAll({json.dumps(selector)})]
            .some(e => e.textContent.includes({json.dumps(words)}))"""

    def is_there():
        with suppress(AssertionError, playwright.sync_api.Error):  # it may be between two pages
            return page.run(script)

    until(is_there)


def test_from_a_dropped_file_to_a_filtered_view(page):
    page.run(DROP % (json.dumps(REVIEWS), '"our_shop.csv"'))
    sees(page, ".rows", "13 Jan 2026")
    assert page.text(".study") == "our shop"
    assert page.each(".upload :checked", "e.value")[:3] == ["comment", "when", "stars"]
    page.click("#add")
    sees(page, "#problem .ranked", "late")

    page.click("#problem .count")
    sees(page, "#total", "2 reviews")
    assert all("late" in quote for quote in page.texts("#quote-list li:has(mark) blockquote"))
    assert "In 67%" in page.text("#point")
    page.click("#words")
    page.type("weeks\n")
    sees(page, "#total", "1 review")
    assert page.texts("mark.match") == ["weeks"]
    assert "words=weeks" in page.run("location.search")


def test_a_review_is_corrected_by_keyboard_alone(page, app):
    study = app.study(reviews=REVIEWS)
    page.open(study.url("check/1"))
    page.type("x" * len(page.texts("#opinions li")))
    page.press(RIGHT, RIGHT, RIGHT)
    page.press(RIGHT, RIGHT, holding=SHIFT)
    page.type("2")
    page.press(RIGHT)
    page.type("t")
    assert page.texts("#opinions label") == ["Request parcel arrived two about “parcel”"]
    page.type("\n")
    sees(page, "#undo", "Checked review 1")
    assert page.run("document.activeElement.id") == "text" and "/check/1" not in page.run(
        "location.href"
    )
    [row] = [
        line for line in study.get("export/opinions.csv").text.splitlines() if line.startswith("1,")
    ]
    assert ",parcel,,,negative,,,request,parcel arrived two,,6,12," in row

    page.press("z", holding="Control")
    sees(page, "#toast", "Undone")
    assert "0 corrections" in study.words("settings")


def test_a_topic_is_tried_and_applied_and_a_key_point_renamed(page, app):
    study = app.study(reviews=REVIEWS)
    page.open(study.url("edit-topics"))
    page.click("#no-topics")
    page.click("#add-topic")
    page.type("delivery\n")
    sees(page, ".trial", "In 2 of 3 reviews")
    page.click("#apply")
    sees(page, "#topics", "delivery")

    page.open(study.url("edit-points"))
    page.click("#title-1")
    page.press("a", holding="Control")
    page.type("Slow post\n")
    sees(page, "#undo", "Renamed")
    assert "Slow post" in study.words("points")


def test_every_view_fits_a_phone_and_keeps_names_as_text(page, app):
    study = app.study(ATTACK)
    cell = '"' + ATTACK.replace('"', '""') + '"'
    rows = "".join(
        f'2026-0{n}-13,{n},{cell},{cell[:-1]} The lid leaks {n} times."\n' for n in (1, 2, 3)
    )
    study.add(f"{ATTACK[:-9]}.csv", f"date,stars,{cell},review\n{rows}")
    study.post("edit-topics", topics=[{"name": ATTACK, "description": "the lid"}])
    study.settle()
    point = re.search(r'name="point" value="([^"]*)"', study.get("edit-points").text)[1]
    study.post("points/rename", point=html.unescape(point), title=ATTACK)
    study.drop(f"{ATTACK[:-9]}.csv", f"review,{cell}\n{cell},{cell}\n")
    study.settle()
    page.resize(360, 700)
    filters = urlencode({"by": ATTACK, f"is.{ATTACK}": ATTACK, "words": ATTACK[:9]})
    for view in VIEWS.split():
        page.open(study.url(f"{view}?{filters}"))
        assert page.text(".study") == ATTACK
        assert not page.each("main img", "e.outerHTML"), view
        assert page.run("document.documentElement.scrollWidth") <= 360, view
        boxes = "input:not([type=hidden]), select, textarea"
        assert all(page.each(boxes, "Boolean(e.labels.length || e.ariaLabel)")), view


def test_the_first_page_starts_a_named_study_and_none_for_a_refused_file(page, app):
    assert "key=" not in page.run("location.href")
    before = set(app.folder.glob("*.sqlite"))
    page.run(DROP % ('""', '"empty.csv"'))
    sees(page, "#upload-faults", "empty.csv: it is empty")
    assert set(app.folder.glob("*.sqlite")) == before
    page.faults.clear()  # Chromium logs the refusal
    page.click("[name=name]")
    page.type("Mine\n")
    sees(page, ".study", "Mine")
