import json
from itertools import cycle

import pytest
from hypothesis import given
from hypothesis import strategies as st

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
        ("hotel_name,hotel_review", f"The Old Mill by the River,{PROSE}"),
        ("score,score_reason", f"4,{PROSE}"),
        ("comments,Manager Comments", f"{PROSE},Passed on to the kitchen team"),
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
    with pytest.raises(AspectlensError, match=r"'comment', 'feedback'.*--text-column"):
        read(f"id,comment,feedback\n1,It boils very fast,{PROSE}\n")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("response", ["We have passed this on to the team", "Our fitter will call you today"]),
        ("owner_answer", ["It should not do that at all", "Ours are built to last for years"]),
        ("message", ["Dear Al, we are so sorry to hear it", "Thank you for your kind words"]),
        ("text", ["Review from a verified buyer"] * 2),
        ("comments", ["See my last mail", *[""] * 5]),
    ],
)
def test_a_reply_a_constant_or_a_nearly_empty_column_is_never_taken(read, name, cells):
    texts = [f"{PROSE} {'again ' * n}" for n in range(6)]
    rows = "".join(f'"{cell}",{text}\n' for cell, text in zip(cycle(cells), texts))
    column = "review" if name == "response" else "said"
    assert [review.text for review in read(f"{name},{column}\n{rows}")] == texts


def test_a_response_with_no_review_beside_it_is_the_customers(read):
    content = f"question,response\nWhat went wrong?,{PROSE}\nWhat went well?,It boils fast\n"
    assert read(content)[0].text == PROSE


@pytest.mark.parametrize("name", ["review", "caption"])
def test_a_response_beside_a_review_is_the_owners(read, name):
    text = "Good food" if name == "review" else PROSE
    content = f"{name},response\n{text},Our chef will be told of this\n{text} again,\n"
    assert read(content)[0].text == text


def answers(review):
    return [(answer.question, review.text[answer.start : answer.end]) for answer in review.answers]


def test_each_answer_keeps_its_question(read):
    content = f"Title,Pros,Cons\nMeh,Boils fast,{PROSE}\nFine,N/A,Too loud\nOk,-,No Negative\n"
    both, one, neither = read(content)
    assert answers(both) == [("Pros", "Boils fast"), ("Cons", PROSE)]
    assert (one.text, answers(one), neither.text) == ("Too loud", [("Cons", "Too loud")], "")
    titled = read(content, text_columns=("title", "cons"))[0]
    assert (titled.text, answers(titled)) == (f"Meh\n{PROSE}", [("Cons", PROSE)])


def test_comments_on_several_things_are_all_read(read):
    [review] = read(f"Food comments,Room comments\nThe soup was cold,{PROSE}\n")
    assert answers(review) == [("Food comments", "The soup was cold"), ("Room comments", PROSE)]


@given(st.lists(st.text("ab é😀\n", max_size=6), min_size=2, max_size=4))
def test_answers_stand_where_their_offsets_say(read, cells):
    row = {f"Question {n}?": cell for n, cell in enumerate(cells)}
    [review] = read(json.dumps([row | {"n": 1}]), "a.json", text_columns=tuple(row))
    assert answers(review) == [(name, cell) for name, cell in row.items() if cell.strip()]


def test_an_option_gives_another_question(read):
    content = f"asked,review\nWhat went wrong?,{PROSE}\n,It boils fast\n"
    assert answers(read(content, question="Why?")[1]) == [("Why?", "It boils fast")]
    asked, unasked = read(content, question_column="Asked")
    assert (answers(asked), answers(unasked)) == ([("What went wrong?", PROSE)], [])
    with pytest.raises(AspectlensError, match="either --question or --question-column"):
        read(content, question="Why?", question_column="asked")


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


def test_a_column_of_lists_is_refused(read):
    content = '{"id": 1, "marks": [3, 4]}\n'
    with pytest.raises(AspectlensError, match="'marks' holds lists"):
        read(content, "reviews.jsonl", text_columns=("marks",))
