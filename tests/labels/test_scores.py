from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectlens import Opinion, Review, Span
from aspectlens.labels.formats import LabelledFile, read_labelled
from aspectlens.labels.scoring import metrics
from aspectlens.labels.scoring.rules import extraction_scores, polarity_scores, topic_scores

TEXT, WORDS = "abcdefgh", "a b c d e f"


def opinion(start, polarity, evidence=None, **fields):
    spans = (None if at is None else Span.of(TEXT, at, at + 1) for at in (start, evidence))
    return Opinion(*spans, polarity=polarity, **fields)


def scores(family, gold, predicted):
    labelled = LabelledFile(family, [Review(TEXT, opinions) for opinions in gold])
    reviews = [Review(TEXT, opinions) for opinions in predicted]
    found = polarity_scores(labelled, reviews) + extraction_scores(labelled, reviews)
    return {score.name: (round(score.value, 1), score.count) for score in found}


def test_semeval14_drops_conflict_and_categories_from_polarity():
    gold = [opinion(0, "positive"), opinion(1, "negative"), opinion(2, "conflict")]
    gold.append(opinion(None, "positive", topic="food"))
    predicted = [opinion(0, "positive"), opinion(1, "neutral"), opinion(3, "negative")]
    assert scores("semeval14", [gold], [predicted]) == {
        "polarity_accuracy": (50.0, 2),
        "polarity_macro_f1": (33.3, 2),
        "target_f1": (66.7, 3),
        "target_polarity_f1": (40.0, 2),
    }


def test_dmaste_counts_neither_neutral_nor_implicit_nor_repeats():
    gold = [opinion(0, "positive", 4), opinion(0, "positive", 5), opinion(1, "neutral", 6)]
    gold.append(opinion(None, "negative", 7))
    result = scores("dmaste", [gold], [[opinion(0, "positive", 4), opinion(2, "neutral")]])
    assert result["target_polarity_f1"] == (100.0, 1)
    assert result["triplet_f1"] == (66.7, 2)


def point(start, end, polarity, kind):
    return Opinion(polarity=polarity, kind=kind, quote=Span.of(WORDS, start, end))


def point_scores(gold, predicted):
    labelled, found = LabelledFile("records", [Review(WORDS, gold)]), [Review(WORDS, predicted)]
    scored = polarity_scores(labelled, found) + extraction_scores(labelled, found)
    return {score.name: (round(score.value, 1), score.count) for score in scored}


def test_kinds_count_by_review_and_quotes_by_word():
    gold = [point(0, 5, "negative", "problem"), point(8, 11, "positive", "praise")]
    predicted = [point(8, 11, "positive", "verdict"), point(2, 7, "negative", "problem")]
    assert point_scores(gold, predicted) == {
        "polarity_accuracy": (100, 2),
        "polarity_macro_f1": (100, 2),
        "problem_f1": (100, 1),
        "praise_f1": (0, 1),
        "quote_f1": (40, 5),
    }


def test_a_gold_quote_without_a_kind_takes_any_and_a_neutral_one_does_not_count():
    gold = [point(0, 3, "negative", None), point(8, 11, "neutral", None)]
    found = point_scores(gold, [point(0, 3, "negative", "request")])
    assert (found["quote_f1"], found["polarity_accuracy"]) == ((100, 2), (50, 2))


def test_an_arts_item_needs_all_its_variants_right():
    gold = [Review(TEXT, [opinion(0, "positive")], id=source) for source in "aab"]
    answers = [Review(TEXT, [opinion(0, name)]) for name in ("positive", "negative", "positive")]
    robustness = polarity_scores(LabelledFile("arts", gold), answers)[-1]
    assert (robustness.name, robustness.value, robustness.count) == ("robustness", 50, 2)


def test_calibration_error_weighs_bins_by_their_size():
    answers = [(0.95, True), (0.95, False), (1.0, True), (0.55, True)]
    assert metrics.calibration_error(answers) == pytest.approx(100 * (0.9 + 0.45) / 4)


polarities = st.sampled_from(["positive", "neutral", "negative"])
opinions = st.lists(st.builds(opinion, st.integers(0, 7), polarities), min_size=1, max_size=5)


@given(st.lists(st.tuples(opinions, opinions), min_size=1, max_size=4))
def test_f1_is_symmetric_and_full_on_gold(pairs):
    gold, predicted = zip(*pairs, strict=True)
    forth, back = scores("records", gold, predicted), scores("records", predicted, gold)
    assert forth["target_polarity_f1"][0] == back["target_polarity_f1"][0]
    assert {value for value, _ in scores("records", gold, gold).values()} == {100}


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("semeval14-restaurant", {"polarity_accuracy": 1120}),
        ("semeval14-laptop", {"polarity_accuracy": 638}),
        (
            "semeval16-restaurant",
            {"topic_f1": 743, "target_f1": 612, "topic_target_f1": 859, "polarity_accuracy": 859},
        ),
    ],
)
def test_gold_item_counts_are_the_organisers(data, name, counts):
    gold = read_labelled(data / "labelled" / name / "test.xml")
    copy = [replace(review) for review in gold.reviews]
    found = polarity_scores(gold, copy) + extraction_scores(gold, copy) + topic_scores(gold, copy)
    assert {score.name: score.count for score in found if score.name in counts} == counts
    assert {score.value for score in found} == {100}
