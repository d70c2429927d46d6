"""A table of results, as a person leaves it after correcting some reviews."""

import json

import pytest

from aspectlens import AspectlensError
from aspectlens.labels.formats import read_labelled

HEADER = (
    "review_id,review_text,status,target,evidence,polarity,polarity_confidence,checked,model,shop"
)


def labels(tmp_path, *rows):
    (tmp_path / "table.csv").write_text("\n".join([HEADER, *rows]), "utf-8")
    return {
        review.id: [(o.target and o.target.start, o.polarity) for o in review.opinions]
        for review in read_labelled(tmp_path / "table.csv").reviews
    }


def test_a_mark_on_one_row_takes_its_whole_review_and_no_other(tmp_path):
    assert labels(
        tmp_path,
        "1,Good tea but bad soup,ok,tea,Good,positive,0.5,,m,A",
        "2,Rated 5/5,ok,05-May,,positive,0.6,FALSE,m,A",
        "1,Good tea but bad soup,ok,soup,bad,Negative,0.7,✓,m,A",
        "3,It is a cafe,ok,,,,,yes,m,A",
    ) == {"1": [(5, "positive"), (17, "negative")], "3": []}


@pytest.mark.parametrize("typed", [",", "1,", ",Good tea but bad soup", "1,Good tea but bad soup"])
def test_an_added_row_joins_its_review(tmp_path, typed):
    written, added = "1,Good tea but bad soup,ok,,,,,,m,A", f"{typed},,soup,,neg,,x,,"
    other = ["2,Fine,ok,,,,,,m,B"] * (typed != ",")
    assert labels(tmp_path, written, *other, added) == {"1": [(17, "negative")]}


def test_a_cleared_row_deletes_its_opinion(tmp_path):
    rows = ["1,Good tea,ok,tea,,positive,0.5,x,m,A", "1,Good tea,ok,,,,0.9,,m,A"]
    assert labels(tmp_path, *rows) == {"1": [(5, "positive")]}


def test_a_word_that_stands_twice_is_taken_nearest_to_its_evidence(tmp_path):
    row = "1,I had the tea and the tea was cold,ok,tea,cold,negative,,x,m,A"
    assert labels(tmp_path, row) == {"1": [(22, "negative")]}


def test_every_bad_label_is_listed(tmp_path):
    rows = ["1,Good tea,ok,tee,,positive,,x,m,A", "2,Fine,ok,,,,,x,m,A", "3,Bad,ok,,,awful,,x,m,A"]
    with pytest.raises(AspectlensError, match="line 2: 'tee' is not in the text") as caught:
        labels(tmp_path, *rows)
    [note] = caught.value.__notes__
    assert "line 4: 'awful' is not a polarity" in note


def test_evaluate_scores_the_checked_reviews_only(cli, tmp_path):
    right = "1,Good tea,ok,tea,,positive,,{},m,A"
    (tmp_path / "found.csv").write_text(f"{HEADER}\n{right.format('')}\n2,Bad,ok,,,neu,,,m,A")
    (tmp_path / "gold.csv").write_text(f"{HEADER}\n{right.format('x')}\n2,Bad,ok,,,pos,,,m,A")
    result = cli("evaluate", "gold.csv", "--predictions", "found.csv", "--json")
    accuracy = json.loads(result.stdout)["polarity_accuracy"]
    assert (accuracy["value"], accuracy["count"]) == (100, 1)
