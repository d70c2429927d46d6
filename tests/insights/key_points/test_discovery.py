"""Key points from the bundled model, through the public function."""

import json
from dataclasses import replace
from random import Random

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import aspectlens
from aspectlens import AspectlensError, Opinion, Review, Span

key_points = aspectlens.report.key_points

SAID = {
    ("problem", "login"): [
        "I can't log in.", "Unable to log in.", "It won't let me sign in.", "Login keeps failing.",
        "Cannot log in to Zumo.",
    ],
    ("problem", "ads"): [
        "Too many ads.", "There are far too many adverts.", "Full of ads.", "Ads everywhere.",
    ],
    ("request", "dark"): [
        "Please add a dark mode.", "I wish it had a dark theme.", "A dark mode would be nice.",
    ],
    ("praise", "easy"): ["Very easy to use.", "So simple to use.", "It is easy to use."],
    ("none", "none"): [
        "Great app.", "Love it.", "Terrible app.", "Awful.", "I love Zumo.", "We all love Zumo.",
        "I would never recommend Zumo.", "The calendar prints upside down.",
    ],
}  # fmt: skip
IDS = {key: [f"{key[1]}{n}" for n in range(len(texts))] for key, texts in SAID.items()}
WANTED = {(kind, frozenset(ids)) for (kind, _), ids in IDS.items() if kind != "none"}


def groups(points):
    return {(point["kind"], frozenset(point["review_ids"])) for point in points}


@pytest.fixture(scope="module")
def reviews(analyzer):
    return [
        replace(review, id=name)
        for key, texts in SAID.items()
        for name, review in zip(IDS[key], analyzer.pipe(texts), strict=True)
    ]


@pytest.fixture(scope="module")
def found(reviews):
    return key_points(reviews)


def test_quotes_that_say_the_same_are_a_point_and_verdicts_and_names_are_none(found):
    assert groups(found) == WANTED
    assert [point["reviews"] for point in json.loads(json.dumps(found))] == [5, 4, 3, 3]


def test_a_title_is_one_of_the_points_own_quotes(found, reviews):
    for point in found:
        own = (review.text.lower() for review in reviews if review.id in point["review_ids"])
        assert any(point["title"].lower() in text for text in own)


@settings(max_examples=4)
@given(st.randoms())
def test_the_order_of_the_reviews_changes_nothing(found, reviews, random):
    def facts(points):
        return [(p["title"], p["topic"], sorted(p["review_ids"])) for p in points]

    assert facts(key_points(random.sample(reviews, len(reviews)))) == facts(found)


def test_results_without_kinds_and_quotes_have_key_points(reviews):
    older = [
        replace(review, opinions=[replace(o, kind=None, quote=None) for o in review.opinions])
        for review in reviews
    ]
    assert groups(key_points(older)) == WANTED


@pytest.mark.parametrize(
    "few", [[], [Review("")], [Review("?!", [Opinion(polarity="negative")])] * 2]
)
def test_no_quotes_make_no_points(few):
    assert key_points(few) == []


def test_praise_of_a_person_by_name_makes_no_point_of_the_name(analyzer):
    texts = [
        "Thanks to Maria.", "Our host Maria was very helpful.", "I thought Maria was wonderful.",
        "We found Daniel very helpful.", "At the desk Daniel was helpful.",
        "The staff were very helpful.", "The bed was comfortable.", "Very comfortable beds.",
    ]  # fmt: skip
    titles = [point["title"] for point in key_points(analyzer.pipe(texts))]
    assert titles and not any(name in title for title in titles for name in ("Maria", "Daniel"))


def complaint(quote, rest=""):
    text = f"{quote}. {rest}"
    span = Span.of(text, 0, len(quote))
    return Review(text, [Opinion(polarity="negative", kind="problem", quote=span)])


def test_remarks_that_go_with_any_problem_make_no_point():
    quotes = ["Since the latest update", "since last update", "I reinstalled it", "I tried it all"]
    quotes += ["I have tried everything", "The map is blank", "Maps are blank"]
    [point] = key_points(map(complaint, quotes))
    assert point["review_ids"] == ["6", "7"]


def test_a_sites_label_at_the_head_of_long_reviews_makes_no_point():
    story = "We flew to Rome on the morning of day {}, and came back by way of Milan. " * 2
    labelled = [complaint("Not verified", story.format(n, n)) for n in range(20)]
    short = [complaint("Too many ads", f"Day {n}.") for n in range(20)]
    assert [point["title"] for point in key_points([*labelled, *short])] == ["Too many ads"]


def test_a_points_file_renames_merges_and_drops_and_the_rest_is_new(reviews, analyzer, fixtures):
    more = analyzer.pipe(["It keeps logging me out.", "It drains my battery.", "Battery drain."])
    more = [replace(review, id=f"more{n}") for n, review in enumerate(more)]
    points = key_points([*reviews, *more], fixtures / "format-1" / "points.yaml")
    assert [(p["title"], p["topic"]) for p in points[:2]] == [
        ("Login trouble", "account"),
        ("Dark mode", "looks"),
    ]
    assert [(p["review_ids"], p["unlisted"]) for p in points] == [
        ([*IDS["problem", "login"], "more0"], False),
        (IDS["request", "dark"], False),
        (IDS["praise", "easy"], False),
        (["more1", "more2"], True),
    ]


def test_points_must_be_a_path(reviews):
    with pytest.raises(AspectlensError, match="a file's path, not list"):
        key_points(reviews, [{"title": "Slow"}])


def test_from_the_terminal_to_next_months_report(cli, example, tmp_path):
    said = cli("analyze", example, "-o", "all.jsonl").stderr
    found = key_points(tmp_path / "all.jsonl")
    for heading, kind in (("What to fix", "problem"), ("ask for", "request"), ("like", "praise")):
        largest = next(point for point in found if point["kind"] == kind)
        assert said.index(heading) < said.index(largest["title"])

    cli("points", "suggest", "all.jsonl", "-o", "points.yaml")
    assert key_points(tmp_path / "all.jsonl", tmp_path / "points.yaml") == found

    document = yaml.safe_load((tmp_path / "points.yaml").read_text("utf-8"))
    document["points"][0]["title"] = "My <own> title"
    deleted = document["points"].pop(1)["title"]
    (tmp_path / "points.yaml").write_text(yaml.safe_dump(document))
    said = cli("report", "all.jsonl", "-o", "page.html", "--points", "points.yaml").stderr
    assert "My &lt;own&gt; title" in (tmp_path / "page.html").read_text("utf-8")
    assert deleted in said.partition("Not in points.yaml")[2]

    cli("points", "suggest", "all.jsonl", "-o", "points.yaml", "--points", "points.yaml")
    titles = [p["title"] for p in yaml.safe_load((tmp_path / "points.yaml").read_bytes())["points"]]
    assert titles[0] == "My <own> title" and deleted in titles


PLANTED = [
    "The cheque scanner takes blurry photos.", "Photos of cheques come out blurry.",
    "Can't scan a cheque, the camera won't focus.", "The cheque camera does not focus.",
    "Cheque photos are always blurred.", "The camera won't focus on my cheque.",
    "My cheque scan is blurry every time.", "Scanning cheques fails because the image is blurry.",
]  # fmt: skip


@pytest.fixture(scope="module")
def with_a_planted_problem(analyzer, read, data):
    real = read(data / "exports" / "bank-app.csv")
    newest = max(review.meta["at"] for review in real)
    inputs = [*real, *(Review(t, id="planted", meta={"at": newest}) for t in PLANTED)]
    found = analyzer.pipe(review.text for review in inputs)
    return [
        replace(r, id=i.id, meta={"at": i.meta["at"]}) for r, i in zip(found, inputs, strict=True)
    ]


def test_a_problem_planted_in_one_month_of_real_reviews_is_flagged(with_a_planted_problem):
    points = key_points(with_a_planted_problem)
    point = max(points, key=lambda point: point["review_ids"].count("planted"))
    assert point["review_ids"].count("planted") >= 6
    month = with_a_planted_problem[-1].meta["at"][:7]
    assert (point["trend"], point["trend_months"]) == ("new", [month])


def test_with_the_dates_shuffled_nothing_is_flagged(with_a_planted_problem):
    reviews = with_a_planted_problem
    metas = Random(0).sample([review.meta for review in reviews], len(reviews))
    points = key_points(replace(r, meta=meta) for r, meta in zip(reviews, metas, strict=True))
    assert points and not any(point["trend"] for point in points)
