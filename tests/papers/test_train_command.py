import json
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import pytest

pytest.importorskip("torch", reason="needs the train extra")

import aspectlens
from aspectlens import AspectlensError, Opinion, Review
from aspectlens.labels.formats import read_labelled
from aspectlens.papers.training.corpus import LabelledSet, make_corpus
from aspectlens.papers.training.job import TrainingConfig, train_folder

SENTENCE = '<sentences><sentence id="a"><text>Good food</text>{}</sentence></sentences>'
TERM = '<aspectTerm term="food" polarity="{}" from="{}" to="9"/>'


@pytest.fixture
def config(toy_file, toy_vectors):
    return TrainingConfig(str(toy_file), None, "memnet", "tuned", toy_vectors, seed=1)


def train(config, output, resume=False, stop_at=None):
    notices = []

    def notify(notice):
        notices.append(notice)
        if stop_at and notice.startswith(stop_at):
            raise KeyboardInterrupt

    train_folder(config, output, resume, notify)
    return notices


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_an_lgajm_folder_serves_the_other_commands(cli, toy_file, toy_vectors, tmp_path):
    run = cli("train", toy_file, "--architecture", "LGAJM", "--vectors", toy_vectors, "-o", "m")
    assert "Learning from 64 opinions on targets, and choosing on 16 others." in run.stderr
    assert "Epoch 2: dev accuracy" in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["m"]
    assert "zebra" in json.loads((tmp_path / "m" / "words.json").read_text())

    scores = json.loads(cli("evaluate", toy_file, "--model", "m", "--json").stdout)
    assert scores["polarity_accuracy"]["value"] > 90
    assert "target_f1" not in scores
    assert "classify" in cli("analyze", "--text", "Good", "--model", "m", expect=2).stderr

    text = "The <script>&\x1b pasta was awful."
    cli("attention", "--model", "m", "--text", text, "--target", "pasta", "-o", "a.svg")
    shown = [element.text for element in ElementTree.parse(tmp_path / "a.svg").iter()]
    assert {"local attention", "global attention", "gate (1 is local)", "script", "<"} <= {*shown}


def test_the_same_seed_gives_the_same_model_also_after_a_stop(config, tmp_path):
    train(config, tmp_path / "unbroken")
    with pytest.raises(KeyboardInterrupt):
        train(config, tmp_path / "stopped", stop_at="Epoch 3:")
    assert not (tmp_path / "stopped").exists()
    with pytest.raises(AspectlensError, match="another seed"):
        train(replace(config, seed=2), tmp_path / "stopped", resume=True)
    assert "Resuming after epoch 3." in train(config, tmp_path / "stopped", resume=True)
    assert files(tmp_path / "stopped") == files(tmp_path / "unbroken")

    train(replace(config, seed=2), tmp_path / "stopped")
    assert files(tmp_path / "stopped")["model.onnx"] != files(tmp_path / "unbroken")["model.onnx"]


def test_chinese_is_segmented_and_its_topics_are_glossed(config, tmp_path):
    things = {"镜头": "LENS#QUALITY", "电池": "BATTERY#QUALITY"}
    rows = [
        f"{opening}{thing}很{word},{topic},{polarity}"
        for opening in ("", "这个", "我觉得", "相机的", "今天", "其实")
        for thing, topic in things.items()
        for word, polarity in (("漂亮", "positive"), ("糟糕", "negative"))
    ]
    (tmp_path / "zh.csv").write_text("\n".join(["text,topic,polarity", *rows]), "utf-8")
    words = ["镜头", "电池", "质量", "漂亮", "糟糕", "很", "这个", "觉得"]
    lines = (" ".join([w, *("1" if w == v else "0" for v in words * 4)]) for w in words)
    (tmp_path / "zh.vec").write_text("\n".join(lines), "utf-8")
    chinese = replace(config, train=str(tmp_path / "zh.csv"), vectors=tmp_path / "zh.vec")
    train(replace(chinese, architecture="aarcnn"), tmp_path / "m")
    analyzer = aspectlens.load(tmp_path / "m")
    found = analyzer.analyze("这个电池很糟糕").opinions
    assert [(opinion.topic, opinion.polarity) for opinion in found] == [
        ("BATTERY#QUALITY", "negative")
    ]
    assert analyzer.analyze("This is not a Chinese review at all").status == "other_language"


def test_labels_may_have_a_column_of_comments_beside_their_text(tmp_path):
    (tmp_path / "labels.csv").write_text("Text,target,polarity,comment\nGood food,food,pos,sure\n")
    assert read_labelled(tmp_path / "labels.csv").reviews[0].text == "Good food"


def test_a_fifth_of_the_sentences_is_kept_aside_whole(toy_file):
    reviews = read_labelled(toy_file).reviews
    corpus = make_corpus(LabelledSet("toy", reviews * 2), None, "target")
    assert {review.text for review in corpus.train}.isdisjoint(r.text for r in corpus.dev)
    assert Counter(bool(review.opinions) for review in corpus.dev) == {True: 32, False: 2}


def test_topics_are_matched_in_any_letter_case_and_dev_must_share_some():
    def labelled(name, *labels):
        return LabelledSet(
            name, [Review("Text", [Opinion(topic=t, polarity=p) for t, p in labels])]
        )

    train = labelled("train", ("Food", "positive"), ("FOOD ", "negative"))
    corpus = make_corpus(train, labelled("dev", ("food", "negative")), "topic")
    assert (corpus.topics, corpus.count_known(corpus.dev)) == (("Food",), 1)
    with pytest.raises(AspectlensError, match="dev: none of its labels"):
        make_corpus(train, labelled("dev", ("wine", "negative"), ("food", "neutral")), "topic")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SENTENCE.format(TERM.format("positive", 4)), "sentence 1.*offsets 4 to 9"),
        (SENTENCE.format(TERM.format("superb", 5)), "sentence 1.*'superb' is not a polarity"),
        (SENTENCE.format(TERM.format("positive", 5)), "positive opinions only"),
        (SENTENCE.format(""), "no opinion in it has both a target and a polarity"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + SENTENCE.format("&b;"), "entities"),
        ("text,target,polarity\nGood food,food,pos\nBad,soup,neg\n", "line 3.*not in the text"),
        ("text,target,polarity\nA,A,pos\nB,B,neg\nC,C,neu\n", "too few labels"),
        ("", "empty"),
    ],
)
def test_bad_labels_are_refused_before_anything_is_written(config, tmp_path, content, message):
    (tmp_path / "bad.data").write_text(content)
    with pytest.raises(AspectlensError, match=rf"bad\.data.*{message}"):
        train(replace(config, train=str(tmp_path / "bad.data")), tmp_path / "m")
    assert [path.name for path in tmp_path.iterdir()] == ["bad.data"]


def test_bad_options_are_refused(config, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for wrong, output, message in [
        (replace(config, architecture="bert"), tmp_path / "m", "one of: lgajm, lam"),
        (replace(config, vectors=None), tmp_path / "m", "needs --vectors"),
        (replace(config, vectors=tmp_path / "none"), tmp_path / "m", "none does not exist"),
        (replace(config, vectors=tmp_path), tmp_path / "m", "no spaCy model"),
        (config, tmp_path, "no model folder"),
        (config, tmp_path / "notes.txt", "no model folder"),
        (config, tmp_path / "notes.txt" / "m", "Cannot write"),
    ]:
        with pytest.raises(AspectlensError, match=message):
            train(wrong, output)
    assert files(tmp_path) == {"notes.txt": b"mine"}
