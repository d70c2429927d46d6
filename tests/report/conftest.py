import os
import shutil
from random import Random

import numpy as np
import pytest

from aspectlens import Opinion, Review, Span
from aspectlens.insights.columns import Columns
from aspectlens.insights.corpus import gather
from aspectlens.insights.figures import figures_of
from aspectlens.insights.key_points.assignment import GENERAL, OTHER, Assignment, Point
from aspectlens.report.page import to_page
from tests.report.browsers import ChromiumTab, firefox_tab

# Each key point, with its share of the reviews.
POINTS = {
    Point("The parcel came late", "problem", topic="delivery"): 0.2,
    Point("I can't log in", "problem", topic="account"): 0.0,
    Point("It crashes", "problem", topic="reliability"): 0.05,
    Point("Nobody answers", "problem", topic="support"): 0.03,
    Point("Please add a dark mode", "request", topic="looks"): 0.1,
    Point("So easy to use", "praise", topic="ease of use"): 0.25,
    **{Point(f"Part {n} is loose", "problem", topic=f"part {n}"): 0.012 for n in range(1, 10)},
}
VERSIONS = ["4.9", "4.10", "4.2", "5.0"]


@pytest.fixture(scope="session")
def story():
    """Reviews of 2025. Logging in fails from November, and version 4.10 crashes."""
    random, reviews = Random(0), []
    for number in range(900):
        month, version = random.randint(1, 12), random.choice(VERSIONS)
        raised = {"I can't log in": month >= 11, "It crashes": version == "4.10"}
        made = [
            p
            for p, share in POINTS.items()
            if random.random() < share + 0.3 * raised.get(p.title, 0)
        ]
        made += [Point(f"Oddity {number}", "problem")] * (number % 30 == 0)
        text, opinions = f"Order {number}.", []
        for point in made:
            text += f" {point.title}."
            quote = Span.of(text, len(text) - len(point.title) - 1, len(text) - 1)
            polarity = "positive" if point.kind == "praise" else "negative"
            opinions.append(
                Opinion(None, None, point.topic or None, polarity, kind=point.kind, quote=quote)
            )
        # The rarer complaint has the wider gap, and the commoner costs more.
        stars = 1 if "Nobody" in text else random.randint(4, 5) - 2 * ("late" in text)
        meta = {"posted": f"2025-{month:02}-15", "stars": stars, "version": version}
        reviews.append(Review(text, opinions, str(number), meta=meta, model="made-up"))
    return reviews


@pytest.fixture(scope="session")
def figures_for():
    """The figures of reviews whose quotes are in a key point just if they are its title."""

    def figures(reviews, by=None, points=POINTS, points_file=None):
        corpus = gather(reviews, Columns(group=by))
        numbers = {point.title: number for number, point in enumerate(points)}
        quotes = corpus.words("quote")
        point_of = np.array([numbers.get(q, OTHER) if q else GENERAL for q in quotes], np.int64)
        typicality, nearest = np.ones(len(quotes), np.float32), np.full(len(quotes), -1)
        assignment = Assignment(list(points), point_of, typicality, nearest, (), points_file)
        return figures_of(corpus, assignment)

    return figures


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    if request.param == "chromium":
        yield ChromiumTab(request.getfixturevalue("browser"))
        return
    found = map(shutil.which, ("firefox-esr", "firefox"))
    if not (program := os.environ.get("ASPECTLENS_FIREFOX") or next(filter(None, found), None)):
        assert not os.environ.get("ASPECTLENS_REQUIRE_BROWSER"), "Firefox is not installed"
        pytest.skip("needs firefox on the PATH, or its path in ASPECTLENS_FIREFOX")
    with firefox_tab(program, tmp_path_factory.mktemp("firefox")) as opened:
        yield opened


@pytest.fixture
def show(tab, figures_for, tmp_path):
    """Opens a report, which must raise no error or dialog and ask for nothing but itself."""

    def open_report(reviews, source="reviews.csv", **options):
        path = tmp_path / "report.html"
        path.write_bytes(to_page(figures_for(reviews, **options), source))
        tab.resize(1280, 720)
        tab.open(path.as_uri())
        return tab

    tab.faults.clear()
    yield open_report
    assert not tab.faults
