import pytest

from aspectlens.pipeline.analysis import Analysis
from aspectlens.pipeline.callbacks import Callbacks


@pytest.fixture
def reviews(tmp_path):
    (tmp_path / "in.txt").write_text("Great screen.\nAwful speakers.\nThe case is lovely.")
    return [str(tmp_path / "in.txt")]


def test_a_run_prints_nothing_and_tells_its_callbacks(reviews, tmp_path, capfd):
    notices, steps, summaries = [], [], []
    analysis = Analysis(reviews, tmp_path / "out.csv", report=tmp_path / "report.html")
    analysis.run(Callbacks(notices.append, steps.append, summaries.append))
    assert capfd.readouterr() == ("", "")
    assert [(step.done, step.total) for step in steps if step.total] == [(n, 3) for n in range(4)]
    assert summaries[0].polarities["negative"] == 1
    assert notices[-1] == f"Wrote {tmp_path / 'report.html'}"


def test_a_callback_can_stop_a_run_which_then_resumes(reviews, tmp_path):
    def cancel(progress):
        if progress.done == 2:
            raise LookupError

    analysis, notices = Analysis(reviews, tmp_path / "out.csv"), []
    with pytest.raises(LookupError):
        analysis.run(Callbacks(progress=cancel))
    analysis.run(Callbacks(notices.append))
    assert "Resuming after 2 reviews." in notices
