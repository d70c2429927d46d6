import json
import pickle
import subprocess
import sys
from dataclasses import replace
from itertools import count, islice

import pandas
import polars
import pytest
from hypothesis import given
from hypothesis import strategies as st

import aspectlens
from aspectlens import AspectlensError, Span
from aspectlens.files import table


def judged(review):
    return [(o.target and o.target.text, o.polarity) for o in review.opinions]


def test_each_target_gets_its_own_evidence_and_polarity(analyzer):
    review = analyzer.analyze("Great screen, awful speakers.")
    assert judged(review) == [("screen", "positive"), ("speakers", "negative")]
    assert [opinion.evidence.text for opinion in review.opinions] == ["Great", "awful"]
    assert all(0.5 < opinion.polarity_confidence <= 1 for opinion in review.opinions)


def test_an_implicit_opinion_has_no_target(analyzer):
    assert set(judged(analyzer.analyze("Stopped working after two days"))) == {(None, "negative")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The app is beautiful but slow.", ["positive", "negative"]),
        ("It is easy to set up but a pain to clean.", ["positive", "negative"]),
        ("The food is expensive but delicious.", ["negative", "positive"]),
    ],
)
def test_each_judgement_of_one_target_keeps_its_own_polarity(analyzer, text, expected):
    assert [opinion.polarity for opinion in analyzer.analyze(text).opinions] == expected


def test_mentions_include_what_is_not_judged(analyzer):
    text = "I ordered the soup at noon."
    assert judged(analyzer.analyze(text)) == []
    assert judged(analyzer.analyze(text, mentions=True)) == [("soup", "neutral")]


def test_the_bundled_model_gives_its_reference_predictions(analyzer, fixtures):
    """They show that results are stable, not that they are right: they hold known errors."""
    for line in (fixtures / "reference-predictions.jsonl").read_text("utf-8").splitlines():
        reference = json.loads(line)
        found = analyzer.analyze(reference["text"]).to_dict()["opinions"]
        for opinion, expected in zip(found, reference["opinions"], strict=True):
            for name in ("detection_confidence", "polarity_confidence"):
                assert opinion.pop(name) == pytest.approx(expected.pop(name), abs=0.05)
            assert {name: opinion[name] for name in expected} == expected


def test_statuses(analyzer):
    texts = [
        None,
        float("nan"),
        " ",
        "a" * 100_001,
        "খাবারের মান ভালো ছিল না",
        "Great app",
    ]
    statuses = [review.status for review in analyzer.pipe(texts)]
    assert statuses == ["empty", "empty", "empty", "too_long", "other_language", "ok"]


@pytest.mark.parametrize("filler", ["We went there on a Monday. ", "and then we went on ", "x"])
def test_the_end_of_a_long_review_is_read(analyzer, filler):
    text = filler * (20_000 // len(filler)) + " but the dessert was disgusting"
    assert ("dessert", "negative") in judged(analyzer.analyze(text))


PARTS = ["great food", "the cafe\u0301 was awful", "rude staff", "😀", " ", "\r\n", "&amp;", "<b>",
         ", ", "\ud83d", "İ", "battery's", "wi-fi", "\x1b[0m", "\u200d"]  # fmt: skip


@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join), st.booleans())
def test_spans_point_at_whole_words_of_the_untouched_text(analyzer, text, mentions):
    review = analyzer.analyze(text, mentions=mentions)
    assert review.text == text
    for span in filter(None, (s for o in review.opinions for s in (o.target, o.evidence))):
        assert text[span.start : span.end] == span.text != ""
        assert not text[span.end :].startswith("\u0301")
        assert not text[span.end - 1 : span.end + 1].ljust(2).isalpha()
        if span.start and not text[: span.start].endswith("\x1b[0m"):
            assert not text[span.start - 1 : span.start + 1].isalpha()


def test_a_result_does_not_depend_on_neighbours_or_workers(analyzer, read, example):
    texts = [review.text for review in read(example)]
    alone = [analyzer.analyze(text) for text in texts]
    together = aspectlens.load(workers=3).pipe(texts[::-1] * 4)
    assert [replace(review, id="1") for review in together] == alone[::-1] * 4


def test_pipe_is_lazy(analyzer):
    endless = (f"Review {number}" for number in count())
    assert [review.id for review in islice(analyzer.pipe(endless), 2)] == ["1", "2"]


def test_classify_answers_each_target_in_order(analyzer):
    text = "The waiters were rude but the pizza was wonderful."
    review = analyzer.classify(text, targets=["Pizza", Span("aiter", 5, 10), "pizza"])
    assert judged(review) == [("pizza", "positive"), ("aiter", "negative"), ("pizza", "positive")]


def test_classify_does_not_check_the_language(analyzer):
    review = analyzer.classify("La comida estaba muy fría y sosa.", targets=["comida"])
    assert review.status == "ok"
    assert review.opinions[0].polarity is not None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: a.classify("Good soup", targets=["wine"]), "'wine' is not in the text"),
        (lambda a: a.classify("Good soup", targets="soup"), "Put it in a list"),
        (lambda a: a.pipe("Good soup"), "Put it in a list"),
        (lambda a: a.analyze(["Good soup"]), "must be a str"),
        (lambda a: a.frame(pandas.DataFrame({"a": ["b"]})), "one column"),
        (lambda a: a.frame(["Good soup"]), "pandas or Polars"),
    ],
)
def test_a_wrong_call_says_what_to_do(analyzer, call, message):
    with pytest.raises(AspectlensError, match=message):
        call(analyzer)


def test_frames_are_of_the_library_that_was_given(analyzer):
    texts = ["Great screen, awful speakers.", None]
    of_pandas = analyzer.frame(pandas.Series(texts, index=[7, 3], dtype="string"))
    of_polars = analyzer.frame(polars.Series(texts))
    assert list(of_pandas.columns) == of_polars.columns
    assert of_polars.columns == [name for name in table.COLUMNS if name not in table.RUN_COLUMNS]
    assert list(of_pandas.index) == [7, 7, 3]
    assert list(of_pandas["status"]) == of_polars["status"].to_list() == ["ok", "ok", "empty"]
    assert of_polars["target_start"].to_list() == [6, 20, None]
    assert len(analyzer.frame(pandas.Series([]))) == len(analyzer.frame(polars.Series([]))) == 0


def test_an_analyzer_can_be_sent_to_another_process(analyzer):
    copy = pickle.loads(pickle.dumps(analyzer))
    assert copy.analyze("Great screen") == analyzer.analyze("Great screen")


def test_import_and_use_are_quiet_offline_and_light(tmp_path):
    program = """
import sys
events = []
sys.addaudithook(lambda event, _: event.startswith("socket.") and events.append(event))
import aspectlens
aspectlens.load().analyze("gud prodct")
assert not events, events
assert not {"torch", "pandas", "transformers"} & set(sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
    assert not list(tmp_path.iterdir())


def test_none_in_place_of_a_list_is_refused(analyzer):
    with pytest.raises(aspectlens.AspectlensError, match="texts must be a list"):
        analyzer.pipe(None)


def test_a_frame_names_the_row_of_a_bad_value(analyzer):
    with pytest.raises(AspectlensError, match=r"not list\. See row 2"):
        analyzer.frame(pandas.Series(["Fine", ["Good"]]))
