import csv
import json
import os
import resource
import signal

import pytest

import aspectlens

REVIEWS = 'stars,review\n4,"Great screen, awful speakers."\n1,\n2,Bahut acha app hai\n'


@pytest.fixture
def reviews(tmp_path):
    (tmp_path / "reviews.csv").write_text(REVIEWS, "utf-8")
    return tmp_path / "reviews.csv"


def test_version(cli):
    assert cli("--version").stdout == f"aspectlens {aspectlens.__version__}\n"


def test_a_file_needs_no_option(cli, reviews, tmp_path):
    result = cli("analyze", reviews)
    with (tmp_path / "reviews.opinions.csv").open(encoding="utf-8-sig") as file:
        rows = [
            (r["review_id"], r["status"], r["target"], r["stars"]) for r in csv.DictReader(file)
        ]
    assert rows == [
        ("1", "ok", "screen", "4"),
        ("1", "ok", "speakers", "4"),
        ("2", "empty", "", "1"),
        ("3", "other_language", "", "2"),
    ]
    assert result.stdout == ""
    for part in ("Text column: 'review'", "Read 3 reviews", "1: empty", "1: in a language that"):
        assert part in result.stderr


def test_standard_input_to_standard_output(cli):
    result = cli("analyze", "-", "-o", "-", "--limit", 2, input=REVIEWS)
    first, second = map(json.loads, result.stdout.splitlines())
    assert list(first) == [
        "format",
        "model",
        "id",
        "source",
        "language",
        "text",
        "status",
        "meta",
        "opinions",
    ]
    assert first["opinions"][1]["target"] == {"text": "speakers", "start": 20, "end": 28}
    assert (second["text"], second["status"], second["meta"]) == ("", "empty", {"stars": "1"})


def test_one_text_is_coloured_and_cannot_steer_the_terminal(cli):
    environment = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": ""}
    text = "Great screen [bold]\x1b[2J\x1b]0;title\x07\x9b"
    shown = cli("analyze", "--text", text, env=environment).stdout
    assert "\x1b[1;7;32mscreen" in shown
    assert "[bold]" in shown
    assert not any(code in shown for code in ("\x1b[2J", "\x1b]", "\x07", "\x9b"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either a file"),
        (["missing.csv"], "missing.csv does not exist"),
        (["reviews.csv", "--text-column", "txt"], "no column 'txt'"),
        (["reviews.csv", "--model", "."], "not a model folder"),
        (["reviews.csv", "-o", "./reviews.csv"], "it is the input"),
        ([".", "-o", "reviews.csv"], "it is the input"),
        (["reviews.csv", "--report", "/proc/report.html"], "Cannot write"),
        (["reviews.csv", "--report", "r.html", "--by", "shop"], "no column 'shop'"),
        (["reviews.csv", "-o", "-", "--update"], "--update adds to a file"),
        (["reviews.csv", "-o", "out.pdf"], ".xlsx"),
        (["reviews.csv", "-o", "nowhere/out.csv"], "nowhere does not exist"),
    ],
)
def test_bad_input_gives_one_message_and_touches_nothing(cli, reviews, arguments, message):
    errors = [
        line for line in cli("analyze", *arguments, expect=2).stderr.splitlines() if "Error" in line
    ]
    assert len(errors) == 1
    assert message in errors[0]
    assert list(reviews.parent.iterdir()) == [reviews]
    assert reviews.read_text("utf-8") == REVIEWS


def test_a_late_fault_leaves_the_old_output(cli, tmp_path):
    (tmp_path / "in.csv").write_text("id,review\n" + "1,Fine food\n" * 2000 + '2,"cut')
    (tmp_path / "out.csv").write_text("old")
    assert "line 2002" in cli("analyze", "in.csv", "-o", "out.csv", expect=2).stderr
    assert (tmp_path / "out.csv").read_text() == "old"


@pytest.mark.parametrize(
    ("output", "room"),
    [("out.jsonl", 300), ("out.csv", 1_000), ("out.xlsx", 2_000), ("out.parquet", 2_000)],
)
def test_a_full_disk_leaves_the_old_output_and_can_be_resumed(cli, tmp_path, output, room):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    (tmp_path / "in.txt").write_text("Great screen, awful speakers. " + "." * 350)
    (tmp_path / output).write_text("old")
    # Python would store a cut-off copy of any module that it compiled under this limit.
    cramped = {"preexec_fn": fill_the_disk, "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}}
    failed = cli("analyze", "in.txt", "-o", output, expect=2, **cramped)
    assert failed.stderr.startswith(f"Error: Cannot write {output}")
    assert len(failed.stderr.splitlines()) == 1
    assert (tmp_path / output).read_text() == "old"
    cli("analyze", "in.txt", "-o", output, "--resume")
    assert (tmp_path / output).stat().st_size > room


def test_options_overrule_the_separator_the_header_and_the_question(cli, tmp_path):
    (tmp_path / "in.csv").write_text("a#b\nask#words\nWhy?#Great screen, fine case\n")
    options = ("--delimiter", "#", "--header-row", 2, "--question-column", "ask")
    record = json.loads(cli("analyze", "*.csv", "-o", "-", *options).stdout)
    assert (record["text"], record["source"]) == ("Great screen, fine case", "in.csv")
    assert record["opinions"][0]["question"] == "Why?"
    given = cli("analyze", "--text", "Great screen", "--question", "Pros", "-o", "-")
    assert json.loads(given.stdout)["opinions"][0]["question"] == "Pros"


@pytest.mark.parametrize(
    ("module", "content", "code", "message"),
    [
        ("typer", "import os; os.kill(os.getpid(), 2); input()", 130, ""),
        ("onnxruntime", "raise ImportError('no DLL')", 2, "Error: ONNX Runtime cannot be imported"),
    ],
    ids=["Ctrl-C", "no runtime"],
)
def test_a_start_that_fails_gives_no_traceback(cli, tmp_path, module, content, code, message):
    (tmp_path / f"{module}.py").write_text(content)  # the current folder is searched first
    attended = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), "input": ""}
    assert cli("analyze", "--text", "Fine", expect=code, **attended).stderr.startswith(message)


def test_a_full_disk_under_a_reports_workbook_gives_one_message(cli, fixtures):
    cramped = {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, 2_000)),
        "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    }
    results = fixtures / "format-1" / "results.jsonl"
    [line] = cli("report", results, "-o", "r.xlsx", expect=2, **cramped).stderr.splitlines()
    assert line.startswith("Error: Cannot write r.xlsx")
