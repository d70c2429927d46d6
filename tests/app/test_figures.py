"""The app's figures against the command line's, and under filters, edits and corrections."""

import csv
import html
import re
from io import BytesIO
from urllib.parse import unquote_plus

import openpyxl
import pytest

from aspectlens.report import key_points
from tests.app.running import words_of


def sheets(content):
    book = openpyxl.load_workbook(BytesIO(content), read_only=True)
    return {sheet.title: list(sheet.values) for sheet in book if sheet.title != "Notes"}


def points_of(study, **filters):
    """Each key point's number of reviews, by its kind and title, as the page has them."""
    links = re.findall(
        r'class="count" href="[^"]*point=([^&]*)&amp;kind=(\w+)" data-reviews="(\d+)"',
        study.get("points", **filters).text,
    )
    return {f"{kind}:{unquote_plus(title)}": int(count) for title, kind, count in links}


def listed(study, address):
    return int(re.search(r"<b>([\d,]+) reviews?</b>", study.get(html.unescape(address)).text)[1])


def by_the_command_line(study, folder):
    for name in ("opinions.csv", "points.yaml"):
        (folder / name).write_bytes(study.get(f"export/{name}").content)
    found = key_points(folder / "opinions.csv", folder / "points.yaml")
    return {f"{point['kind']}:{point['title']}": point["reviews"] for point in found}


def test_the_workbook_is_the_command_lines(example_study, example, cli, tmp_path):
    (tmp_path / "topics.yaml").write_bytes(example_study.get("export/topics.yaml").content)
    cli("analyze", example, "--topics", "topics.yaml", "--by", "product", "--report", "report.xlsx")
    theirs = sheets((tmp_path / "report.xlsx").read_bytes())
    assert len(theirs["Key points"]) > 10
    assert sheets(example_study.get("export/report.xlsx", by="product").content) == theirs


@pytest.mark.parametrize(
    ("filters", "passes"),
    [
        ({"from": "2026-03", "to": "2026-06"}, lambda row: "2026-03" <= row["date"] < "2026-07"),
        ({"rating": "..2"}, lambda row: row["rating"] in ("1", "2")),
        (
            {"is.product": ["kettle", "Backpack"]},
            lambda row: row["product"] in ("Kettle", "Backpack"),
        ),
        (
            {"words": "LATE", "rating": "2.."},
            lambda row: "late" in row["review"].lower() and row["rating"] > "1",
        ),
    ],
    ids=["period", "rating", "column", "search"],
)
def test_a_filter_counts_just_its_reviews(example_study, example, filters, passes):
    with example.open(encoding="utf-8") as file:
        wanted = {str(number) for number, row in enumerate(csv.DictReader(file), 1) if passes(row)}
    whole, part = (
        sheets(example_study.get("export/report.xlsx", **f).content) for f in ({}, filters)
    )
    assert len(part["Opinions"]) > 3
    point, counts = map(whole["Opinions"][0].index, ("key_point", "counts_for_point"))
    left_out = whole["Reviews"][0].index("left_out")
    made = {}
    for row in whole["Opinions"][1:]:
        if row[0] in wanted and row[counts]:
            made[row[point]] = made.get(row[point], 0) + 1
    shown = points_of(example_study, **filters)
    assert {name.partition(":")[2]: n for name, n in shown.items()} == {
        t: n for t, n in made.items() if n > 1
    }
    counted = [row[0] for row in whole["Reviews"][1:] if row[0] in wanted and not row[left_out]]
    assert [row[0] for row in part["Reviews"][1:] if not row[left_out]] == counted


@pytest.mark.parametrize("view", ["points", "topics", "trends", "groups", "ratings"])
def test_a_number_leads_to_as_many_reviews(example_study, view):
    page = example_study.get(view, **{"from": "2026-02", "by": "product"}).text
    links = sorted(set(re.findall(r'href="([^"]*)" data-reviews="([1-9]\d*)"', page)))
    assert links
    for address, count in links[:: len(links) // 12 + 1]:
        assert listed(example_study, address) == int(count), address


def test_edits_of_key_points_show_at_once_hold_on_the_command_line_and_are_undone(shop, tmp_path):
    before = points_of(shop)
    first, second, third, fourth = [name for name in before if name.startswith("problem")][:4]
    shop.post("points/rename", point=first, title="Mine: <b>")
    shop.post("points/merge", points=["problem:Mine: <b>", second])
    shop.post("points/hide", points=[third])
    page = shop.get("reviews", point=fourth.partition(":")[2], kind="problem").text
    shop.post(
        "points/move", quote=html.unescape(re.findall('data-quote="([^"]*)"', page)[-1]), to=""
    )

    after = points_of(shop)
    assert before[first] < after["problem:Mine: <b>"] <= before[first] + before[second]
    assert not {first, second, third} & after.keys()
    assert after.get(fourth, 0) < before[fourth]
    shop.settle()
    shown = {name: count for name, count in points_of(shop).items() if count > 1}
    assert shown == by_the_command_line(shop, tmp_path)

    assert [shop.undo().split()[1] for _ in range(4)] == ["Moved", "Hid", "Merged", "Renamed"]
    shop.settle()
    assert points_of(shop) == before


def test_a_points_file_is_loaded_and_the_points_found_afresh(shop):
    before = points_of(shop)
    assert shop.put("points/file", "mine.yaml", "points:\n- kind: problem", 400).text.startswith(
        "mine.yaml, line 2"
    )
    shop.put(
        "points/file",
        "mine.yaml",
        "points:\n- {title: Slow post, kind: problem, quotes: [arrived late]}",
    )
    shop.settle()
    assert points_of(shop)["problem:Slow post"] > 2
    shop.post("points/afresh")
    shop.settle()
    assert points_of(shop) == before


def test_a_correction_changes_the_figures_and_outlives_new_topics(app):
    study = app.study(reviews="review\nThe delivery was fast.\nThe delivery was slow.\n")
    study.post("edit-topics", topics=[{"name": "delivery"}])
    study.settle()
    complaints = "reviews?topic=delivery&opinion=negative"
    assert listed(study, complaints) == 1
    opinion = {"polarity": "negative", "kind": "problem", "topic": "delivery", "quote": [0, 21]}
    study.post("check/1", opinions=[opinion])
    assert listed(study, complaints) == 2

    study.post("edit-topics", topics=[{"name": "delivery speed"}, {"name": "price"}])
    study.settle()
    assert listed(study, "reviews?topic=delivery+speed&opinion=negative") == 2
    copy = app.study(results=study.get("export/opinions.xlsx").content)
    assert "2 reviews, 1 correction" in copy.words("settings")
    assert listed(copy, "reviews?topic=delivery+speed&opinion=negative") == 2

    study.undo(), study.undo(), study.settle()
    assert listed(study, complaints) == 1


def test_two_tabs_do_not_overwrite_each_other(shop):
    seen, point = shop.seen(), next(iter(points_of(shop)))
    shop.post("check/1", seen=seen, opinions=[])
    shop.post("check/2", seen=seen, opinions=[])
    assert "another tab" in shop.post("check/1", 409, seen, opinions=[{"polarity": "neutral"}])
    shop.post("points/rename", seen=seen, point=point, title="From one tab")
    shop.post("points/rename", 409, seen, point=point, title="From the other")
    shop.post("undo", 409, step=1)
    shop.post("edit-topics", seen=seen, topics=[{"name": "price"}])
    shop.post("edit-topics", 409, seen, topics=[{"name": "size"}])
    shop.post("pause")


def test_a_topic_is_tried_without_changing_the_study(example_study):
    topics = [{"name": "delivery", "description": "parcels, couriers"}, {"name": "price"}]
    answer = example_study.app.client.post(
        example_study.url("try-topic"), json={"topics": topics, "name": "delivery"}
    )
    caught = words_of(answer.text)
    assert int(re.match(r"In (\d+) of", caught)[1]) > 10 and re.search(
        "deliver|arrived", caught, re.I
    )
    assert "Undo" not in example_study.words("settings")


@pytest.mark.parametrize(
    "opinion",
    [
        {"quote": [0, 9999]},
        {"target": [5, 2]},
        {"kind": "praise", "polarity": "negative"},
        {"topic": "none such"},
    ],
    ids=str,
)
def test_an_impossible_correction_is_refused(example_study, opinion):
    example_study.post("check/1", expect=400, opinions=[opinion])
    assert "0 corrections" in example_study.words("settings")
