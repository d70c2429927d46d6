import json
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from aspectlens.inference.folder import parse_folder, write_folder

# Repeats are quick; the distinct reviews after them leave time to stop the run.
TEXTS = ["Great screen"] * 512 + [f"Room {number} was dirty" for number in range(700)]


@pytest.fixture
def stop_run(tmp_path):
    """Starts a run on in.txt, and signals it once `moment`, a file in OUT.partial, has content."""
    (tmp_path / "in.txt").write_text("\n".join(TEXTS))

    def stop(output, *options, how=signal.SIGKILL, moment="records.jsonl"):
        folder = tmp_path / f"{output}.partial"
        with subprocess.Popen(
            [sys.executable, "-m", "aspectlens", "analyze", "in.txt", "-o", output, *options],
            cwd=tmp_path,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            path = folder / moment
            while process.poll() is None and not (path.exists() and path.stat().st_size):
                time.sleep(0.002)
            process.send_signal(how)
        assert not (tmp_path / output).exists()
        return folder

    return stop


@pytest.mark.parametrize(
    ("suffix", "how", "moment", "workers"),
    [
        ("csv", signal.SIGINT, "records.jsonl", (1, 2)),
        ("jsonl", signal.SIGKILL, "job.json", (2, 3)),
        ("parquet", signal.SIGKILL, "records.jsonl", (1, 4)),
        ("xlsx", signal.SIGKILL, "staging", (2, 1)),
    ],
)
def test_a_stopped_run_resumes_to_the_same_bytes(
    cli, stop_run, tmp_path, suffix, how, moment, workers
):
    output, command = f"out.{suffix}", ("analyze", "in.txt", "--topic", "cleanliness", "--resume")
    whole = cli(*command, "-o", f"whole.{suffix}")
    folder = stop_run(output, *command[2:], f"--workers={workers[0]}", how=how, moment=moment)
    with (folder / "records.jsonl").open("ab") as file:
        file.write(b'{"format": 1, "te')

    resumed = cli(*command, "-o", output, "--workers", workers[1])
    notices = resumed.stderr.splitlines()
    if moment != "job.json":
        assert notices.pop(0).startswith("Resuming after")
    assert notices == whole.stderr.replace("Wrote whole.", "Wrote out.").splitlines()
    assert (tmp_path / output).read_bytes() == (tmp_path / f"whole.{suffix}").read_bytes()
    assert not folder.exists()


def test_another_job_is_refused_and_loses_nothing(cli, stop_run, tmp_path, fixtures):
    folder = stop_run("out.csv", "--workers=1")
    kept = {name: (folder / name).read_bytes() for name in ("job.json", "records.jsonl")}
    (tmp_path / "other.txt").write_text("\n".join([*TEXTS, "One more"]))
    for arguments, changed in [
        (["other.txt"], "input"),
        (["in.txt", "--model", fixtures / "format-1" / "model"], "model"),
        (["in.txt", "--topic", "price"], "choice of topics"),
        (["in.txt", "--mentions"], "choice of options"),
    ]:
        refused = cli("analyze", *arguments, "-o", "out.csv", "--resume", expect=2)
        assert f"had another {changed}." in refused.stderr
        assert {name: (folder / name).read_bytes() for name in kept} == kept


@pytest.mark.parametrize("workers", [1, 3])
def test_a_worker_that_fails_ends_the_run_with_a_message(cli, tmp_path, fixtures, workers):
    stored = fixtures / "format-1" / "model"
    model = parse_folder(stored, json.loads((stored / "manifest.json").read_bytes()))
    tokenizer = json.loads(model.tokenizer)
    tokenizer["model"]["vocab"]["fatal"] = 99_999  # the graph has no such row
    write_folder(tmp_path / "model", replace(model, tokenizer=json.dumps(tokenizer).encode()), {})
    (tmp_path / "in.txt").write_text("good food\n" * 512 + "fatal\n" + "bad wine\n" * 5_000)

    options = ("--model", "model", "--workers", workers)
    failed = cli("analyze", "in.txt", "-o", "out.csv", *options, expect=2, timeout=120)
    last_line = failed.stderr.splitlines()[-1]
    assert last_line.startswith("Error: A worker failed on the reviews from id 513")
    assert "--resume" in last_line
    assert (tmp_path / "out.csv.partial" / "records.jsonl").read_text().count("\n") == 512
