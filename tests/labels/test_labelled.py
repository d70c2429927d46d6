import json
from collections import Counter

import pytest

from aspectlens import AspectlensError, Opinion, Span
from aspectlens.labels.formats import read_labelled

SOUP, HOT = Span("soup", 4, 8), Span("very hot", 12, 20)
TEXT = "The soup is very hot"
SAMPLES = {
    "semeval14": (
        f'<sentences><sentence id="1"><text>{TEXT}</text><aspectTerms><aspectTerm term="soup" '
        'polarity="conflict" from="4" to="8"/></aspectTerms></sentence></sentences>',
        Opinion(SOUP, polarity="conflict"),
    ),
    "semeval16": (
        f'<?xml version="1.0"?><Reviews><sentence OutOfScope="TRUE"><text>x</text></sentence>'
        f'<sentence><text>{TEXT}</text><Opinions><Opinion target="NULL" category="FOOD#QUALITY" '
        'polarity="positive" from="3" to="3"/></Opinions></sentence></Reviews>',
        Opinion(topic="FOOD#QUALITY", polarity="positive"),
    ),
    "tuples": (f"{TEXT}####[([1], [3, 4], 'POS')]\r\n", Opinion(SOUP, HOT, polarity="positive")),
    "dmaste": (
        f"{TEXT}####[([-1, -1], [3, 4], 'NEG')]####home\n",
        Opinion(None, HOT, polarity="negative"),
    ),
    "memd": (
        f'[{{"raw_words": "{TEXT}", "quadruples": [{{"aspect": {{"from": 1, "to": 2}}, '
        '"opinion": {"from": -1, "to": -1}, "category": "food", "sentiment": "NEU"}]}]',
        Opinion(SOUP, None, "food", "neutral"),
    ),
    "records": (
        f'{{"text": "{TEXT}", "opinions": [{{"target": {{"text": "soup"}}}}]}}',
        Opinion(SOUP),
    ),
}


@pytest.mark.parametrize("family", SAMPLES)
def test_each_format_is_told_by_its_content(tmp_path, family):
    content, opinion = SAMPLES[family]
    (tmp_path / "gold").write_text(content)
    gold = read_labelled(tmp_path / "gold")
    assert gold.family == family
    assert [(review.text, review.opinions) for review in gold.reviews] == [(TEXT, [opinion])]


def test_openers_spans_run_over_their_parts(tmp_path):
    label = {"Target": [["soup"], ["4:8"]], "Polarity": "Positive"}
    label["Polar_expression"] = [["hot", "very"], ["17:20", "12:16"]]
    labels = [label, label | {"Target": [[], []]}]
    (tmp_path / "gold").write_text(json.dumps([{"sent_id": "a", "text": TEXT, "opinions": labels}]))
    assert read_labelled(tmp_path / "gold").reviews[0].opinions == [
        Opinion(SOUP, HOT, polarity="positive"),
        Opinion(None, HOT, polarity="positive"),
    ]


@pytest.mark.parametrize(
    ("label", "target"),
    [
        ('target="soup" from="7" to="11"', Span("soup", 6, 10)),
        ('target="soup" from="6" to="10"', Span("soup", 6, 10)),
        ('target="hot soup" from="-1" to="7"', None),
    ],
)
def test_semeval_offsets_in_utf16_or_of_words_that_are_not_there(tmp_path, label, target):
    sentence = f'<text>😎 {TEXT}</text><Opinions><Opinion {label} polarity="positive"/></Opinions>'
    (tmp_path / "gold").write_text(f"<Reviews><sentence>{sentence}</sentence></Reviews>", "utf-8")
    assert read_labelled(tmp_path / "gold").reviews[0].opinions[0].target == target


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SAMPLES["semeval14"][0][:-20], "XML is cut off"),
        (SAMPLES["semeval14"][0].replace('"4"', '"3"'), "sentence 1: .*hold ' soup'"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><sentences>&b;</sentences>', "entities"),
        (SAMPLES["tuples"][0] + "\nHot####[([9], [0], 'POS')]", "line 3: .*do not fit"),
        (SAMPLES["tuples"][0] + "Hot####[([0], [0], 'WOW')]", "line 2: .*not a polarity"),
        (SAMPLES["tuples"][0] + "Hot####[([0], [0", "line 2: "),
        (SAMPLES["memd"][0].replace("sentiment", "mood"), "item 1: .*lacks 'sentiment'"),
    ],
)
def test_a_fault_names_its_place(tmp_path, content, message):
    (tmp_path / "gold").write_text(content)
    with pytest.raises(AspectlensError, match=message):
        read_labelled(tmp_path / "gold")


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("semeval14-restaurant/train.xml", (2164, 633, 805, 91)),
        ("semeval14-restaurant/test.xml", (728, 196, 196, 14)),
        ("semeval14-laptop/train.xml", (987, 460, 866, 45)),
        ("semeval14-laptop/test.xml", (341, 169, 128, 16)),
        ("semeval16-restaurant/train.xml", (1657, 101, 749, 0)),
        ("semeval16-restaurant/test.xml", (611, 44, 204, 0)),
        ("semeval16-camera-zh/train.xml", (809, 0, 450, 0)),
        ("semeval16-camera-zh/test.xml", (344, 0, 137, 0)),
    ],
)
def test_published_counts(data, name, counts):
    gold = read_labelled(data / "labelled" / name)
    found = Counter(
        opinion.polarity
        for review in gold.reviews
        for opinion in review.opinions
        if opinion.target or gold.family == "semeval16"
    )
    assert tuple(map(found.__getitem__, ("positive", "neutral", "negative", "conflict"))) == counts


def test_every_public_set_is_read_in_its_family(data):
    families = {"mams": "semeval14"} | dict.fromkeys(
        ["aste", "asqp", "oats", "phone", "shoes", "restaurant", "opener", "multibooked"], "tuples"
    )
    paths = [*data.glob("labelled/*/test.*"), *data.glob("never-train/*/*")]
    assert len(paths) > 30
    for path in paths:
        if path.parent.name == "banking77":  # it has intents, and no opinions
            continue
        gold, prefix = read_labelled(path), path.parent.name.split("-")[0]
        assert gold.family == families.get(prefix, prefix), path
        assert any(o.polarity or o.kind for one in gold.reviews for o in one.opinions), path
