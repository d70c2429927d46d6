import json
import shutil
import zipfile
from pathlib import Path

import pytest

from aspectlens import AspectlensError
from aspectlens.files.reading import inputs
from aspectlens.files.writing import SUFFIXES
from aspectlens.insights.columns import Columns
from aspectlens.pipeline.callbacks import SILENT
from aspectlens.pipeline.reporting import read_corpus
from aspectlens.report import summarize

PLAY = "key,content,at,score\n1,Great screen,03/04/2024,5\n2,Awful speakers,13/04/2024,1\n"
SHOP = "key;Review;Date;Rating\n1;Lovely screen;03/04/2024;10\n2;Dim screen;03/13/2024;4\n"


@pytest.fixture(autouse=True)
def exports(in_own_folder):
    Path("exports").mkdir()
    Path("exports/play.csv").write_text(PLAY)
    Path("exports/shop.csv").write_text(SHOP)


def corpus_of(*results, **columns):
    return read_corpus(results, Columns(**columns), SILENT)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_file_has_its_own_columns_date_order_and_scale(analyse, saved, suffix):
    analyse("exports/play.csv exports/shop.csv", f"out{suffix}")
    assert [(review.id, review.source) for review in saved(f"out{suffix}")] == [
        (f"{name}:{row}", name) for name in ("play.csv", "shop.csv") for row in (1, 2)
    ]
    corpus = corpus_of(f"out{suffix}", group="source_file")
    assert corpus.dates == ["2024-04-03", "2024-04-13", "2024-03-04", "2024-03-13"]
    assert [float(rating.removesuffix("/5")) for rating in corpus.ratings] == [5, 1, 5, 2]
    assert corpus.groups == ["play.csv", "play.csv", "shop.csv", "shop.csv"]


def test_a_folder_gives_its_exports_and_not_our_own_files(analyse, saved):
    Path("exports/README.txt").write_text("These are the exports.")
    Path("exports/~$open.xlsx").write_text("lock")
    Path("exports/2025").mkdir()
    Path("exports/2025/play.csv").write_text(PLAY)
    analyse("exports", "exports/out.csv")
    notices = analyse("exports", "exports/out.csv")
    assert "Not read, of the files in exports: 'README.txt', 'out.csv'." in notices
    ids = [review.id for review in saved("exports/out.csv")]
    assert ids[::2] == ["play.csv:1", "shop.csv:1", "play.csv (2):1"]
    assert corpus_of("exports").ids == ids


def test_an_archive_is_read_within_a_limit(analyse, saved, monkeypatch):
    with zipfile.ZipFile("all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../2024/play.csv", PLAY)
        archive.writestr("__MACOSX/._play.csv", b"\0\5")
    analyse("all.zip", "out.csv")
    assert [(r.id, r.source) for r in saved("out.csv")] == [("1", "play.csv"), ("2", "play.csv")]
    monkeypatch.setattr(inputs, "WHOLE_FILE_LIMIT", len(PLAY) - 1)
    with pytest.raises(AspectlensError, match="Unpack it yourself"):
        analyse("all.zip", "out.csv")
    Path("all.zip").write_bytes(Path("all.zip").read_bytes()[:-30])
    with pytest.raises(AspectlensError, match="archive is damaged"):
        analyse("all.zip", "out.csv")


def test_a_named_column_need_be_in_one_file_only(analyse, saved):
    analyse("exports", "out.jsonl", selection={"text_columns": ("at",)})
    assert [review.text for review in saved("out.jsonl")][1:3] == ["13/04/2024", "Lovely screen"]
    assert corpus_of("out.jsonl", group="score").groups[-2:] == ["", ""]
    with pytest.raises(AspectlensError, match="no column 'serial'"):
        analyse("exports", "out.jsonl", selection={"id_column": "serial"})


def test_one_id_is_one_review_only_in_files_of_one_shape(analyse):
    Path("later.csv").write_text(PLAY.replace("Great", "Edited: poor").replace("2,Awful", "3,Bad"))
    for name in ("exports/play.csv", "exports/shop.csv", "later.csv"):
        analyse(name, f"{Path(name).stem}.xlsx", selection={"id_column": "key"})
    corpus = corpus_of("play.xlsx", "shop.xlsx", "later.xlsx")
    assert corpus.ids == ["1", "2", "1", "2", "3"]
    assert [(copy.id, copy.copy_of) for copy in corpus.left_out_reviews] == [("1", "1")]


def test_row_numbers_of_separate_results_are_not_ids(analyse):
    Path("later.csv").write_text(PLAY)
    analyse("exports/play.csv", "a.csv")
    analyse("later.csv", "b.jsonl")
    ids = ["play.csv:1", "play.csv:2", "later.csv:1", "later.csv:2"]
    assert corpus_of("a.csv", "b.jsonl").ids == ids


def test_the_same_text_in_the_same_minute_counts_once_and_is_named(analyse):
    times = ["2024-05-01 15:07:10", "5/1/2024 3:07 PM", "1714576059000", "2024-05-01 15:08:00"]
    times += ["2024-05-01", "2024-05-01"]
    Path("in.csv").write_text("review,date\n" + "".join(f"Good,{time}\n" for time in times))
    notices = analyse("in.csv", "out.csv", topics=["price"], report=Path("report.html"))
    assert "Reviews counted: 4 of 6." in notices
    page = Path("report.html").read_text("utf-8")
    assert all(f"<bdi>{copy}</bdi>, a copy of <bdi>1</bdi>" in page for copy in "23")


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.filterwarnings("ignore")
def test_saved_results_remember_topics_that_were_never_found(analyse, suffix):
    analyse("exports/play.csv", f"out{suffix}", topics=["parking", "breakfast"])
    rows = [row for row in summarize(f"out{suffix}") if not row["month"]]
    assert [row["topic"] for row in rows] == ["parking", "breakfast"]


def test_a_zipped_export_needs_no_option(analyse, saved, fixtures):
    expected = json.loads((fixtures / "exports" / "expected.json").read_bytes())["one-csv.zip"]
    analyse(shutil.copy(fixtures / "exports" / "one-csv.zip", "."), "out.jsonl")
    reviews = saved("out.jsonl")
    assert len(reviews) == expected["reviews"] and expected["first_has"] in reviews[0].text
