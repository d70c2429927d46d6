"""Stored folders of the papers' models, which run without PyTorch. Both know a toy language."""

import json
import shutil
from xml.etree import ElementTree

import pytest

import aspectlens
from aspectlens import AspectlensError, Opinion, Span
from aspectlens.papers.runtime.queries import Passages

FILLER = "Today we went home. " * 40


@pytest.fixture(scope="module")
def memnet(fixtures):
    return fixtures / "format-1" / "memnet"


@pytest.fixture(scope="module")
def aarcnn(fixtures):
    return fixtures / "format-1" / "aarcnn"


def found(review):
    return [(opinion.topic, opinion.polarity) for opinion in review.opinions]


def test_each_target_is_judged_in_its_own_passage(memnet):
    text = f"The pasta was great. {FILLER}{'well ' * 96}\nThe waiter was awful."
    review = aspectlens.load(memnet).classify(text, targets=["waiter", "pasta", "waiter"])
    assert [opinion.target.text for opinion in review.opinions] == ["waiter", "pasta", "waiter"]
    alone = aspectlens.load(memnet).classify("The waiter was awful.", targets=["waiter"])
    assert alone.opinions[0].polarity == "negative"
    assert review.opinions[0].polarity_confidence == alone.opinions[0].polarity_confidence


def test_a_model_of_topics_is_not_shown_where_the_evidence_is():
    text = "Far too dear"
    opinion = Opinion(evidence=Span.of(text, 8, 12), topic="price")
    assert [q.target for q in Passages(text).queries(opinion, "topic", "en")] == [range(0)]


def test_a_model_says_what_it_cannot_do(memnet, aarcnn):
    with pytest.raises(AspectlensError, match="only gives the polarity of a target"):
        aspectlens.load(memnet).pipe(["Good food"])
    with pytest.raises(AspectlensError, match="finds topics only"):
        aspectlens.load(aarcnn).analyze("Good food", mentions=True)


def test_aarcnn_detects_and_classifies_topics(aarcnn):
    analyzer = aspectlens.load(aarcnn)
    texts = ["The waiter was awful.", "The zebra went home.", None, "La comida estaba muy buena"]
    reviews = list(analyzer.pipe(texts))
    assert [found(review) for review in reviews] == [[("SERVICE#GENERAL", "negative")], [], [], []]
    assert [review.status for review in reviews] == ["ok", "ok", "empty", "other_language"]
    text = f"The pasta was great.\n{'well ' * 99}\nThe waiter was awful."
    asked = analyzer.classify(text, topics=["SERVICE#GENERAL", "FOOD#QUALITY", "a new, odd one"])
    assert found(asked)[:2] == [("SERVICE#GENERAL", "negative"), ("FOOD#QUALITY", "positive")]
    assert asked.opinions[2].topic == "a new, odd one" and asked.opinions[2].polarity


@pytest.mark.parametrize("text", ["", " <br> ", "x" * 100_001])
def test_an_unreadable_review_keeps_its_opinions_without_a_polarity(aarcnn, text):
    assert found(aspectlens.load(aarcnn).classify(text, topics=["food"])) == [("food", None)]


def test_the_commands_show_and_score_topics(cli, aarcnn, tmp_path):
    shown = cli("analyze", "--text", "The waiter was awful.", "--model", aarcnn).stdout
    assert "SERVICE#GENERAL  negative" in shown
    rows = ["The waiter was awful.,SERVICE#GENERAL,negative", "The pasta was great.,DRINKS,neutral"]
    (tmp_path / "gold.csv").write_text("\n".join(["text,topic,polarity", *rows]))
    assert "SERVICE#GENERAL" in cli("analyze", "gold.csv", "--model", aarcnn).stderr
    run = cli("evaluate", "gold.csv", "--model", aarcnn, "--json")
    assert json.loads(run.stdout)["topic_f1"]["value"] == 50
    assert "whole review" not in run.stderr


def test_attention_draws_a_row_for_each_topic(cli, aarcnn, memnet, tmp_path):
    options = ["--text", "The waiter was awful.", "-o", "a.svg"]
    cli("attention", "--model", aarcnn, *options)
    shown = {element.text for element in ElementTree.parse(tmp_path / "a.svg").iter()}
    assert {"CNN attention", "SERVICE#GENERAL: negative", "FOOD#QUALITY", "waiter"} <= shown
    assert "no maps" in cli("attention", "--model", memnet, *options, expect=2).stderr


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"runner": "other"}, "cannot run"),
        ({"labels": ["good"]}, "not a valid manifest"),
        ({"thresholds": {}}, "not a valid manifest"),
        ({"files": {"model.onnx": "0"}}, "model.onnx.*hash"),
    ],
)
def test_a_damaged_folder_is_refused(aarcnn, tmp_path, changes, message):
    manifest = shutil.copytree(aarcnn, tmp_path / "model") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))
    with pytest.raises(AspectlensError, match=message):
        aspectlens.load(manifest.parent)
