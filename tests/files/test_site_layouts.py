"""Made-up reviews in the layouts of real sites, scrapers and survey tools."""

import csv
import io
import json
from itertools import cycle, islice, product

import pytest

from aspectlens.insights.columns import Columns, find_columns

THINGS = ["room", "checkout", "delivery", "coffee", "search", "manual", "parking", "support"]
FAULTS = ["was slow", "is confusing", "costs too much", "broke twice", "never worked for me"]
MERITS = ["was quick", "is clear", "is good value", "never failed", "was a nice surprise"]
BAD = [f"The {thing} {fault}" for fault, thing in product(FAULTS, THINGS)]
GOOD = [f"Our {thing} {merit}" for merit, thing in product(MERITS, THINGS)]
TITLES = [f"A word on the {thing}" for thing in THINGS]
REPLIES = [f"Thank you for telling us about the {thing}. We will look into it." for thing in THINGS]
NAMES = [f"{first} {last}" for first, last in product(["Ana Lu", "Bo", "Cy Jo"], ["Ash", "Fen"])]
SHOPS = ["The Copper Pot Dining Room", "The Old Mill Bar and Grill"]
BLURBS = [f"{shop} has served seasonal food beside the river for thirty years." for shop in SHOPS]
DAYS = [f"2024-{month:02}-{month + 13}" for month in range(1, 13)]
TIMES = [f"{day}T10:00:00Z" for day in DAYS]
US_TIMES = [f"{month}/{month + 13}/2024 10:00:00" for month in range(1, 13)]
SECONDS = [1_700_000_000 + 900_000 * n for n in range(12)]
AGES = ["a week ago", "3 months ago", "Edited a year ago"]
SCRAPED = ["2025-01-10T08:00:00Z"]
STARS, TENS, IDS = [5, 1, 3, 4, 2], [10, 0, 7, 9, 4], list(range(1001, 1100))
AGREEMENT = ["Neither agree nor disagree", "Strongly agree", "Somewhat disagree"]
HABITS = ["I use it a few times a week", "I have only used it once or twice"]
TICKED = ["Web shop;Phone app", "Phone app;In a store;Web shop", "In a store", "Web shop"]
RECOMMEND = "How likely are you to recommend us to a friend or colleague?"


def some(values, every):
    """Filled only in every so many rows, the first included."""
    return [cell for value in values for cell in [value, *[None] * (every - 1)]]


def rows_of(template, count):
    """A list in the template gives the rows' values in turn; a tuple stays a list."""

    def value(node, number):
        if isinstance(node, dict):
            return {key: value(inner, number) for key, inner in node.items()}
        if isinstance(node, tuple):
            return [value(inner, number) for inner in node]
        return next(islice(cycle(node), number, None)) if isinstance(node, list) else node

    return [value(template, number) for number in range(count)]


def as_csv(rows):
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue()


def table(columns, *more_header_rows, header=None):
    def saved(count):
        rows = [row.values() for row in rows_of(columns, count)]
        return "export.csv", as_csv([header or columns, *more_header_rows, *rows])

    return saved


def document(template, wrap=list):
    return lambda count: ("export.json", json.dumps(wrap(rows_of(template, count)), indent=1))


def label(value):
    return {"label": value}


def typeform(kind, code, value):
    held = {"long_text": "text", "short_text": "text", "nps": "number"}.get(kind, "choice")
    return {"field": {"id": code, "type": kind, "ref": code}, "type": held, held: value}


# Each with its questions, date column and rating column. None is a text that answers no question.
# fmt: off
LAYOUTS = {
    "Play Console": (table({
        "Package Name": "com.example.shop", "App Version Name": "3.1", "Device": NAMES,
        "Review Submit Date and Time": TIMES, "Review Submit Millis Since Epoch": SECONDS,
        "Review Last Update Date and Time": TIMES, "Star Rating": STARS, "Review Title": None,
        "Review Text": some(BAD, 4), "Developer Reply Date and Time": TIMES,
        "Developer Reply Text": REPLIES,
    }), [None], "Review Submit Date and Time", "Star Rating"),
    "Play scraper": (document({
        "userName": NAMES, "content": BAD, "score": STARS, "thumbsUpCount": TENS,
        "repliedAt": TIMES, "at": TIMES, "replyContent": REPLIES,
    }), [None], "at", "score"),
    "Play API": (document({
        "reviewId": IDS, "authorName": NAMES, "comments": (
            {"userComment": {"text": BAD, "lastModified": {"seconds": SECONDS, "nanos": 0},
                             "starRating": STARS}},
            {"developerComment": {"text": REPLIES, "lastModified": {"seconds": SECONDS}}},
        ),
    }, lambda items: {"reviews": items, "tokenPagination": {"nextPageToken": "x"}}),
        [None], "userComment.lastModified.seconds", "userComment.starRating"),
    "App Store feed": (document({
        "author": {"name": label(NAMES)}, "updated": label(TIMES), "im:rating": label(STARS),
        "im:version": label("4.2.1"), "title": label(TITLES),
        "content": {"label": BAD, "attributes": {"type": "text"}}, "im:voteSum": label(TENS),
    }, lambda items: {"feed": {
        "entry": items, "updated": label(SCRAPED[0]), "title": label("Store: Customer Reviews"),
        "link": [{"attributes": {"rel": "self", "href": "https://example.com"}}],
    }}), [None], "updated.label", "im:rating.label"),
    "App Store Connect": (document({
        "type": "customerReviews", "id": IDS,
        "attributes": {"rating": STARS, "title": TITLES, "body": BAD, "createdDate": TIMES},
    }, lambda items: {"data": items, "included": rows_of({
        "type": "customerReviewResponses", "id": IDS,
        "attributes": {"responseBody": REPLIES, "lastModifiedDate": TIMES, "state": "PUBLISHED"},
    }, 8)}), [None], "attributes.createdDate", "attributes.rating"),
    "App Store scraper": (document({
        "date": TIMES, "review": BAD, "rating": STARS, "title": TITLES,
        "developerResponse": {"id": IDS, "body": REPLIES, "modified": TIMES},
    }), [None], "date", "rating"),
    "Steam": (document({
        "recommendationid": IDS, "review": BAD,
        "author": {"playtime_at_review": [40_000, 41_000], "last_played": SECONDS},
        "timestamp_updated": SECONDS, "timestamp_created": SECONDS, "voted_up": [True, False],
        "votes_up": TENS, "weighted_vote_score": ["0.52", 0], "developer_response": REPLIES,
    }, lambda items: {"success": 1, "query_summary": {"review_score": 8}, "reviews": items}),
        [None], "timestamp_created", "voted_up"),
    "Steam scraper": (table({
        "date_posted": DAYS, "hour_played": IDS, "review": BAD, "title": SHOPS,
        "recommendation": ["Recommended", "Not Recommended"],
    }), [None], "date_posted", "recommendation"),
    "Google Places": (document({
        "relativePublishTimeDescription": AGES, "rating": STARS,
        "text": {"text": GOOD, "languageCode": "en"},
        "originalText": {"text": BAD, "languageCode": "en"}, "publishTime": TIMES,
    }, lambda items: {"rating": 4.4, "editorialSummary": {"text": BLURBS[0]}, "reviews": items}),
        [None], "publishTime", "rating"),
    "Google Business Profile": (document({
        "reviewer": {"displayName": NAMES}, "starRating": ["FIVE", "ONE", "THREE"],
        "comment": some(BAD, 2), "updateTime": TIMES, "createTime": TIMES,
        "reviewReply": {"comment": REPLIES, "updateTime": TIMES},
    }, lambda items: {"reviews": items, "averageRating": 4.1}), [None], "createTime", "starRating"),
    "Google Takeout": (document({
        "geometry": {"coordinates": (1.5, 2.5), "type": "Point"},
        "properties": {
            "date": TIMES, "five_star_rating_published": STARS,
            "location": {"address": BLURBS, "name": SHOPS}, "review_text_published": some(BAD, 2),
            "questions": ({"question": "Meal type", "selected_option": "Dinner for two"},),
        },
    }, lambda items: {"type": "FeatureCollection", "features": items}),
        [None], "properties.date", "properties.five_star_rating_published"),
    "Outscraper table": (table({
        "query": BLURBS, "name": SHOPS, "reviews": [120, 85], "rating": [4.4, 3.9],
        "author_title": NAMES, "review_text": some(BAD, 2), "review_questions": "{'Food': '5'}",
        "owner_answer": REPLIES, "owner_answer_timestamp": SECONDS, "review_rating": STARS,
        "review_timestamp": SECONDS, "review_likes": TENS,
    }), [None], "review_timestamp", "review_rating"),
    "Outscraper API": (document({
        "review_text": BAD, "owner_answer": REPLIES, "review_rating": STARS,
        "review_datetime_utc": US_TIMES,
    }, lambda items: {"status": "Success", "data": [
        {"name": shop, "description": blurb, "rating": 4.4, "reviews": 9, "reviews_data": part}
        for shop, blurb, part in zip(SHOPS, BLURBS, [items[:2], items[2:]], strict=True)
    ]}), [None], "review_datetime_utc", "review_rating"),
    "Maps scraper": (table({
        "title": SHOPS, "totalScore": [4.4, 3.9], "scrapedAt": SCRAPED, "publishAt": AGES,
        "publishedAtDate": TIMES, "responseFromOwnerText": REPLIES, "responseFromOwnerDate": TIMES,
        "reviewDetailedRating/Food": STARS, "stars": STARS, "text": some(BAD, 2),
        "textTranslated": some(GOOD, 2), "reviewContext/Meal type": ["Dinner", "Lunch"],
    }), [None], "publishedAtDate", "stars"),
    "Maps search API": (document({
        "rating": STARS, "date": AGES, "iso_date": TIMES, "snippet": BAD,
        "extracted_snippet": {"original": BAD}, "response": {"date": AGES, "snippet": REPLIES},
    }, lambda items: {
        "search_metadata": {"created_at": SCRAPED[0]}, "place_info": {"rating": 4.4},
        "topics": [{"keyword": thing, "mentions": 3} for thing in THINGS], "reviews": items,
    }), [None], "iso_date", "rating"),
    "Trustpilot page": (document({
        "text": BAD, "rating": STARS, "title": TITLES, "consumer": {"displayName": NAMES},
        "labels": {"verification": {"createdDateTime": TIMES}},
        "dates": {"experiencedDate": TIMES, "publishedDate": TIMES, "updatedDate": None},
        "reply": {"message": REPLIES, "publishedDate": TIMES},
    }, lambda items: {"props": {"pageProps": {
        "businessUnit": {"displayName": SHOPS[0], "trustScore": 4.3, "stars": 4.5},
        "reviews": items, "translations": {f"phrase-{n}": BLURBS[0] for n in range(500)},
    }}}), [None], "dates.publishedDate", "rating"),
    "Trustpilot export": (table({
        "Review Id": IDS, "Date of Experience": DAYS, "Review Created (UTC)": TIMES,
        "Review Username": NAMES, "Review Title": TITLES, "Review Content": BAD,
        "Review Stars": STARS, "Company Response": REPLIES, "Company Reply Date (UTC)": TIMES,
    }), [None], "Review Created (UTC)", "Review Stars"),
    "Glassdoor": (table({
        "firm": SHOPS, "date_review": DAYS, "job_title": ["Senior Data Engineer", *NAMES],
        "current": ["Current Employee, more than 1 year", "Former Employee, less than 1 year"],
        "work_life_balance": STARS, "overall_rating": STARS, "recommend": ["v", "x"],
        "headline": TITLES, "pros": GOOD, "cons": BAD, "advice_to_management": some(TITLES, 5),
    }), ["pros", "cons", "advice_to_management"], "date_review", "overall_rating"),
    "Glassdoor API": (document({
        "reviewDateTime": TIMES, "ratingCeo": "APPROVE", "ratingWorkLifeBalance": STARS,
        "ratingOverall": STARS, "jobTitle": {"text": NAMES}, "summary": TITLES, "pros": GOOD,
        "cons": BAD, "employerResponses": ({"response": REPLIES},),
    }, lambda items: [{"data": {"employerReviews": {"reviews": items}}}]),
        ["pros", "cons"], "reviewDateTime", "ratingOverall"),
    "Booking.com extranet": (table({
        "Review date": TIMES, "Guest name": NAMES, "Review title": TITLES, "Positive review": GOOD,
        "Negative review": BAD, "Review score": TENS, "Staff": TENS, "Property reply": REPLIES,
    }), ["Positive review", "Negative review"], "Review date", "Review score"),
    "Booking.com scraper": (document({
        "checkInDate": DAYS, "dislikedText": BAD, "likedText": GOOD, "hotelRating": [8.1, 8.7],
        "propertyResponse": REPLIES, "rating": TENS, "reviewDate": TIMES, "reviewTitle": TITLES,
        "roomInfo": SHOPS, "hotelRatingScores": ({"name": "Value for money", "score": 8.2},),
    }), ["dislikedText", "likedText"], "reviewDate", "rating"),
    "Booking.com data set": (table({
        "Hotel_Address": BLURBS, "Review_Date": DAYS, "Average_Score": [7.7, 8.1],
        "Negative_Review": BAD, "Review_Total_Negative_Word_Counts": TENS, "Positive_Review": GOOD,
        "Reviewer_Score": TENS, "days_since_review": ["3 days", "10 days"],
    }), ["Negative_Review", "Positive_Review"], "Review_Date", "Reviewer_Score"),
    "Amazon data set": (document({
        "overall": STARS, "reviewTime": ["09 13, 2009", "10 2, 2011"], "reviewerName": NAMES,
        "style": {"Format:": " Paperback"}, "reviewText": BAD, "summary": TITLES,
    }), [None], "reviewTime", "overall"),
    "Amazon products": (table({
        "dateAdded": TIMES, "name": BLURBS, "reviews.date": TIMES, "reviews.dateSeen": TIMES,
        "reviews.doRecommend": ["true", "false"], "reviews.rating": STARS, "reviews.text": BAD,
        "reviews.title": TITLES,
    }), [None], "reviews.date", "reviews.rating"),
    "Amazon scraper": (document({
        "productTitle": BLURBS, "ratingScore": STARS, "reviewTitle": TITLES,
        "reviewReaction": ["3 people found this helpful", "One person found this helpful"],
        "reviewedIn": ["Reviewed in India on 3 May 2024", "Reviewed in Italy on 9 June 2024"],
        "reviewDescription": BAD, "variant": ["Color: Deep Sea Blue", "Color: Bright Red"],
    }), [None], "reviewedIn", "ratingScore"),
    "Qualtrics": (table(
        {"StartDate": TIMES, "Status": "IP Address", "RecordedDate": TIMES, "Q1_NPS_GROUP": STARS,
         "Q1": TENS, "Q2": AGREEMENT, "Q3": GOOD, "gripes": BAD},
        ["Start Date", "Response Type", "Recorded Date", f"{RECOMMEND} - Group", RECOMMEND,
         "The staff were friendly.", "What went well?", "Tell us what went wrong."],
        [json.dumps({"ImportId": f"QID{n}"}) for n in range(8)],
    ), ["What went well?", "Tell us what went wrong."], "RecordedDate", f"Q1 | {RECOMMEND}"),
    "Qualtrics with two header rows": (table(
        {"StartDate": TIMES, "EndDate": TIMES, "Q1": STARS, "Q2": BAD},
        ["Start Date", "End Date", "Please rate your visit.", "Comments"],
    ), [None], "StartDate", "Q1 | Please rate your visit."),
    "SurveyMonkey": (table(
        {"id": IDS, "start": US_TIMES, "nps": TENS, "a": some(["Web shop"], 2),
         "b": some(["In a store"], 3), "other": some(SHOPS, 3), "good": GOOD, "bad": BAD},
        ["", "", "Response", "Web shop", "In a store", "Other (please specify)",
         "Open-Ended Response", "Open-Ended Response"],
        header=["Respondent ID", "Start Date", RECOMMEND, "Where do you buy?", "", "",
                "What do we do well?", "What could we do better?"],
    ), ["What do we do well?", "What could we do better?"], "Start Date", RECOMMEND),
    "Google Forms": (table({
        "Timestamp": US_TIMES, "What is your full name?": NAMES, "When did you attend?": DAYS,
        "The course was useful.": AGREEMENT, "Would you recommend the course?": ["Yes", "No"],
        "Please describe, in as much detail as you like, the parts of it that you enjoyed.": GOOD,
        "Suggestions": BAD, "Additional comments": some(TITLES, 4),
    }), [
        "Please describe, in as much detail as you like, the parts of it that you enjoyed.",
        "Suggestions", "Additional comments",
    ], "Timestamp", "Would you recommend the course?"),
    "Microsoft Forms": (table({
        "ID": IDS, "Start time": US_TIMES, "Completion time": US_TIMES, "Email": "anonymous",
        "Name": None, "Last modified time": None, "How would you rate the event?": STARS,
        "How did you hear about us?": ["From a friend", "On the web"],
        "Why did you give that score?": BAD,
    }), ["Why did you give that score?"], "Completion time", "How would you rate the event?"),
    "Typeform": (table({
        "#": IDS, RECOMMEND: TENS, "What's the main reason for your score?": BAD,
        "Response Type": "completed", "Start Date (UTC)": TIMES, "Stage Date (UTC)": None,
        "Submit Date (UTC)": TIMES, "Network ID": IDS,
    }), ["What's the main reason for your score?"], "Submit Date (UTC)", RECOMMEND),
    "Typeform API": (document({
        "token": IDS, "landed_at": TIMES, "submitted_at": TIMES, "calculated": {"score": 0},
        "answers": (
            typeform("short_text", "hVONk", NAMES), typeform("nps", "RUqkX", TENS),
            typeform("multiple_choice", "k6TP9", {"label": HABITS}),
            typeform("long_text", "to_improve", BAD), typeform("long_text", "JwWgg", GOOD),
        ),
    }, lambda items: {"total_items": 9, "items": items}),
        ["to_improve", "JwWgg"], "submitted_at", "nps | RUqkX"),
    "Typeform webhook": (document({"event_type": "form_response", "form_response": {
        "submitted_at": TIMES,
        "definition": {"fields": (
            {"id": "a", "title": RECOMMEND}, {"id": "b", "title": "Tell us why"},
        )},
        "answers": (typeform("nps", "a", TENS), typeform("long_text", "b", BAD)),
    }}), ["Tell us why"], "form_response.submitted_at", f"form_response.{RECOMMEND}"),
    "Google Forms API": (document({"createTime": TIMES, "answers": {
        "1a2b": {"questionId": "1a2b", "textAnswers": {"answers": ({"value": ["5", "1"]},)}},
        "3c4d": {"questionId": "3c4d", "textAnswers": {"answers": ({"value": BAD},)}},
    }}, lambda items: {"responses": items}), ["3c4d"], "createTime", None),
    "SurveyMonkey API": (document({"date_created": TIMES, "pages": ({"id": "1", "questions": (
        {"id": "2", "heading": RECOMMEND, "answers": ({"choice_id": "9", "simple_text": TENS},)},
        {"id": "3", "heading": "Where?", "answers": ({"choice_id": "7"}, {"choice_id": "8"})},
        {"id": "4", "heading": "Why?", "answers": ({"text": BAD},)},
    )},)}, lambda items: {"data": items}), ["Why?"], "date_created", RECOMMEND),
    "Jotform API": (document({"created_at": TIMES, "answers": {
        "1": {"text": "Our survey", "type": "control_head"},
        "2": {"text": "Rate us", "type": "control_rating", "answer": STARS},
        "3": {"text": "Why?", "type": "control_textarea", "answer": BAD},
    }}, lambda items: {"responseCode": 200, "content": items}), ["Why?"], "created_at", "Rate us"),
    "A rating in words": (table({
        "Timestamp": US_TIMES, "The course was useful.": AGREEMENT,
        "Would you recommend us?": ["Yes", "No"],
        "How satisfied are you?": ["Very satisfied", "Neutral", "Dissatisfied"], "Why?": BAD,
    }), ["Why?"], "Timestamp", "How satisfied are you?"),
    "Booking.com in French": (table({
        "Date du commentaire": TIMES, "Titre du commentaire": TITLES, "Commentaire positif": GOOD,
        "Commentaire négatif": BAD, "Note des commentaires": TENS, "Personnel": TENS,
        "Réponse de l'établissement": GOOD,
    }), ["Commentaire positif", "Commentaire négatif"],
        "Date du commentaire", "Note des commentaires"),
    "Booking.com with its HTML": (table({
        "reviewed_at": DAYS, "avg_rating": [8.1, 7.2], "rating": TENS, "review_text": BAD,
        "raw_review_text": [f"<p>{text}</p>" for text in BAD], "crawled_at": SCRAPED,
    }), [None], "reviewed_at", "rating"),
    "Etsy": (document({
        "reviewer": NAMES, "date_reviewed": US_TIMES, "star_rating": STARS, "message": BAD,
    }), [None], "date_reviewed", "star_rating"),
    "Hotjar": (table({
        "Number": IDS, "Date Submitted": TIMES, "Emotion (1-5)": STARS, "Message": BAD,
    }), [None], "Date Submitted", "Emotion (1-5)"),
    "MongoDB": (document({
        "text": BAD, "rating": {"$numberInt": ["5", "1"]}, "createdAt": {"$date": TIMES},
    }), [None], "createdAt.$date", "rating.$numberInt"),
    "Google Local data set": (document({
        "time": SECONDS, "rating": STARS, "text": BAD, "resp": {"time": SECONDS, "text": GOOD},
    }), [None], "time", "rating"),
}
# fmt: on


@pytest.mark.parametrize("count", [6, 40])
@pytest.mark.parametrize("site", LAYOUTS)
def test_a_sites_export_needs_no_option(read, site, count):
    saved, questions, date, rating = LAYOUTS[site]
    name, content = saved(count)
    reviews = read(content, name)
    assert len(reviews) == count
    lines = reviews[0].text.split("\n")
    assert BAD[0] in lines and len(lines) == len(questions)
    assert [answer.question for answer in reviews[0].answers] == list(filter(None, questions))
    columns = find_columns(reviews, Columns())
    assert (columns.date, columns.rating) == (date, rating)


def test_long_options_and_ticked_boxes_are_no_open_answers(read):
    columns = {"How often do you use it?": HABITS, "Where do you buy?": TICKED, "Why?": BAD}
    name, content = table(columns)(40)
    assert [review.text for review in read(content, name)] == BAD


@pytest.mark.parametrize(
    "content",
    [
        {"questions": [{"question": f"{q}?", "answers": BAD[n::2]} for n, q in enumerate("AB")]},
        {"questions": [{"question": f"{q}?", "answer": a} for q, a in zip(GOOD, BAD, strict=True)]},
        {"answers": [{"question": "Why?", "answer": answer} for answer in BAD]},
    ],
)
def test_many_peoples_answers_are_not_one_response(read, content):
    reviews = read(json.dumps(content), "export.json")
    assert sorted(review.text for review in reviews) == sorted(BAD)
