"""The page in real browsers."""

import re
from dataclasses import replace
from io import BytesIO

import pypdf
import pytest

from aspectlens import Opinion, Review, Span
from aspectlens.insights import quotes
from aspectlens.insights.key_points.assignment import Point
from tests.report.conftest import POINTS

ATTACK = "</script><!--<img src=x onerror=alert(1)>\"'{{7*7}}"
QUOTES = "#quote-list blockquote"
# For each link: the reviews that it stands for, and what the page says after a click on it.
FOLLOW = """{
  e.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  return [Number(e.dataset.reviews), document.getElementById("quote-count").textContent];
}"""
# The words that are drawn on more than one line.
BROKEN_WORDS = r"""(() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
  for (let node; (node = walker.nextNode());) {
    if (node.parentElement.closest("script, option, noscript")) continue;
    for (const word of node.data.matchAll(/\p{L}{2,}/gu)) {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const tops = [...range.getClientRects()].filter((box) => box.width).map((box) => box.top);
      if (new Set(tops).size > 1) broken.push(word[0]);
    }
  }
  return broken;
})()"""


def saying(reviews, words):
    return sum(words in review.text for review in reviews)


def with_meta(reviews, meta_of):
    return [replace(review, meta=review.meta | meta_of(review)) for review in reviews]


def boxes(page):
    return page.each("select", "e.selectedOptions[0].text") + page.each("input", "e.value")


def search(page, words):
    page.click("button[type=reset]")
    page.click("input")
    page.type(words)


def test_the_first_screen_has_three_lists_then_what_is_new_then_the_chart(show, story):
    page = show(story)
    assert page.texts("#problem .point")[:2] == ["The parcel came late", "It crashes"]
    assert page.text("#problem .count").endswith(f"{saying(story, 'late')} reviews")
    assert page.text("#request .point") == "Please add a dark mode"
    assert page.text("#praise .point") == "So easy to use"
    assert re.search(r"New I can't log in .* from November 2025 on", page.text("#rising"))
    lists, rising, chart = page.each("#points, #rising, #topics h2", "e.getBoundingClientRect()")
    assert lists["bottom"] <= rising["top"] < rising["bottom"] <= chart["top"] < 720


def test_other_holds_the_rest_and_the_coverage_is_said(show, story):
    page = show(story)
    problems = [r for r in story if any(o.kind == "problem" for o in r.opinions)]
    covered = [r for r in problems if any(o.kind == "problem" and o.topic for o in r.opinions)]
    said = f"{len(problems)} reviews with a problem; the points cover "
    assert page.text("#problem .coverage") == f"{said}{len(covered) / len(problems):.0%}."
    page.click("#problem .other")
    assert page.text("#quote-count") == "Showing 20 of 30 reviews."
    assert all(marked.startswith("Oddity") for marked in page.texts("#quote-list mark"))


def test_a_point_opens_to_its_details(show, story):
    page = show(story, by="version")
    page.click("#problem li:nth-child(2) summary")
    assert "It is more common for 4.10" in page.text("#problem [open] .card")
    assert page.each("#problem [open] .chart", "e.checkVisibility()") == [True]


def test_points_that_the_points_file_lacks_are_marked(show, story):
    points = [replace(point, is_kept="log in" not in point.title) for point in POINTS]
    page = show(story, points=points, points_file="points.yaml")
    assert [title for title in page.texts("#points .title") if "Not in your file" in title] == [
        "I can't log in New Not in your file"
    ]
    said = f"Not in points.yaml: I can't log in ({saying(story, 'log in')} reviews)."
    assert page.text("#rising > p") == said


def test_each_sort_of_number_leads_to_as_many_reviews(show, story):
    page = show(story[:450], by="version")
    places = [".ranked > li >", ".rest >", ".card > p", ".chart", ".by-period", ".risen", ".bars"]
    for place in [*places, "#findings", "#trends .flags", "#groups .flags", ".heat", ".gaps"]:
        followed = page.run(f"""(() => {{
            const links = [...document.querySelectorAll("{place} a[data-reviews]")];
            return links.filter((_, n) => n % Math.ceil(links.length / 5) === 0).map(e => {FOLLOW});
        }})()""")
        assert followed, place
        for count, said in followed:
            assert re.search(rf"of {count} reviews?\.$" if count else r"^No reviews match\.$", said)


def test_a_view_has_an_address_and_back_undoes_a_step(show, story):
    page = show(story, by="version")
    page.click("#rising a")
    followed = boxes(page), page.texts(QUOTES)
    assert followed[0] == [
        "I can't log in",
        "All",
        "All",
        "November 2025 to December 2025",
        "All",
        "",
    ]
    page.choose("group", "4.2")
    page.click("input")
    page.type("late")
    narrowed = boxes(page), page.texts(QUOTES)
    assert 0 < len(narrowed[1]) < len(followed[1])
    page.back()
    assert boxes(page)[-2:] == ["4.2", ""]
    page.back()
    assert (boxes(page), page.texts(QUOTES)) == followed
    page.choose("group", "4.2")
    page.click("input")
    page.type("late")
    page.open(page.run("location.href"))
    assert (boxes(page), page.texts(QUOTES)) == narrowed
    assert abs(page.each("#quotes", "e.getBoundingClientRect().top")[0]) < 2


def test_a_mangled_address_shows_all_reviews(show, story):
    page = show(story)
    page.open(page.run("location.href") + "#quotes?point=999&month=x-&constructor=1&topic=%E0")
    assert page.text("#quote-count") == "Showing 20 of 900 reviews."


def test_search_finds_every_review_by_word_or_phrase_and_marks_it(show, story):
    texts = ["My PASSWORD won’t work", "It won't take a password", "Work won't wait (a+b)"]
    texts += ["Café froid", "Cafe\u0301 cher"]
    page = show([*story[:50], *(Review(text) for text in texts)])
    for words, marked in {
        "password": ["PASSWORD", "password"],
        '"won\'t work"': ["won't work"],
        "(a+b)": ["(a+b)"],
        "cafe": ["Café", "Cafe\u0301"],
    }.items():
        search(page, words)
        assert page.texts("#quote-list mark.match") == marked
    page.open(page.run("location.href").partition("#")[0] + "#quotes?words=won%E2%80%99t")
    assert len(page.texts(QUOTES)) == 3


def test_a_sample_says_so_and_leaves_no_leading_number_without_a_quote(show, story, monkeypatch):
    monkeypatch.setattr(quotes, "_BUDGET_BYTES", 40_000)
    page = show(story)
    for count, said in page.each(".count, #rising a, #findings a", FOLLOW):
        assert said.startswith("Showing") or not count
        assert count < 150 or f"of the {count} behind this number" in said
    search(page, "order")
    assert re.search(r"sample, which holds \d+ of 900", page.text("#quote-count"))


def test_a_quote_is_clean_and_opens_to_the_whole_review(show):
    text = "First words. " + "Fine day. " * 40 + "😀 Fish &amp; chips were cold.<br>Last words."
    quote = Span.of(text, text.index("Fish"), text.index(".<br>"))
    page = show(
        [Review(text, [Opinion(None, None, "food", "negative", kind="problem", quote=quote)])]
    )
    assert page.texts("#quote-list mark") == ["Fish & chips were cold"]
    assert page.text(QUOTES) == "… 😀 Fish & chips were cold. …"
    page.click("#quote-list button")
    assert re.fullmatch(r"First words\..* cold\. Last words\.", page.text(QUOTES))


def test_a_quote_runs_in_its_own_direction(show):
    page = show([Review("التطبيق بطيء جدا"), Review("Slow")])
    assert page.each(QUOTES, "getComputedStyle(e).direction") == ["rtl", "ltr"]


def test_a_change_that_goes_with_another_product_has_a_warning(show, story):
    assert not show(story).texts("#rising .warning")

    # A fifth of the earlier reviews are of that app too, and none has the problem.
    def app(review):
        return {
            "appId": "pacific"
            if review.meta["posted"] > "2025-11" or int(review.id) % 5 == 0
            else "main"
        }

    late = sum(review.meta["posted"] > "2025-11" for review in story)
    warning = show(with_meta(story, app)).text("#rising .warning")
    assert f"appId: it is pacific in {late} of these {late} reviews" in warning


def test_a_rating_gap_that_a_product_explains_has_a_warning(show, story):
    def product(review):
        is_cheap = "late" in review.text or int(review.id) % 9 == 0
        return {"product": "Cheap" if is_cheap else "Dear", "stars": 2 if is_cheap else 5}

    assert "product: it is Cheap" in show(with_meta(story, product)).text("#costliest .warning")


def test_flags_stand_out_peaks_are_dated_and_a_thin_last_month_is_drawn(show, story):
    january = [
        replace(r, id=f"j{r.id}", meta={"posted": "2026-01-02"})
        for r in story
        if "Nobody" in r.text
    ]
    page = show([*story, *january[:8]])
    charts = page.each(
        "#trends figure",
        """({
          name: e.querySelector("figcaption").textContent,
          bands: [...e.querySelectorAll(".flagged")].map(b => b.getBBox().x + b.getBBox().width),
          end: e.querySelector(".grid").getBBox().x + e.querySelector(".grid").getBBox().width,
          peak: e.querySelector(".peak").textContent.trim(),
          ticks: e.querySelectorAll(".period").length,
        })""",
    )
    by_name = {chart["name"]: chart for chart in charts}
    assert by_name["Nobody answers"]["bands"] == [pytest.approx(by_name["Nobody answers"]["end"])]
    assert not by_name["delivery"]["bands"]
    assert re.fullmatch(r"(Nov|Dec) 2025: \d+%", by_name["I can't log in"]["peak"])
    assert all(chart["ticks"] >= 4 for chart in charts)


def test_groups_have_bad_news_first_and_in_the_table_with_versions_in_order(show, story):
    def praised(review):
        has = review.meta["version"] == "5.0"
        praise = [Opinion(topic=f"part {n}", polarity="positive") for n in range(1, 15) if has]
        return replace(review, opinions=[*review.opinions, *praise])

    def version(review):  # a small group, which only its flag brings into the table
        is_hit = "Nobody" in review.text
        return {
            "version": "4.11"
            if is_hit
            else f"3.{review.id[-1]}"
            if review.meta["version"] == "4.9"
            else review.meta["version"]
        }

    page = show(with_meta(map(praised, story), version), by="version")
    marks = page.texts("#groups .flags .badge")
    assert len(marks) == 12 and marks[0] == "Worse" and marks == sorted(marks, reverse=True)
    assert "It crashes is more common for 4.10" in page.text("#groups .flags")
    columns = page.texts("#groups .polarity-2 thead bdi")
    assert columns[-4:] == ["4.2", "4.10", "4.11", "5.0"]
    flagged = page.each(
        "#groups .polarity-2 td.flagged", "[e.parentNode.cells[0].innerText, e.cellIndex]"
    )
    assert ["Nobody answers", columns.index("4.11") + 1] in flagged


def test_the_findings_and_the_table_agree_on_what_costs_most(show, story):
    page = show(story)
    assert (
        page.text("#costliest .point") == page.text("#ratings tbody th") == "The parcel came late"
    )


def test_on_a_phone_no_word_breaks_and_a_scrolled_table_keeps_its_row_names(show, story):
    page = show(with_meta(story, lambda r: {"shop": f"Northumberland {r.id[-1]}"}), by="shop")
    page.resize(360, 700)
    page.each("details", "e.open = true")
    assert page.run("document.documentElement.scrollWidth") <= 360
    assert not page.run(BROKEN_WORDS)
    place = "e.getBoundingClientRect().left"
    before = page.each("#groups tbody th", place)
    assert all(page.each("#groups .scrolls", "(e.scrollLeft = 999, e.scrollLeft)"))
    assert page.each("#groups tbody th", place) == pytest.approx(before, abs=1)


def test_long_names_do_not_widen_a_phones_page(show, story):
    page = show(
        with_meta(story, lambda r: {"version": r.meta["version"] * 40}), "x" * 90, by="version"
    )
    page.resize(360, 700)
    page.each("details", "e.open = true")
    assert page.run("document.documentElement.scrollWidth") <= 360


def test_print_has_what_is_folded_the_filter_and_each_title_with_its_table(show, story):
    page = show(story, by="version")
    folded = page.each("#topics details tbody th", "e.textContent")
    page.choose("group", "4.10")
    sheets = [
        re.sub(r"\s", "", p.extract_text().replace("ﬁ", "fi"))
        for p in pypdf.PdfReader(BytesIO(page.pdf())).pages
    ]
    printed = "".join(sheets)
    chart = printed[printed.index("thatcomplainorpraise") : printed.index("Overtime")]
    assert folded and all(name.replace(" ", "") in chart for name in folded)
    assert "version:4.10" in printed and "Clear" not in printed
    for title, cell in [
        ("Shareofreviewsthatpraise", "Soeasy"),
        ("Whichcomplaintcosts", "Ratedreviews"),
    ]:
        assert cell in next(sheet for sheet in sheets if title in sheet).partition(title)[2]
    assert not page.each("details[open]", "1")


def test_left_out_leads_to_the_reviews(show, story):
    text = "A review that is long enough that two people would not both write it."
    extra = [
        Review(text, id="first"),
        Review(text, id="again"),
        Review("Muy mal", id="es", status="other_language"),
    ]
    page = show([*story[:20], *extra])
    page.click("header a[href='#left-out']")
    page.run("new Promise(done => setTimeout(done, 50))")
    assert page.texts("#left-out [open] li") == [
        f"Review again, a copy of first {text}",
        "Review es Muy mal",
    ]


def test_the_keyboard_reaches_the_quotes(show, story):
    page = show(story)
    for _ in range(20):
        if not page.run("document.activeElement.matches('.count')"):
            page.type("\t")
    page.type("\n")
    assert page.run("document.activeElement.id") == "quotes"
    assert set(page.texts("#quote-list mark")) == {"The parcel came late"}
    page.click("#more-quotes")
    assert len(page.texts(QUOTES)) == 40


def test_markup_stays_text(show, tmp_path):
    text = f"😀 \ud83d {ATTACK}"
    quote = Span.of(text, 4, len(text))
    opinion = Opinion(quote, None, ATTACK, "negative", kind="problem", quote=quote)
    meta = {ATTACK: ATTACK, f"date {ATTACK}": ATTACK, f"rating {ATTACK}": ATTACK}
    reviews = [
        Review(text + end, [opinion], ATTACK, meta=meta, model=ATTACK)
        for end in ("", "!", "!" * 9, "!" * 9)
    ]
    page = show(reviews, ATTACK, by=ATTACK, points=[Point(ATTACK, "problem", topic=ATTACK)])
    source = (tmp_path / "report.html").read_text("utf-8")
    assert "<img" not in source and "<!--" not in source and source.count("</script>") == 2
    for place in ("#problem .point", "#topics .topic", "#groups h2 bdi", "header p bdi"):
        assert page.text(place) == ATTACK
    assert page.text("#quote-list mark").startswith("</script><!--")


def test_without_key_points_the_chart_leads(show, simulate):
    page = show(simulate(200), points=[])
    assert not page.texts("#points, #rising")
    page.click("#findings a")
    assert page.text("#findings .topic") in page.texts("#quote-list mark.target")


@pytest.mark.parametrize("status", ["ok", "other_language"])
def test_results_with_no_opinions_say_so(show, status):
    page = show([Review("Went on Monday", status=status, meta={"date": "2025-01-01", "stars": 3})])
    assert "No opinions were found" in page.text("#findings")
