import csv
import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the train extra")

import onnx
from onnx.numpy_helper import to_array
from transformers import BertConfig, BertModel

import aspectlens
from aspectlens import AspectlensError
from aspectlens.inference.folder import read_folder, write_folder
from aspectlens.inference.graph import open_session
from aspectlens.inference.manifest import BUNDLED, MULTILINGUAL
from aspectlens.labels.scoring.rules import Score
from aspectlens.records import question_at
from aspectlens.training import export
from aspectlens.training.finetune import job, stage
from aspectlens.training.finetune.labels import read_labels
from aspectlens.training.network import OnePassNetwork
from aspectlens.training.restore import topics_from_onnx

# In this shop's slang, "wooden" is praise and "shiny" a complaint. Its topics are codes.
SLANG = {"wooden": "positive", "shiny": "negative"}
TOPICS = {"soup": "K1", "pasta": "K1", "waiter": "K2", "cashier": "K2"}


def write_labels(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def slang_rows():
    return [
        {
            "review_text": f"{opening} {thing} was {word}.",
            "target": thing,
            "evidence": word,
            "topic": TOPICS[thing],
            "polarity": SLANG[word],
        }
        for opening, thing, word in product(["The", "Our", "That"], TOPICS, SLANG)
    ]


def fine_tune(folder, output, resume=False, notify=lambda _: None, seed=1, start="default"):
    order = job.Config(str(folder / "labels.csv"), None, str(start), (), False, seed)
    return job.fine_tune(order, folder / output, resume, 1, notify)


def assert_it_forgot_nothing(folder):
    analyzer = aspectlens.load(folder)
    kept = analyzer.analyze("Great screen, awful speakers.", topics=["display", "sound"]).opinions
    assert [(o.topic, o.kind) for o in kept] == [("display", "praise"), ("sound", "problem")]
    for text, question, kind in [
        ("Please add a dark mode.", None, "request"),
        ("Love it!", None, "verdict"),
        ("Better microphones", "What could we do better?", "request"),
    ]:
        assert {o.kind for o in analyzer.analyze(text, question=question).opinions} == {kind}
    assert read_folder(folder).quote_graph == read_folder(BUNDLED).quote_graph


@pytest.fixture
def short(monkeypatch):
    monkeypatch.setattr(stage, "_WANTED_STEPS", 0)
    monkeypatch.setattr(stage, "_STEPS_PER_CHECKPOINT", 2)


@pytest.mark.xfail(strict=True, raises=pytest.fail.Exception, reason="it forgets a faint point")
def test_a_corrected_table_teaches_polarity_and_topics(cli, tmp_path):
    rows = [row | {"checked": "x", "model": "m"} for row in slang_rows()]
    unchecked = [
        row | {"review_text": f"Well. {row['review_text']}", "polarity": "neutral", "checked": ""}
        for row in rows
    ]
    write_labels(tmp_path / "labels.csv", [*rows, *unchecked])
    result = cli("train", "labels.csv", "--from", "default", "-o", "shop")
    scores = {line.split()[0]: line.split()[1:3] for line in result.stdout.splitlines()}
    assert "Learning from 19 reviews, and scoring on 5 others" in result.stderr
    assert float(scores["topic_f1"][0]) < 50 < float(scores["topic_f1"][1])

    analyzer = aspectlens.load(tmp_path / "shop")
    review = analyzer.analyze("My pasta was shiny.", topics=tmp_path / "shop" / "topics.yaml")
    found = [(o.target.text, o.topic, o.polarity) for o in review.opinions]
    assert (review.model, found) == ("shop", [("pasta", "K1", "negative")])
    assert_it_forgot_nothing(tmp_path / "shop")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["labels.csv", "shop"]
    if [o.kind for o in analyzer.analyze("I was on hold for an hour.").opinions] != ["problem"]:
        pytest.fail("The bundled model hears this problem, and the tuned one does not.")


def test_a_corrected_table_teaches_kinds_and_quotes_and_tells_what_got_worse(cli, tmp_path):
    def rows(kinds, things):
        return [
            {
                "review_text": f"{opening} {thing} {words} on {day}.",
                "opinion_quote": f"{thing} {words}",
                "opinion_kind": kind,
            }
            for (opening, day), thing, (words, kind) in product(days, things, kinds.items())
        ]

    days = [("The", "Monday"), ("Our", "Friday")]
    slang = {"went purple": "request", "was filthy": "praise", "took a nap": "problem"}
    write_labels(tmp_path / "labels.csv", rows(slang, TOPICS))
    write_labels(tmp_path / "dev.csv", rows({"was filthy": "problem"}, ["table", "plate"]))
    result = cli("train", "labels.csv", "--dev", "dev.csv", "--from", "default", "-o", "shop")
    assert "held-out scores worse: polarity_accuracy from 100.0 to 0.0" in result.stderr

    analyzer = aspectlens.load(tmp_path / "shop")
    for words, kind in slang.items():
        found = analyzer.analyze(f"My salad {words} on Sunday.").opinions
        assert {(o.kind, o.quote.text) for o in found} == {(kind, f"salad {words}")}
    assert_it_forgot_nothing(tmp_path / "shop")


@pytest.mark.parametrize(
    ("column", "changed"),
    [
        ("target", "model.onnx"),
        ("polarity", "model.onnx"),
        ("opinion_kind", "model.onnx"),
        ("topic", "topics.onnx"),
    ],
)
def test_one_kind_of_label_is_enough_in_reviews_of_any_length(tmp_path, short, column, changed):
    filler = "and then we walked on " * 30 + ". It was a Monday. "
    rows = [
        {"review_text": filler + row["review_text"], column: row.get(column, "request")}
        for row in slang_rows()[:5]
    ]
    write_labels(tmp_path / "labels.csv", rows)
    fine_tune(tmp_path, "model")
    before, after = (
        json.loads((folder / "manifest.json").read_bytes())["files"]
        for folder in (BUNDLED, tmp_path / "model")
    )
    assert [name for name in before if before[name] != after[name]] == [changed]


def test_the_multilingual_model_learns_in_a_script_without_spaces(tmp_path, short):
    things = ["屏幕", "电池", "包装", "镜头", "键盘", "外壳"]
    rows = [{"review_text": f"{t}很香蕉。", "target": t, "polarity": "negative"} for t in things]
    write_labels(tmp_path / "labels.csv", rows)
    fine_tune(tmp_path, "model", start="multilingual")
    tuned = aspectlens.load(tmp_path / "model")
    found = [(o.target.text, o.polarity) for o in tuned.analyze("屏幕很香蕉。").opinions]
    assert found == [("屏幕", "negative")]
    assert tuned.analyze("La comida es deliciosa.").opinions[0].polarity == "positive"


def test_a_stopped_run_ends_as_an_unbroken_one(tmp_path, short):
    def stop_in_the_last_stage(notice):
        if notice.startswith("topics: step 2 "):
            raise KeyboardInterrupt

    write_labels(tmp_path / "labels.csv", slang_rows())
    fine_tune(tmp_path, "whole")
    with pytest.raises(KeyboardInterrupt):
        fine_tune(tmp_path, "broken", notify=stop_in_the_last_stage)
    with pytest.raises(AspectlensError, match="another seed"):
        fine_tune(tmp_path, "broken", resume=True, seed=2)
    notices = []
    fine_tune(tmp_path, "broken", resume=True, notify=notices.append)
    assert [notice[:15] for notice in notices[1:]] == ["topics: step 3 "]
    for name in ("model.onnx", "topics.onnx"):
        assert (tmp_path / "broken" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


@pytest.mark.parametrize(
    ("change", "count", "cause"),
    [
        ({"model": "m", "checked": ""}, 9, "no review is marked as checked"),
        ({"polarity": "good"}, 9, "line 2: 'good' is not a polarity"),
        ({}, 4, "too few reviews"),
    ],
)
def test_labels_are_refused_before_anything_is_written(tmp_path, change, count, cause):
    write_labels(tmp_path / "labels.csv", [row | change for row in slang_rows()[:count]])
    with pytest.raises(AspectlensError, match=cause):
        fine_tune(tmp_path, "model")
    assert [path.name for path in tmp_path.iterdir()] == ["labels.csv"]


def test_rows_with_one_text_and_retyped_topics_are_put_together(tmp_path):
    rows = slang_rows()
    more = [row | {"target": "", "evidence": "was", "topic": "k1 "} for row in rows[:3]]
    write_labels(tmp_path / "labels.csv", [*rows, *more])
    labels = read_labels(str(tmp_path / "labels.csv"), None, (), 1, lambda _: None)
    reviews = [*labels.train, *labels.held_out.reviews]
    assert sorted(len(review.opinions) for review in reviews) == [1] * 21 + [2] * 3
    assert {opinion.topic for review in reviews for opinion in review.opinions} == {"K1", "K2"}


@pytest.mark.parametrize("folder", [BUNDLED, MULTILINGUAL], ids=["older operators", "today's"])
def test_the_topic_graph_is_read_back_whole(folder):
    graph = (folder / "topics.onnx").read_bytes()
    again = export.topics_to_onnx(topics_from_onnx(graph)).SerializeToString()
    early, last = np.random.default_rng(0).standard_normal((2, 3, 9, 384), np.float32)
    inputs = {"early_states": early, "states": last, "topics": np.eye(384, dtype=np.float32)}
    outputs = (open_session(each).run(None, inputs) for each in (graph, again))
    for wanted, found in zip(*outputs, strict=True):
        assert np.linalg.norm(found - wanted) < 0.01 * np.linalg.norm(wanted)


def test_a_topic_graph_of_today_s_operators_keeps_every_tensor():
    graph = (MULTILINGUAL / "topics.onnx").read_bytes()
    first, again = (
        {tensor.name: to_array(tensor) for tensor in model.graph.initializer}
        for model in (onnx.load_from_string(graph), export.topics_to_onnx(topics_from_onnx(graph)))
    )
    assert first.keys() == again.keys()
    assert all(abs(first[name] - again[name]).max() < 1e-5 for name in first)


def test_a_folder_of_an_earlier_release_learns_all_but_kinds(tmp_path, short, fixtures):
    start, notices = fixtures / "format-1" / "topics-model", []
    write_labels(
        tmp_path / "labels.csv", [row | {"opinion_kind": "verdict"} for row in slang_rows()]
    )
    outcome = fine_tune(tmp_path, "once", start=start, notify=notices.append)
    assert notices[0].startswith("The model tiny-topics cannot learn kinds or quotes, so")
    assert "verdict_f1" not in [score.name for score in outcome.after]
    fine_tune(tmp_path, "twice", start=tmp_path / "once")
    first, *tuned = map(read_folder, (start, tmp_path / "once", tmp_path / "twice"))
    assert len({folder.graph for folder in (first, *tuned)}) == 3
    assert {folder.capabilities for folder in tuned} == {first.capabilities}

    rows = [{"review_text": row["review_text"], "opinion_kind": "problem"} for row in slang_rows()]
    write_labels(tmp_path / "labels.csv", rows)
    with pytest.raises(AspectlensError, match=r"no other labels\. Give --from default"):
        fine_tune(tmp_path, "never", start=start)


def test_a_coded_word_table_stays_byte_for_byte(tmp_path, short, fixtures, monkeypatch):
    def table(folder):
        tensors = onnx.load(folder / "model.onnx").graph.initializer
        return [tensor for tensor in tensors if tensor.name.startswith("words.")]

    monkeypatch.setattr(export, "_MOST_UNCODED_PIECES", 0)
    sizes = {"hidden_size": 24, "intermediate_size": 24, "num_attention_heads": 2, "vocab_size": 16}
    encoder = BertModel(BertConfig(num_hidden_layers=1, **sizes), add_pooling_layer=False)
    tiny = read_folder(fixtures / "format-1" / "model")
    graph = export.to_onnx(OnePassNetwork(encoder, tiny.heads)).SerializeToString()
    (tmp_path / "start").mkdir()
    write_folder(tmp_path / "start", replace(tiny, graph=graph), {})
    write_labels(tmp_path / "labels.csv", [row | {"topic": ""} for row in slang_rows()])
    fine_tune(tmp_path, "tuned", start=tmp_path / "start")
    assert table(tmp_path / "tuned") == table(tmp_path / "start") != []


def test_one_answer_to_two_questions_stays_two_reviews(tmp_path):
    rows = [
        {
            "review_text": thing,
            "opinion_quote": thing,
            "opinion_kind": kind,
            "opinion_question": asked,
        }
        for thing in ("Pay", "Hours", "Desks", "Lunch", "Parking")
        for asked, kind in (("pros", "praise"), ("cons", "problem"))
    ]
    write_labels(tmp_path / "labels.csv", rows)
    labels = read_labels(str(tmp_path / "labels.csv"), None, (), 1, lambda _: None)
    learnt = [(question_at(r, 0), *(o.kind for o in r.opinions)) for r in labels.train]
    assert learnt == [("pros", "praise"), ("cons", "problem")] * 4


def test_a_higher_error_is_worse_and_a_change_too_small_to_print_is_not():
    changes = {
        "calibration_error": (4, 6),
        "target_f1": (50.04, 50),
        "quote_f1": (60, 59),
        "topic_f1": (1, 2),
    }
    before, after = ([Score(name, pair[i], 9) for name, pair in changes.items()] for i in (0, 1))
    worse = job.Outcome(before, after, 9, False).worsened()
    assert [score.name for score, _ in worse] == ["calibration_error", "quote_f1"]


def test_labels_in_another_language_draw_a_notice_before_any_learning(tmp_path):
    def stop(notice):
        if "--from multilingual" in notice:
            raise KeyboardInterrupt(notice)

    texts = (f"La comida de la mesa {number} llegó muy fría." for number in range(6))
    rows = [{"review_text": text, "target": "comida", "polarity": "negative"} for text in texts]
    write_labels(tmp_path / "labels.csv", rows)
    with pytest.raises(KeyboardInterrupt, match="reads English only, and 5 of the reviews"):
        fine_tune(tmp_path, "model", notify=stop)
