"""The server's page, in a real browser."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from aspectlens import Opinion, Review, Span


@contextmanager
def opened(browser, server):
    with browser.new_page() as page:
        asked, errors = [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(str(server.base_url))
        yield page
        assert not errors and all(address.startswith(str(server.base_url)) for address in asked)


@pytest.fixture
def page(browser, server):
    with opened(browser, server) as page:
        yield page


def submit(page, **fields):
    for name, value in fields.items():
        page.locator(f"[name={name}]").fill(value)
    page.get_by_role("button").click()


def test_spans_are_marked_in_the_untouched_review(page):
    text = "😀😀 Great screen,\n<i>really</i>. Awful speakers."
    submit(page, review=text, topics="<b>screen</b>, sound")
    expect(page.locator("mark.target.positive")).to_have_text(["screen"])
    expect(page.locator("mark.evidence.negative")).to_have_text(["Awful"])
    assert page.locator("blockquote").text_content() == text
    expect(page.locator("tbody tr").first).to_contain_text("screenGreat<b>screen</b>positive")


def test_it_sends_the_question_and_shows_kind_and_quote(page):
    text = "Nice. No dark mode yet."
    wish = Opinion(
        Span.of(text, 9, 18), None, None, "negative", 1, 1, "request", Span.of(text, 6, 22)
    )
    answer = {"reviews": [Review(text, [wish]).to_dict()]}
    page.route("**/v1/analyze", lambda route: route.fulfill(json=answer))
    with page.expect_request("**/v1/analyze") as sent:
        submit(page, review=text, question="What is missing?")
    assert sent.value.post_data_json["question"] == "What is missing?"
    expect(page.locator("td")).to_have_text(
        ["dark mode", "negative", "request", "No dark mode yet", "100%"]
    )
    expect(page.locator("mark")).to_have_text(["No ", "dark mode", " yet"])


def test_it_shows_that_it_is_working(page):
    held = []
    page.route("**/v1/analyze", lambda route: held.append(route))
    submit(page)
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("status")).to_have_text("Analysing…")
    expect(page.get_by_role("button")).to_be_disabled()
    held[0].continue_()
    expect(page.get_by_role("status")).to_have_text("2 opinions.")
    expect(page.get_by_role("progressbar")).to_be_hidden()


@pytest.mark.parametrize(
    ("topics", "message"),
    [
        ("price, Price", "The topic “Price”: 'Price' is a topic already. Keep one."),
        ("price, ???", "The topic “???”: a topic must have a name in words. Give it one."),
        (",".join(f"t{n}" for n in range(501)), "There are over 500 topics. Merge or drop some."),
    ],
    ids=["twice", "no words", "too many"],
)
def test_a_bad_topic_is_named_in_plain_words(page, topics, message):
    submit(page, topics=topics)
    expect(page.get_by_role("alert")).to_have_text(message)


def test_an_answer_that_is_no_json_gets_a_plain_message(page):
    page.route("**/v1/analyze", lambda route: route.fulfill(status=502, body="<h1>Bad gateway"))
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text("gave no result (code 502)")


def test_a_missing_key_a_wrong_key_and_a_stopped_server_are_told_apart(serving, browser):
    with serving(key="sécret€") as server, opened(browser, server) as page:
        alert = page.get_by_role("alert")
        submit(page)
        expect(alert).to_have_text("Enter this server's API key.")
        submit(page, key="secret")
        expect(alert).to_contain_text("key is wrong")
        submit(page, key="sécret€")
        expect(page.locator("tbody tr")).to_have_count(2)
        expect(alert).to_be_empty()
        server.process.kill()
        server.process.wait()
        submit(page)
        expect(alert).to_contain_text("cannot be reached")
        expect(page.locator("table")).to_be_hidden()
