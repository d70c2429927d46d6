import pytest

from aspectlens import AspectlensError

PROSE = "The lid rattles when it boils"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("review_title,review_text,review_date", f"A fine little kettle,{PROSE},May"),
        ("content,replyContent", f"{PROSE},We are sorry to hear about that"),
        ("feedback,verified_reviews", f"1,{PROSE}"),
        ("reviews.rating,reviews.text", f"4,{PROSE}"),
        ("product name,Anything else?", f"Steel kettle with a whistle,{PROSE}"),
        ("url,q7", f"https://shop.example/a/b,{PROSE}"),
    ],
)
def test_the_text_column_is_found(read, header, row):
    assert read(f"{header}\n{row}\n")[0].text == PROSE


def test_the_choice_is_announced(read):
    notices = []
    read(f"stars,Comment\n4,{PROSE}\n", notices=notices)
    assert notices == ["Text column: 'Comment'"]


def test_two_likely_columns_are_both_named(read):
    with pytest.raises(AspectlensError, match=r"'pros', 'cons'.*--text-column"):
        read(f"id,pros,cons\n1,It boils very fast,{PROSE}\n")


def test_chosen_columns_are_joined_and_leave_the_meta(read):
    content = "Key,Title,Body,stars\na7,Meh,Too loud,2\nb8,,Fine,4\n"
    reviews = read(content, text_columns=("title", "body"), id_column="key")
    assert [(review.id, review.text, review.meta) for review in reviews] == [
        ("a7", "Meh\nToo loud", {"stars": "2"}),
        ("b8", "Fine", {"stars": "4"}),
    ]


def test_an_unknown_column_lists_the_real_ones(read):
    with pytest.raises(AspectlensError, match=r"no column 'txt'.*'id', 'review'"):
        read("id,review\n1,Fine\n", text_columns=("txt",))


@pytest.mark.parametrize(
    ("name", "rows", "column"),
    [
        ("alexa.tsv", 3150, "verified_reviews"),
        ("amazon-india.csv", 2782, "review"),
        ("bank-app.csv", 1660, "content"),
        ("airline.csv", 1000, "reviews"),
        ("doorbell.xlsx", 50, "review_text"),
        ("cars.csv", 5, "Review"),
        ("restaurants-es.csv", 3746, "text"),
    ],
)
def test_real_exports_need_no_option(read, data, name, rows, column):
    notices = []
    assert len(read(data / "exports" / name, notices=notices)) == rows
    assert f"Text column: {column!r}" in notices


def test_a_column_of_nested_objects_is_refused(read):
    content = '{"id": 1, "review": {"text": "Boils fast", "stars": 3}}\n'
    with pytest.raises(AspectlensError, match="'review' holds objects"):
        read(content, "reviews.jsonl", text_columns=("review",))
