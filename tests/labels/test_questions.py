from aspectlens import Opinion, Review
from aspectlens.labels.questions import with_questions
from aspectlens.records import answers_of
from aspectlens.text.search import locate


def review(text, *quotes_and_questions, confidence=None):
    return Review(
        text,
        [
            Opinion(quote=locate(text, quote), question=question, detection_confidence=confidence)
            for quote, question in quotes_and_questions
        ],
    )


def answered(*reviews):
    return [
        [(answer.question, one.text[answer.start : answer.end]) for answer in answers_of(one)]
        for one in with_questions(reviews)
    ]


def test_each_line_answers_the_question_of_its_opinions():
    given = review("Fine\nThe pay. Yes\nLong hours", ("pay", "pros"), ("Long hours", "cons"))
    assert answered(given) == [[("pros", "The pay. Yes"), ("cons", "Long hours")]]


def test_a_heading_is_left_for_the_model_to_find():
    headed, asked = (
        review("Cons: wifi", ("wifi", "Cons")),
        review("no cons but wifi", ("wifi", "cons")),
    )
    assert answered(headed, asked) == [[], [("cons", "no cons but wifi")]]


def test_a_files_only_question_holds_for_added_rows_and_non_answers():
    found = [review("Wifi", ("Wifi", "Why?")), review("Beds", ("Beds", "Why?"))]
    others = [review("Lifts", ("Lifts", None)), review("Nothing")]
    assert answered(*found, *others)[2:] == [[("Why?", "Lifts")], [("Why?", "Nothing")]]
    assert answered(found[0], others[0])[1] == []


def test_a_line_that_a_model_read_under_no_question_stays_so():
    given = review("Bad stay\nWifi\nMore", ("Bad stay", None), ("Wifi", "Why?"), confidence=0.9)
    assert answered(given) == [[("Why?", "Wifi"), ("Why?", "More")]]
