import io
import json

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectlens import AspectlensError
from aspectlens.files.reading.results import open_results
from aspectlens.files.reading.source import open_source

TEXTS = ["The lid rattles when it boils", "It looks good on the shelf", "The cord is too short"]
REVIEWS = [{"text": text, "rating": stars} for stars, text in enumerate(TEXTS, 1)]
WRAPPINGS = [
    lambda inner: {"data": inner, "message": "All the reviews were found"},
    lambda inner: [inner, {"error": "There is no such page"}] if isinstance(inner, dict) else inner,
    lambda inner: {"page": inner, "links": [{"title": "Go to the next page"}]},
    lambda inner: {"B0017": inner},
]


def texts(read, document, **options):
    return [review.text for review in read(json.dumps(document), "a.json", **options)]


@given(st.lists(st.sampled_from(WRAPPINGS), max_size=5))
def test_reviews_are_found_at_any_depth(read, wrappings):
    document = REVIEWS
    for wrap in wrappings:
        document = wrap(document)
    assert texts(read, document) == TEXTS


def test_a_parents_fields_stay_beside_each_review(read):
    products = [
        {"name": "Kettle", "rating": 4.5, "reviews": REVIEWS[:2]},
        {"name": "Pan", "rating": None, "reviews": []},
        {"name": "Toaster", "rating": 3.5, "reviews": REVIEWS[2:]},
    ]
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(products), file)
    for reviews in (read(json.dumps(products), "a.json"), read(file.getvalue(), "a.parquet")):
        assert [review.text for review in reviews] == TEXTS
        assert reviews[2].meta == {"rating": 3, "name": "Toaster", "parent.rating": 3.5}


def test_lists_under_names_are_all_read(read):
    reviews = read(json.dumps({"Kettle": REVIEWS[:2], "Pan": [], "Mug": REVIEWS[2:]}), "a.json")
    assert [review.meta["key"] for review in reviews] == ["Kettle", "Kettle", "Mug"]


def test_comments_under_a_review_are_no_reviews(read):
    comments = [{"text": f"I have had the very same trouble {n} times now"} for n in range(9)]
    assert texts(read, [{"text": text, "comments": comments} for text in TEXTS]) == TEXTS


def test_a_page_with_one_review_may_hold_it_without_a_list(read):
    pages = [{"feed": {"entry": REVIEWS[:2]}}, {"feed": {"entry": REVIEWS[2]}}]
    assert texts(read, pages) == TEXTS


def test_reviews_may_be_bare_strings(read):
    assert texts(read, {"tags": ["steel"], "name": "A kettle", "reviews": TEXTS}) == TEXTS


def test_another_list_is_announced_and_can_be_chosen(read):
    document, notices = {"reviews": REVIEWS, "featured": REVIEWS[1:]}, []
    assert texts(read, document, notices=notices) == TEXTS
    assert "'featured.text'" in notices[0]
    assert texts(read, document, text_columns=("featured.text",)) == TEXTS[1:]


@pytest.mark.parametrize("name", ["attributes.body", "body", "data.attributes.body"])
def test_a_nested_field_is_named_by_its_path(read, name):
    items = [{"attributes": {"body": text, "text": "Something else"}} for text in TEXTS]
    assert texts(read, {"data": items}, text_columns=(name,)) == TEXTS


@pytest.mark.parametrize(
    "document",
    [
        {"message": "No reviews were found for this app", "data": []},
        {"feed": {"rights": {"label": "Copyright of the store and its owners"}}},
    ],
)
def test_an_empty_page_is_no_review(read, document):
    with pytest.raises(AspectlensError, match="no list of reviews"):
        texts(read, document)


def test_records_stay_whole_inside_an_object(tmp_path):
    record = {"text": TEXTS[0], "meta": {"shop": "Leeds"}, "opinions": [{"topic": "lid"}]}
    for document in (record, [record], {"count": 1, "results": [record]}):
        (tmp_path / "a.json").write_text(json.dumps(document))
        with open_source(str(tmp_path / "a.json")) as source:
            [review] = open_results(source, print)
        assert (review.meta, review.opinions[0].topic) == ({"shop": "Leeds"}, "lid")


def test_a_review_with_no_text_is_still_a_row(read):
    assert texts(read, {"reviews": [{"text": None}, *REVIEWS]}) == ["", *TEXTS]
