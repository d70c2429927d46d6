import csv
import json

import openpyxl
import pytest

import aspectlens
from aspectlens.inference.topics.definitions import as_topics

REVIEWS = [
    "The waiter was rude.", "Our waitress was lovely.", "Friendly staff.", "The staff were slow.",
    "The servers were attentive.", "The music was too loud.", "Great music.", "Love this place!",
    "It was great.", "Great restaurant.", "Terrible restaurant.", "The parking was awful.",
    "Easy parking.",
]  # fmt: skip


def test_a_report_is_the_same_from_analyze_and_from_every_kind_of_results(cli, example, tmp_path):
    options = ("--topics", "retail", "--topic", "=noise", "--by", "product")
    said = cli("analyze", example, "-o", "out.csv", "--report", "first.xlsx", *options).stderr
    assert "Date column: 'date'" in said and "Rating column: 'rating'" in said
    cli("analyze", example, "-o", "out.jsonl", *options[:4])
    rows = aspectlens.report.summarize(tmp_path / "out.jsonl", by="product")
    assert rows == aspectlens.report.summarize(tmp_path / "out.csv", by="product")
    cli("report", "out.jsonl", "-o", "second.xlsx", "--by", "product")
    for name in ("first.xlsx", "second.xlsx"):
        workbook = openpyxl.load_workbook(tmp_path / name)
        assert all(cell.data_type != "f" for sheet in workbook for cell in sheet["A"])
        found = {}
        for title in ("Topics", "Months", "Groups"):
            header, *lines = workbook[title].values
            for line in (dict(zip(header, line, strict=True)) for line in lines):
                found[line["topic"], line.get("month"), line.get("group")] = line
        for row in rows:
            line = found[row["topic"], row["month"], row["group"]]
            assert line == pytest.approx({column: row[column] for column in line})


@pytest.fixture
def suggested(cli, tmp_path):
    (tmp_path / "reviews.txt").write_text("\n".join(REVIEWS * 3))
    cli("topics", "suggest", "reviews.txt", "-o", "topics.yaml")
    return as_topics(tmp_path / "topics.yaml")


def test_suggested_topics_merge_synonyms_and_can_be_used(cli, suggested):
    [staff] = [topic for topic in suggested if "waiter" in topic.name + topic.description]
    assert "servers" in staff.name + staff.description and staff.examples
    assert all(example.lower() in " ".join(REVIEWS).lower() for example in staff.examples)
    out = cli("analyze", "--text", "Rude bartender", "--topics", "topics.yaml", "-o", "-").stdout
    assert staff.name in [opinion["topic"] for opinion in json.loads(out)["opinions"]]


@pytest.mark.xfail(strict=True, reason="the bundled model parts staff from service")
def test_all_who_serve_are_one_suggested_topic(cli, suggested):
    [staff] = [topic for topic in suggested if "waiter" in topic.name + topic.description]
    assert all(word in staff.name + staff.description for word in ("staff", "waitress"))
    assert len(suggested) == 3
    out = cli("analyze", "--text", "Rude bartender", "--topics", "topics.yaml", "-o", "-").stdout
    assert [opinion["topic"] for opinion in json.loads(out)["opinions"]] == [staff.name]


def test_discovered_themes_stay_in_the_report(cli, tmp_path):
    (tmp_path / "reviews.txt").write_text("\n".join(REVIEWS))
    cli("analyze", "reviews.txt", "--report", "report.html")
    assert '"topic">parking<' in (tmp_path / "report.html").read_text("utf-8")
    with (tmp_path / "reviews.opinions.csv").open(encoding="utf-8-sig") as file:
        assert {row["topic"] for row in csv.DictReader(file)} == {""}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--topics", "bad.yaml"], "bad.yaml, line 3"),
        (["--topic", "a", "--topic", "A"], "a topic already"),
        (["--report", "r.html", "--by", "shop"], "no column 'shop'"),
        (["--report", "r.pdf"], ".html"),
        (["--report", "missing/r.html"], "does not exist"),
        (["--report", "out.xlsx"], "both"),
        (["--by", "product"], "Add --report"),
    ],
)
def test_bad_options_are_refused_before_any_work(cli, example, tmp_path, options, message):
    (tmp_path / "bad.yaml").write_text("topics:\n  - a\n  - a\n")
    assert message in cli("analyze", example, "-o", "out.xlsx", *options, expect=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bad.yaml"]


def test_a_report_does_not_replace_its_results(cli, tmp_path):
    cli("analyze", "--text", "Great screen", "-o", "out.xlsx")
    assert "is the input" in cli("report", "out.xlsx", "-o", "out.xlsx", expect=2).stderr


def test_evaluate_scores_topics_by_the_gold_names_or_by_a_file(cli, tmp_path):
    gold = {"text": "Delivery took weeks.", "opinions": [{"topic": "Q7", "polarity": "negative"}]}
    (tmp_path / "gold.jsonl").write_text(json.dumps(gold))
    (tmp_path / "topics.yaml").write_text("- name: Q7\n  description: How fast the parcel arrived")
    by_name, described = (
        json.loads(cli("evaluate", "gold.jsonl", "--json", *options).stdout)["topic_f1"]
        for options in ([], ["--topics", "topics.yaml"])
    )
    assert (by_name["value"], described["value"]) == (0, 100)
    assert by_name["signature"] != described["signature"]
