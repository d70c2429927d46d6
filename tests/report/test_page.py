"""The page in a real browser."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from aspectlens import Opinion, Review, Span
from aspectlens.inference.loading import load_bundled
from aspectlens.insights import quotes
from aspectlens.insights.columns import Columns
from aspectlens.insights.corpus import gather
from aspectlens.insights.figures import compute_figures
from aspectlens.report.page import to_page

ATTACK = "</script><!--<img src=x onerror=alert(1)>\"'{{7*7}}"


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report, which must raise no error or dialog and ask for nothing but itself."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True), []
    path = tmp_path / "report.html"
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def open_report(reviews, by=None):
        path.write_bytes(
            to_page(compute_figures(gather(reviews, Columns(group=by)), load_bundled), ATTACK)
        )
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert not faults


@pytest.fixture(scope="module")
def reviews(simulate):
    def rate(topic, month, shop):
        return (
            0.6 if (topic, month) == ("delivery", 3) or (topic, shop) == ("size", "East") else 0.1
        )

    return list(simulate(900, rate))


def test_the_first_screen_has_the_findings_and_the_chart(show, reviews):
    page = show(reviews, by="shop")
    findings = " ".join(page.inner_text("#findings").split())
    assert "most common complaint is about size" in findings
    assert re.search(
        r"Complaints about delivery rose to \d+% \S+ of reviews in March 2025", findings
    )
    assert "Complaints about size are more common for East" in findings
    assert re.search(r"complain about support have ratings (1\.9|2\.[01]) points lower", findings)
    for part in ("#findings", "#topics"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


# For each link: the reviews that it stands for, and what the page says after a click on it.
FOLLOW_ALL = """() => [...document.querySelectorAll("a[data-topic]")].map((link) => {
  link.addEventListener("click", (event) => event.preventDefault());
  link.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  return [Number(link.dataset.reviews), document.getElementById("quote-count").textContent];
})"""


def test_every_number_leads_to_as_many_quotes(show, reviews):
    followed = show(reviews, by="shop").evaluate(FOLLOW_ALL)
    assert len(followed) > 250
    for count, said in followed:
        assert said.endswith(f"of {count} quotes.") if count else said == "No quotes match."


def test_a_sample_says_so_and_leaves_no_number_without_a_quote(show, reviews, monkeypatch):
    monkeypatch.setattr(quotes, "_BUDGET_BYTES", 40_000)
    page = show(reviews, by="shop")
    expect(page.locator("#quotes")).to_contain_text("random sample")
    followed = page.evaluate(FOLLOW_ALL)
    assert all(said.startswith("Showing") for count, said in followed if count)
    assert all(f"sample of the {count} reviews" in said for count, said in followed if count > 200)


def test_the_keyboard_reaches_quotes_filters_and_search(show, reviews):
    page = show(reviews)
    while not page.evaluate("document.activeElement.dataset.topic"):
        page.keyboard.press("Tab")
    named = page.locator("#findings .topic").first.inner_text()
    page.keyboard.press("Enter")
    expect(page.locator("#quotes")).to_be_focused()
    assert set(page.locator("#quote-list mark").all_inner_texts()) == {named, "good"}
    page.get_by_label("Month").select_option(label="March 2025")
    assert all("March 2025" in text for text in page.locator("#quote-list p").all_inner_texts())
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("searchbox").fill("GOOD price")
    assert set(page.locator("#quote-list blockquote").all_inner_texts()) == {"price good."}
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#quote-list li")).to_have_count(40)


def test_it_fits_a_phone_and_prints_without_its_controls(show, reviews):
    page = show([replace(r, meta=r.meta | {"shop": r.meta["shop"] * 30}) for r in reviews], "shop")
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach((part) => { part.open = true })")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(media="print")
    expect(page.locator("form")).to_be_hidden()
    expect(page.locator("#quote-list li").first).to_be_visible()


def test_markup_stays_text(show, tmp_path):
    text = f"😀 \ud83d {ATTACK}"
    opinion = Opinion(Span.of(text, 4, len(text)), topic=ATTACK, polarity="negative")
    meta = {ATTACK: ATTACK, f"date {ATTACK}": ATTACK, f"rating {ATTACK}": ATTACK}
    page = show([Review(text, [opinion], ATTACK, meta=meta, model=ATTACK)], by=ATTACK)
    source = (tmp_path / "report.html").read_text("utf-8")
    assert "<img" not in source and "<!--" not in source and source.count("</script>") == 2
    for place in ("#quote-list mark", "#topics .topic", "#groups h2 bdi", "header p bdi"):
        assert page.inner_text(place) == ATTACK


@pytest.mark.parametrize("status", ["ok", "other_language"])
def test_results_with_no_opinions_say_so(show, status):
    page = show([Review("Went on Monday", status=status, meta={"date": "2025-01-01", "stars": 3})])
    expect(page.locator("#findings")).to_contain_text("No opinions were found")
