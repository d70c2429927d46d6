"""Kinds, quotes, questions and headings, with the bundled model."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectlens import Opinion
from aspectlens.inference.loading import load_bundled
from aspectlens.inference.points.context import without_unsure_problems
from benchmarks.remarks import passes


def points(review):
    return [(opinion.kind, opinion.quote.text) for opinion in review.opinions]


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("Won't let me log in", "problem", "Won't let me log in"),
        ("I waited on hold for an hour and then they hung up.", "problem", "on hold for an hour"),
        ("Please add a way to export my notes.", "request", "export my notes"),
        ("I wish the cable were longer.", "request", "cable were longer"),
        ("The receptionist was very kind.", "praise", "receptionist was very kind"),
        ("Terrible app!", "verdict", "Terrible app"),
        ("I do not like the new menu.", "problem", "not like the new menu"),
    ],
)
def test_a_point_has_its_kind_and_a_quote_that_stands_alone(analyzer, text, kind, words):
    found = points(analyzer.analyze(text))
    assert {found_kind for found_kind, _ in found} == {kind}
    assert words in found[0][1]


@pytest.mark.parametrize(
    ("question", "kind"),
    [("What did you like most?", "praise"), ("What went wrong?", "problem"), ("Cons", "problem")],
)
def test_a_bare_answer_takes_its_kind_from_its_question(analyzer, question, kind):
    [opinion] = analyzer.analyze("The checkout", question=question).opinions
    assert (opinion.kind, opinion.target.text, opinion.question) == (kind, "checkout", question)


def test_an_answer_can_overrule_its_question(analyzer):
    review = analyzer.analyze("Nothing, the room was lovely.", question="What should we improve?")
    assert [opinion.polarity for opinion in review.opinions] == ["positive"]


@pytest.mark.parametrize("text", ["N/A", "No comment", "None", "-", "See above"])
def test_a_non_answer_gives_no_opinion(analyzer, text):
    assert analyzer.analyze(text, question="What should we improve?").opinions == []


def test_a_list_is_read_under_its_heading_until_the_next(analyzer):
    review = analyzer.analyze("Pros: the keyboard\nCons:\n* the fan\n* the charger")
    assert [(o.target.text, o.polarity, o.question) for o in review.opinions] == [
        ("keyboard", "positive", "Pros"),
        ("fan", "negative", "Cons"),
        ("charger", "negative", "Cons"),
    ]


def test_glued_fields_are_two_points(analyzer):
    found = points(analyzer.analyze("Dirty bathroomFriendly staff"))
    assert found == [("problem", "Dirty bathroom"), ("praise", "Friendly staff")]


@pytest.mark.parametrize(
    "text",
    [
        "(Translated by Google) The soup was cold. (Original) La sopa estaba fría.",
        "La sopa estaba fría.\n\n(Translated by Google)\nThe soup was cold.",
    ],
)
def test_a_translated_review_counts_once(analyzer, text):
    [(kind, quote)] = points(analyzer.analyze(text))
    assert kind == "problem"
    assert quote.endswith("soup was cold")


PARTS = [
    "Cons:",
    "Pros",
    "\n",
    " ",
    ", ",
    ". ",
    "not ",
    "great food",
    "it crashes",
    "- ",
    "please add maps",
    "roomBad",
    "and ",
    "😡",
    "&amp;",
    "(Translated by Google) ",
]


@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join), st.sampled_from([None, "Cons"]))
def test_each_opinion_stands_once_and_within_its_quote(analyzer, text, question):
    opinions = analyzer.analyze(text, question=question).opinions
    assert len({(o.quote, o.target, o.polarity) for o in opinions}) == len(opinions)
    for opinion in opinions:
        quote = opinion.quote
        assert text[quote.start : quote.end] == quote.text != ""
        assert (opinion.kind is None) == (opinion.polarity == "neutral")
        for span in filter(None, (opinion.target, opinion.evidence)):
            assert quote.start <= span.start < span.end <= quote.end


def test_quotes_that_say_the_same_have_the_nearest_vectors():
    quotes = ["can't sign in", "login fails", "login is slow", "the soup was cold"]
    vectors = load_bundled().quote_vectors(quotes)
    likeness = vectors[1:] @ vectors[0]
    assert likeness[0] > likeness[1] > likeness[2]


def test_most_of_the_shared_remarks_are_heard(analyzer, data):
    cases = map(json.loads, (data.parent / "cases" / "remarks.jsonl").read_bytes().splitlines())
    heard = [passes(c, analyzer.analyze(c["text"], question=c.get("question"))) for c in cases]
    assert sum(heard) >= 28


def test_a_topic_that_states_a_complaint_takes_only_those_that_say_the_same(analyzer):
    texts = ["Great app", "The app has too many adverts", "The app does not open any more"]
    reviews = analyzer.pipe(texts, topics=["app will not open"])
    assert [any(o.topic for o in review.opinions) for review in reviews] == [False, False, True]


def test_a_topic_that_names_a_subject_takes_praise_too(analyzer):
    review = analyzer.analyze("The cost of living is very low.", topics=["cost of living"])
    assert [(o.topic, o.polarity) for o in review.opinions] == [("cost of living", "positive")]


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [("It wakes me each morning.", "praise"), ("It keeps dropping the wifi.", "problem")],
)
def test_among_praise_only_a_plain_fault_is_a_problem(analyzer, sentence, kind):
    assert analyzer.analyze(f"I love it! The sound is great. {sentence}").opinions[-1].kind == kind


@pytest.mark.parametrize(("other", "kept"), [("positive", 1), ("negative", 2)])
def test_an_unsure_problem_is_dropped_only_from_a_pleased_review(other, kept):
    sure = Opinion(polarity=other, detection_confidence=1, polarity_confidence=1)
    unsure = replace(sure, polarity="negative", kind="problem", detection_confidence=0.6)
    assert sum(map(len, without_unsure_problems([[sure], [unsure]], 0.8))) == kept
