import json
import shutil

import pytest

from aspectlens.inference.loading import load_bundled
from aspectlens.inference.manifest import BUNDLED
from aspectlens.insights.columns import Columns
from aspectlens.insights.corpus import gather
from aspectlens.insights.figures import compute_figures


def themes_of(analyzer, texts):
    themes = compute_figures(gather(analyzer.pipe(texts), Columns()), load_bundled).themes
    return {theme.name: set(theme.phrases) for theme in themes}


def test_the_product_and_bare_verdicts_are_no_themes(analyzer):
    texts = [
        "Great app.", "Love it.", "Terrible app.", "The app is awful.", "Best banking app ever.",
        "I love my Zumo Mini.", "We really like the Zumo Mini.", "So happy with our Zumo Mini.",
        "The battery is poor.", "Great battery life.",
    ]  # fmt: skip
    assert set(themes_of(analyzer, texts * 2)) == {"battery"}


@pytest.fixture(scope="module")
def implied(analyzer):
    texts = ["It keeps crashing.", "The app freezes.", "App won't open.", "Very easy to use."]
    return themes_of(analyzer, texts * 2)  # a theme needs two opinions


def test_an_implied_theme_gets_a_plain_name(implied):
    assert set(implied) >= {"crashes and bugs", "ease of use"}


@pytest.mark.xfail(strict=True, reason="the model hardly takes not opening for a crash or a bug")
def test_an_implied_theme_has_every_wording_and_leaves_none_to_the_app(implied):
    assert len(implied["crashes and bugs"]) == 3 and "app" not in implied


def test_a_mere_negation_founds_no_theme(analyzer):
    texts = ["The jar won't open.", "Can't recommend it.", "Lovely scent.", "It smells awful."]
    assert "crashes and bugs" not in themes_of(analyzer, texts)


def test_themes_are_found_by_the_model_that_made_the_results(cli, tmp_path):
    manifest = shutil.copytree(BUNDLED, tmp_path / "mine") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"name": "mine"}))
    (tmp_path / "reviews.txt").write_text("The battery is poor.\nGreat battery life.\n")

    def found_by_another(*command):
        cli(*command, "page.html")
        page = (tmp_path / "page.html").read_text("utf-8")
        assert "themes were discovered" in page
        return "which did not make the results" in page

    assert not found_by_another("analyze", "reviews.txt", "--model", "mine", "--report")
    assert not found_by_another("report", "reviews.opinions.csv", "-o")
    shutil.rmtree(manifest.parent)
    assert found_by_another("report", "reviews.opinions.csv", "-o")


def test_suggest_says_when_its_model_cannot_find_themes(cli, example, fixtures):
    folder = fixtures / "format-1" / "aarcnn"
    run = cli("topics", "suggest", example, "--model", folder, "-o", "topics.yaml", expect=2)
    assert "aarcnn has no topic network" in run.stderr and "no themes" in run.stderr
