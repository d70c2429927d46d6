import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectlens import AspectlensError
from aspectlens.files.values import is_given

ROWS = [
    ["day", "review", "stars"],
    ["2026-01-03", "Boils fast, but the “lid” rattles; a lot.", "4"],
    ["2026-01-04", 'The "steel" filter\nrusted. Très triste', "1"],
    ["2026-01-05", "", "3"],
]
TEXTS = st.text(st.characters(codec="utf-8", min_codepoint=9), max_size=20)
EXPECTED = [(str(n), text, {"day": d, "stars": s}) for n, (d, text, s) in enumerate(ROWS[1:], 1)]


def saved(rows=ROWS, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def contents(reviews):
    return [(review.id, review.text, review.meta) for review in reviews]


def texts(reviews):
    return [review.text for review in reviews]


SAVED_FORMS = {
    "plain": saved(),
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "pipes": saved(delimiter="|"),
    "separator line": "sep=;\r\n" + saved(delimiter=";"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "old Mac line ends": saved(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no last line end": saved().rstrip(),
    "title": "Customer reviews\n\n" + saved(),
    "padded title": saved([["Reviews", "", ""], ["Exported", "2026-02-01", ""], [""] * 3, *ROWS]),
    "title as wide as the table": "Reviews, all shops, May\n" + saved(),
    "dated title as wide as the table": saved([["Exported", "2026-02-01", "Leeds"], *ROWS]),
    "empty rows": saved([[], ROWS[0], [""] * 3, ROWS[1], [], *ROWS[2:], [" "] * 3]),
    "empty columns": saved([["", *row, ""] for row in ROWS]),
    "capitals": saved([["day", " REVIEW ", "stars"], *ROWS[1:]]),
    "byte-order mark": saved().encode("utf-8-sig"),
    "Windows-1252": saved().encode("cp1252"),
    "UTF-16": saved(delimiter="\t").encode("utf-16"),
    "header again": saved([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "titled files joined": "".join(
        "\ufeff" + saved([["Our reviews"], ROWS[0], *rows], quoting=csv.QUOTE_ALL)
        for rows in (ROWS[1:2], ROWS[2:])
    ),
    "gzip": gzip.compress(saved().encode()),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
@pytest.mark.parametrize("name", ["reviews.csv", "reviews.txt", "reviews"])
def test_every_saved_form_reads_like_the_clean_file(read, form, name):
    assert contents(read(SAVED_FORMS[form], name)) == EXPECTED


@given(
    st.lists(TEXTS.filter(lambda text: is_given(text) or not text.strip()), min_size=1),
    st.sampled_from(",;\t"),
)
def test_any_text_comes_through_untouched(read, reviews, separator):
    rows = [("id", "review"), *enumerate(reviews)]
    found = read(saved(rows, delimiter=separator), encoding="utf-8", text_columns=("review",))
    assert texts(found) == reviews


@pytest.mark.parametrize(
    ("late", "encoding"),
    [
        ("Lovely café", "utf-8"),
        ("It’s a café", "cp1252"),
        pytest.param(
            "Отличный экран",
            "cp1251",
            marks=pytest.mark.xfail(strict=True, reason="chardet weighs only a file's start"),
        ),
    ],
)
def test_an_encoding_is_told_from_a_late_letter(read, late, encoding):
    content = "id,review\n" + "1,Plain enough text\n" * 80_000 + f"2,{late}\n"
    assert read(content.encode(encoding))[-1].text == late


def test_a_chinese_file_in_its_own_encoding(read):
    text = "这个手机很好用，但是电池不太耐用。"
    assert texts(read(f"id,review\n1,{text}\n".encode("gb18030"))) == [text]


def test_a_given_encoding_is_used(read):
    assert texts(read("review\nОтлично\n".encode("cp1251"), encoding="cp1251")) == ["Отлично"]


@pytest.mark.parametrize("title", ["", "Reviews\n", "Our shop\nMay 2026\n"])
def test_a_single_column_keeps_its_commas_and_blank_rows(read, title):
    content = title + 'review\nGood food, bad wine\n\n"Nice, quiet room"\nOk, I guess\n'
    assert texts(read(content)) == ["Good food, bad wine", "", "Nice, quiet room", "Ok, I guess"]


def test_plain_text_is_a_review_a_line(read):
    lines = ['"Great" food, bad wine', "", "Nice room, rude staff\u2028really", "[sic] fine, ok"]
    assert texts(read("\n".join(lines), "reviews.txt")) == lines


def test_a_table_without_a_header_loses_no_row(read):
    notices = []
    reviews = read("5,The food was good.\n1,The wine was bad.\n", notices=notices)
    assert texts(reviews) == ["The food was good.", "The wine was bad."]
    assert any("no header" in notice for notice in notices)


@pytest.mark.parametrize(
    "content",
    [
        'kind, what they said, stars\nweb, "Boils fast, but leaks.", 4\nshop, It is too loud., 2\n',
        'Visit,,Score\nkind,what they said,stars\nweb,"Boils fast, but leaks.",4\n'
        "shop,It is too loud.,2\n",
        'Exported 2026-01-03,by Al\nkind,what they said,stars\nweb,"Boils fast, but leaks.",4\n'
        "shop,It is too loud.,2\n",
    ],
)
def test_a_header_of_unknown_names(read, content):
    first = read(content)[0]
    assert (first.text, first.meta) == ("Boils fast, but leaks.", {"kind": "web", "stars": "4"})


def test_a_cell_that_reads_like_a_header_is_data(read):
    content = "n,kind,said\n1,complaint,The lid broke off.\n2,comment,It boils quite fast.\n"
    assert texts(read(content)) == ["The lid broke off.", "It boils quite fast."]


def test_quotes_in_an_unquoted_tsv_are_text(read):
    content = 'id\treview\n1\t"Great" is too kind\n2\t"Never again\n3\tFine\n'
    assert texts(read(content, "a.tsv")) == ['"Great" is too kind', '"Never again', "Fine"]


def test_a_huge_cell_and_a_null_byte_are_read(read):
    long = "word " * 60_000
    assert texts(read(f"id,review\n1,{long}\n2,a\0b\n")) == [long, "a\0b"]


def test_repeated_and_missing_names_lose_no_cell(read):
    [review] = read(",note,note,review\n0,a,b,Good food\n")
    assert review.meta == {"column_1": "0", "note": "a", "note_3": "b"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\n \n", None),
        ("id,review\n", "no reviews"),
        (bytes(range(256)) * 4, "binary"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as plain .xlsx"),
        ('id,review\n1,Fine\n2,"It was cut', "line 3: .*cut off"),
        ("id,review,stars\n1,Fine,4\n2,It was c", "line 3: .*cut off"),
        ("id,review\n1,Fine\n2,Good, but slow\n3,Ok\n", "line 3: it has 3 cells"),
        ('id,review\n1,"Open\n2,"Fine"\n3,Ok\n', "line 2: .*closing quote"),
        ("id,review\n1,The café’s great\n2,Awful…".encode()[:-1], "cut off"),
        ("%PDF-1.7\n1 0 obj\n", "binary"),
        ("<!DOCTYPE html>\n<p>Please sign in</p>", "HTML"),
        ("<reviews>\n<review>Good</review>\n</reviews>", "XML"),
        ("id,review\n1,Fine\nreview,id\nGood,2\n", "line 3: the header comes again"),
        (gzip.compress(saved().encode())[:-12], "gzip file is cut off"),
    ],
)
def test_a_bad_file_names_its_cause(read, content, message):
    with pytest.raises(AspectlensError, match=f"reviews.csv.*{message or 'no reviews'}"):
        read(content)


def test_the_row_that_names_the_given_column_is_the_header(read):
    content = "Shop,Leeds\nwho,said\nAl,Nice room\n"
    assert texts(read(content, text_columns=("said",))) == ["Nice room"]


def test_a_first_row_of_data_that_reads_comment_is_no_header(read):
    content = "kind,said\ncomment,Nice quiet room\nquestion,Is there a pool\n"
    assert texts(read(content)) == ["Nice quiet room", "Is there a pool"]


def test_an_unknown_encoding_is_refused(read):
    with pytest.raises(AspectlensError, match="'klingon' is unknown"):
        read(saved(), encoding="klingon")


def test_a_review_may_open_with_a_tag(read):
    lines = ["<p><b>Great</b> food</p>", "<3 the wine"]
    assert texts(read("\n".join(lines), "reviews.txt")) == lines


def test_the_separator_can_be_given(read):
    assert contents(read(saved(delimiter="~"), delimiter="~")) == EXPECTED
    assert contents(read(saved(delimiter="\t"), delimiter="\\t")) == EXPECTED
    assert texts(read("review\nGood;cheap\nBad;dear\n", delimiter=",")) == [
        "Good;cheap",
        "Bad;dear",
    ]
    with pytest.raises(AspectlensError, match="Give one character"):
        read(saved(), delimiter=";;")


def test_the_header_can_be_given(read):
    above = [["shop", "comment", "sum"], *[["Leeds", "Open all day", "7"]] * 50, []]
    assert contents(read(saved([*above, *ROWS]), header_row=53)) == EXPECTED
    assert texts(read("review\nGood\n", header_row=0)) == ["review", "Good"]
    for empty_row in (52, 99):
        with pytest.raises(AspectlensError, match=f"row {empty_row} is empty"):
            read(saved([*above, *ROWS]), header_row=empty_row)


def test_a_surveys_column_is_named_by_its_code_or_its_wording(read):
    content = "ResponseId,Q1,Q2\nResponse ID,What went well?,Why?\nR_1,Good food,No idea\n"
    for name in ("Q1", "what went well?"):
        assert texts(read(content, text_columns=(name,))) == ["Good food"]


def test_rows_that_share_values_are_no_two_row_header(read):
    rows = ["The lid broke off.", "It boils quite fast.", "The cord is short."]
    assert texts(read("".join(f"web shop,Kettle,{row}\n" for row in rows))) == rows
    tagged = "".join(f"{n};{row};['Solo', 'Two nights', 'Work']\n" for n, row in enumerate(rows))
    assert texts(read("n;cons;tags\n" + tagged)) == rows


@pytest.mark.parametrize(
    "totals", ["Total,7,", ",,\nGrand Total:,,2", "Average,3.33,", "Total: 2 reviews,,"]
)
def test_a_row_of_totals_is_no_review(read, totals):
    notices = []
    content = f"review,stars,votes\nTotal rubbish,1,0\nAverage,3,2\n{totals}\n"
    assert texts(read(content, notices=notices)) == ["Total rubbish", "Average"]
    assert notices[-1].startswith("Skipped the totals in line")
