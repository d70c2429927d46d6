import json
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectlens import AspectlensError, Opinion, Review, Span
from aspectlens.files.checked import mark_of
from aspectlens.files.reading.source import open_source
from aspectlens.labels import conversion
from aspectlens.labels.formats import read_labelled, read_opinions

TEXT = "😀 Good food, slow\nservice."
FOOD, GOOD, SERVICE = Span("food", 7, 11), Span("Good", 2, 6), Span("service", 18, 25)
REVIEW = Review(
    TEXT,
    [
        Opinion(FOOD, GOOD, "taste", "positive", 0.9, 0.8),
        Opinion(SERVICE, polarity="negative"),
        Opinion(topic="price: level", polarity="neutral"),
    ],
    "a1",
    meta={"stars": 4, "text": "a title"},
    model="some-model",
)
PIECES = ["food", "é", "😀", " ", "  ", "\n", "\r\n", "\t", "\x1b", ",", "<", "&", '"', "####", "$"]


@st.composite
def reviews(draw):
    text = "so " + "".join(draw(st.lists(st.sampled_from(PIECES), max_size=8)))
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = st.none() | edges.map(lambda pair: Span.of(text, *pair))
    topics = st.sampled_from([None, "price", "A#B", "positive", "a: b", "<é>", "a (praise)"])
    polarities = st.sampled_from([None, "positive", "neutral", "negative", "conflict"])
    kinds = st.sampled_from([None, "problem", "verdict"])
    questions = st.sampled_from([None, "Why?", "positive"])
    opinions = st.builds(
        Opinion, spans, spans, topics, polarities, kind=kinds, quote=spans, question=questions
    )
    return Review(text, draw(st.lists(opinions, max_size=3)), "7")


def converted(folder, given, name):
    notices = []
    conversion.convert(given, name, folder / "out", notices.append)
    with open_source(str(folder / "out")) as source:
        return list(read_opinions(source, notices.append)), " ".join(notices)


@pytest.mark.parametrize("name", [name for name in conversion.FORMATS if name != "table"])
@given(reviews())
def test_what_a_format_holds_is_read_back(tmp_path_factory, name, review):
    wanted = list(filter(None, map(conversion.FORMATS[name].held, [REVIEW, review])))
    found, _ = converted(tmp_path_factory.mktemp("out"), [REVIEW, review], name)
    assert [(r.text, r.opinions) for r in found] == [(r.text, r.opinions) for r in wanted]


@given(reviews())
def test_a_triplet_keeps_its_words_when_its_text_is_respaced(review):
    def letters(opinion):
        spans = (opinion.target, opinion.evidence)
        return tuple(span and "".join(span.text.replace("\x1b", "").split()) for span in spans)

    kept = conversion.FORMATS["aste"].held(review).opinions
    judged = (o for o in review.opinions if o.polarity not in (None, "conflict"))
    assert set(map(letters, kept)) == set(filter(all, map(letters, judged)))


@pytest.mark.parametrize(
    ("name", "content", "losses"),
    [
        ("aste", "food , slow service.####[([2], [1], 'POS')]\n", "opinions (2), targets (1)"),
        ("pyabsa", "Good $T$, slow service.\nfood\nPositive\n", "opinions (1), evidence spans (1)"),
        ("semeval", 'target="food" category="taste" polarity="positive" from="7"', "evidence"),
        ("semeval14", '<aspectCategory category="taste" polarity="positive" />', "links between"),
        ("label-studio", '"start": 7, "end": 11, "text": "food"', "them: confidences (1)."),
    ],
)
def test_each_format_says_what_it_left_out(tmp_path, name, content, losses):
    _, notice = converted(tmp_path, [REVIEW], name)
    assert content in (tmp_path / "out").read_text("utf-8")
    assert losses in notice


def test_label_studio_keeps_the_columns_and_takes_results_as_predictions(tmp_path):
    [found], _ = converted(tmp_path, [REVIEW], "label-studio")
    assert replace(found, opinions=[]) == replace(REVIEW, opinions=[])


def test_a_quote_in_label_studio_belongs_to_what_it_is_linked_to(tmp_path):
    text = "Tea hot but dear"

    def region(words, control, label):
        value = {"start": text.index(words), "end": text.index(words) + len(words)}
        return {
            "id": words,
            "type": "labels",
            "from_name": control,
            "value": value | {"labels": [label]},
        }

    parts = {
        "Tea": "target",
        "hot": "evidence",
        "dear": "evidence",
        "Tea hot": "quote",
        text: "quote",
    }
    result = [region(words, "part", part) for words, part in parts.items()]
    result += [region("Tea hot", "kind", "Praise"), region("dear", "label", "request")]
    links = [("Tea", "hot"), ("dear", "Tea"), ("hot", "Tea hot"), (text, "Tea")]
    result += [{"type": "relation", "from_id": one, "to_id": other} for one, other in links]
    task = {"annotations": [{"result": result}], "data": {"text": text}}
    (tmp_path / "export.json").write_text(json.dumps([task]))
    [review] = read_labelled(tmp_path / "export.json").reviews
    assert [(o.evidence.text, o.quote.text, o.kind, o.topic) for o in review.opinions] == [
        ("hot", "Tea hot", "praise", None),
        ("dear", text, None, "request"),
    ]


@pytest.mark.parametrize("shift", [0, 1], ids=["code points", "UTF-16 units"])
def test_an_export_from_a_simple_label_studio_project(tmp_path, shift):
    def region(start, end, words, label):
        value = {"start": start + shift, "end": end + shift, "text": words, "labels": [label]}
        return {"id": words, "type": "labels", "from_name": "label", "value": value}

    labelled = [region(7, 11, "food", "Positive"), region(13, 25, "slow\\nservice", "Staff")]
    skipped = {"was_cancelled": True, "result": []}
    tasks = [
        {"id": 4, "annotations": [{"result": labelled}, skipped], "data": {"review": TEXT}},
        {"id": 5, "annotations": [], "predictions": [12], "data": {"review": "Not yet seen"}},
    ]
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    [review] = read_labelled(tmp_path / "export.json").reviews
    assert review.id == "4" and mark_of(review)
    assert review.opinions == [
        Opinion(FOOD, polarity="positive"),
        Opinion(Span("slow\nservice", 13, 25), topic="Staff"),
    ]


def test_label_studio_offsets_that_went_through_a_data_frame(tmp_path):
    def read(start, end):
        value = {"start": start, "end": end, "text": "food", "labels": ["Positive"]}
        result = [{"id": "a", "type": "labels", "value": value}]
        task = {"annotations": [{"result": result}], "data": {"text": TEXT}}
        (tmp_path / "export.json").write_text(json.dumps([task]))
        return read_labelled(tmp_path / "export.json").reviews[0].opinions

    assert read(7.0, "11") == [Opinion(FOOD, polarity="positive")]
    with pytest.raises(AspectlensError, match=r"task 1: .*the offset 7\.5 is not a whole number"):
        read(7.5, 11)


def test_aste_lines_that_end_in_a_bare_carriage_return(tmp_path):
    (tmp_path / "a.txt").write_text("Hot tea####[([1], [0], 'POS')]\rSo so####[]\r")
    assert [r.text for r in read_labelled(tmp_path / "a.txt").reviews] == ["Hot tea", "So so"]


def test_numbered_polarities_in_a_pyabsa_file(tmp_path):
    path = tmp_path / "train.raw"
    path.write_text("Bad $T$ , good tea\r\nsoup\r\n-1\r\n\r\nBad soup , good $T$\r\ntea\r\n1\r\n")
    [review] = read_labelled(path).reviews
    found = [(opinion.target.start, opinion.polarity) for opinion in review.opinions]
    assert (review.text, found) == ("Bad soup , good tea", [(4, "negative"), (16, "positive")])
    path.write_text("Good $T$\ntea\n2\n")
    with pytest.raises(AspectlensError, match="line 1: the polarity 2"):
        read_labelled(path)


def test_a_pyabsa_entry_may_lack_its_placeholder(tmp_path):
    entries = ["Lovely Bistro!\nbistro\nPositive", "Too slow\nservice\nNegative", "Ok $T$\ntea\n0"]
    (tmp_path / "test.dat").write_text("\n".join(entries))
    assert [review.opinions for review in read_labelled(tmp_path / "test.dat").reviews] == [
        [Opinion(Span("Bistro", 7, 13), polarity="positive")],
        [Opinion(polarity="negative")],
        [Opinion(Span("tea", 3, 6), polarity="neutral")],
    ]


def test_semeval_labels_on_a_whole_review(fixtures, tmp_path):
    path = fixtures / "review-level-labels.xml"
    whole = Opinion(topic="FOOD#QUALITY", polarity="positive")
    assert read_labelled(path).reviews == [Review("Great food.", [whole], "1")]
    label = '<Opinion target="tea" from="5" to="8" polarity="negative"/>'
    more = f"<sentence><text>Cold tea.</text><Opinions>{label}</Opinions></sentence></sentences>"
    (tmp_path / "a.xml").write_text(path.read_text().replace("</sentences>", more))
    tea = Opinion(Span("tea", 17, 20), polarity="negative")
    assert read_labelled(tmp_path / "a.xml").reviews == [
        Review("Great food. Cold tea.", [tea, whole], "1")
    ]


def test_semeval14_holds_no_label_without_a_polarity(tmp_path):
    given = Review(TEXT, [Opinion(FOOD), Opinion(SERVICE, polarity="negative")])
    [review], notices = converted(tmp_path, [given], "semeval14")
    assert review.opinions == given.opinions[1:] and "opinions (1)" in notices


def test_label_studio_predictions_that_are_only_ids_are_counted(tmp_path):
    task = {"data": {"text": TEXT}, "annotations": [], "predictions": [17]}
    (tmp_path / "export.json").write_text(json.dumps([task]))
    notices = []
    with open_source(str(tmp_path / "export.json")) as source:
        [review] = read_opinions(source, notices.append)
    assert not review.opinions and notices[0].startswith("Tasks that come without opinions: 1.")


def test_the_command_goes_through_every_format_and_back(cli, tmp_path):
    line = "The soup is hot .####[([1], [3], 'POS')]\n"
    (tmp_path / "0.txt").write_text(line)
    names = ["0.txt", "1.XLSX", "2.json", "3.csv", "4.jsonl", "5.parquet"]
    for before, after in pairwise(names):
        cli("convert", before, "-o", after)
    assert "--to" in cli("convert", names[-1], "-o", "6.txt", expect=2).stderr
    cli("convert", names[-1], "-o", "6.txt", "--to", "ASTE")
    again = cli("convert", "6.txt", "-o", "-", "--to", "aste")
    assert (again.stdout, again.stderr) == (line, "")
