from pathlib import Path

import openpyxl
import pytest

from aspectlens import AspectlensError

TEXTS = "Great screen.\nAwful speakers.\nThe case is lovely."


@pytest.fixture(autouse=True)
def reviews(in_own_folder):
    Path("in.txt").write_text(TEXTS)


def stop_at(done):
    def progress(step):
        if step.done == done:
            raise KeyboardInterrupt

    return progress


def edit(name, **cells):
    workbook = openpyxl.load_workbook(name)
    titles = [cell.value for cell in workbook.active[1]]
    for title, value in cells.items():
        workbook.active.cell(2, titles.index(title) + 1, value)
    workbook.save(name)
    return Path(name).read_bytes()


def test_a_corrected_sheet_is_copied_to_a_free_name_before_a_rerun(analyse):
    analyse("in.txt", "labels.xlsx")
    assert "copied" not in analyse("in.txt", "labels.xlsx")
    first = edit("labels.xlsx", polarity="a typo", checked="x")
    notices = analyse("in.txt", "labels.xlsx")
    assert "has checked reviews, so it was first copied to labels.checked.xlsx" in notices
    second = edit("labels.xlsx", polarity="neutral")
    assert "was edited, so it was first copied to labels.checked-2.xlsx" in analyse(
        "in.txt", "labels.xlsx"
    )
    assert Path("labels.checked.xlsx").read_bytes() == first
    assert Path("labels.checked-2.xlsx").read_bytes() == second


@pytest.mark.parametrize(
    "row", ["1;Fine;positive;X", '1;"Fine;positive;x'], ids=["marked", "broken"]
)
@pytest.mark.parametrize("command", [["analyze", "in.txt"], ["convert", "in.jsonl"]])
def test_a_corrected_csv_is_kept_by_any_command(cli, command, row):
    Path("in.jsonl").write_text('{"text": "Fine"}')
    Path("labels.csv").write_text(content := f"review_id;review_text;polarity;Checked\n{row}\n")
    assert "copied to labels.checked.csv" in cli(*command, "-o", "labels.csv").stderr
    assert Path("labels.checked.csv").read_text() == content


def test_another_jobs_work_waits_until_that_job_is_repeated(analyse):
    with pytest.raises(KeyboardInterrupt):
        analyse("in.txt", "out.csv", progress=stop_at(2))
    assert "its work is kept in out.csv.partial" in analyse("in.txt", "out.csv", topics=["price"])
    assert "Resuming after 2 reviews" in analyse("in.txt", "out.csv")
    assert not Path("out.csv.partial").exists()


@pytest.mark.parametrize("moment", [0, 3])
def test_saving_over_the_input_is_an_error_that_keeps_the_old_output(analyse, moment):
    def save(step):
        if step.total and step.done == moment:
            Path("in.txt").write_text("Great screen.")

    Path("out.csv").write_text("old")
    with pytest.raises(AspectlensError, match=r"in\.txt was changed while it was being read"):
        analyse("in.txt", "out.csv", progress=save)
    assert Path("out.csv").read_text() == "old"
