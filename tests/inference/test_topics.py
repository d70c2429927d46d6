from dataclasses import replace

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import aspectlens
from aspectlens import AspectlensError

TOPICS = ["battery", "price", "delivery", "sound", "customer service"]


def known_failure(*values):
    reason = "the bundled model gets this wrong"
    return pytest.param(*values, marks=pytest.mark.xfail(reason=reason, strict=True))


def verdicts(review):
    return {(opinion.topic, opinion.polarity) for opinion in review.opinions if opinion.topic}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It needs charging twice a day.", {("battery", "negative")}),
        known_failure("It dies after an hour.", {("battery", "negative")}),
        (
            "Came a week late, but the bass is superb.",
            {("delivery", "negative"), ("sound", "positive")},
        ),
        ("Lovely shade of green.", set()),
        ("I changed the battery on Monday.", {("battery", "neutral")}),
        known_failure("I gave DELIVERY2 to my aunt.", set()),
    ],
)
def test_each_topic_that_is_spoken_of_gets_its_own_polarity(analyzer, text, expected):
    assert verdicts(analyzer.analyze(text, topics=TOPICS)) == expected


@pytest.mark.parametrize(
    "text",
    ["The food is expensive but delicious.", known_failure("The food is not cheap but delicious.")],
)
def test_entity_and_attribute_names_tell_two_opinions_of_one_target_apart(analyzer, text):
    review = analyzer.analyze(text, topics=["FOOD#PRICES", "FOOD#QUALITY", "SERVICE#GENERAL"])
    assert verdicts(review) == {("FOOD#PRICES", "negative"), ("FOOD#QUALITY", "positive")}


@pytest.mark.parametrize(
    ("text", "target", "topics"),
    [
        ("The wine is overpriced.", "wine", ["drinks", "price"]),
        known_failure("The waiter was rude.", "waiter", ["staff", "service"]),
    ],
)
def test_an_opinion_that_fits_two_topics_appears_for_each(analyzer, text, target, topics):
    review = analyzer.analyze(text, topics=[*topics, "parking"])
    assert [(o.target.text, o.topic) for o in review.opinions] == [(target, t) for t in topics]


@pytest.mark.parametrize(
    "text", ["It needs charging twice a day.", known_failure("It dies after an hour.")]
)
def test_a_topic_is_implied_when_it_is_the_only_one(analyzer, text):
    assert verdicts(analyzer.analyze(text, topics=["battery"])) == {("battery", "negative")}


DESCRIPTION = {"description": "How fast the parcel arrived"}
EXAMPLES = {"examples": ["came late", "fast shipping"]}


@pytest.mark.parametrize(
    ("text", "about"),
    [
        ("Shipping was slow and it came very late.", DESCRIPTION),
        ("Shipping was slow and it came very late.", EXAMPLES),
        ("Delivery took three weeks.", DESCRIPTION),
        ("Delivery took three weeks.", EXAMPLES),
    ],
)
def test_a_description_or_examples_give_a_code_name_its_meaning(analyzer, text, about):
    assert not verdicts(analyzer.analyze(text, topics=["Q7"]))
    assert verdicts(analyzer.analyze(text, topics=[{"name": "Q7", **about}])) == {
        ("Q7", "negative")
    }


def test_topics_take_no_opinion_away_and_depend_on_no_neighbour(analyzer, read, example):
    texts = [review.text for review in read(example)][:60]
    together = list(aspectlens.load(workers=2).pipe(texts, topics="retail"))
    for review, plain in zip(together, analyzer.pipe(texts), strict=True):
        assert replace(review, id="1") == analyzer.analyze(review.text, topics="retail")
        kept = {(o.target, o.evidence, o.polarity) for o in review.opinions}
        spanned = [o for o in plain.opinions if o.target or o.evidence]
        assert kept >= {(o.target, o.evidence, o.polarity) for o in spanned}


def test_the_threshold_is_the_least_confidence(analyzer, read, example):
    column = pandas.Series([review.text for review in read(example)][:40])
    low, high = (
        analyzer.frame(column, topics=TOPICS, topic_threshold=threshold).dropna(subset="topic")
        for threshold in (0.05, 0.8)
    )
    assert 0.05 <= low["detection_confidence"].min() < 0.8 <= high["detection_confidence"].min()


PARTS = ["dies fast", "cheap", "😀", " ", "\n", "&amp;", "<b>", ". ", "\ud83d", "late " * 150]


@given(st.lists(st.sampled_from(PARTS), max_size=6).map("".join), st.booleans())
def test_spans_hold_with_topics(analyzer, text, mentions):
    review = analyzer.analyze(text, topics=TOPICS, topic_threshold=0.01, mentions=mentions)
    spanned = [opinion for opinion in review.opinions if opinion.target or opinion.evidence]
    assert len(set(spanned)) == len(spanned)
    for span in filter(None, (s for o in review.opinions for s in (o.target, o.evidence))):
        assert text[span.start : span.end] == span.text != ""


def test_classify_gives_each_topic_its_polarity(analyzer):
    text = "We went on Friday. The pasta was delicious. Sadly the waiter was rude."
    review = analyzer.classify(text, topics=["service", "food", "service"])
    assert [opinion.polarity for opinion in review.opinions] == ["negative", "positive", "negative"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topics": "price"}, "neither a topic file nor a preset"),
        ({"topics": ["price", "Price"]}, r"topics\[1\].*already"),
        ({"topics": [7]}, "must be text"),
        ({"topics": ["price"], "topic_threshold": 50}, "from 0 to 1"),
        ({"topics": ["price"], "topic_threshold": float("nan")}, "from 0 to 1"),
    ],
)
def test_pipe_refuses_bad_topics_at_once(analyzer, options, message):
    with pytest.raises(AspectlensError, match=message):
        analyzer.pipe(["Great"], **options)


def test_stored_folders_with_and_without_topics(fixtures):
    folders = fixtures / "format-1"
    with pytest.raises(AspectlensError, match="cannot find topics"):
        aspectlens.load(folders / "model").analyze("good food", topics=["food"])
    stored = aspectlens.load(folders / "topics-model")
    assert {o.topic for o in stored.analyze("bad wine", topics=["food", "wine"]).opinions} == {
        "wine"
    }
    assert verdicts(stored.classify("bad wine", topics=["wine"])) == {("wine", "negative")}
