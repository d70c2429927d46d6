import pytest

from aspectlens.files.reading.results import open_results
from aspectlens.files.reading.reviews import Selection
from aspectlens.files.reading.source import open_source
from aspectlens.inference.request import Request
from aspectlens.inference.topics.definitions import as_topics
from aspectlens.pipeline.analysis import Analysis
from aspectlens.pipeline.callbacks import Callbacks


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def analyse(tmp_path):
    """Runs an analysis in the test's folder, and gives its notices."""

    def run(inputs, output, topics=None, progress=lambda _: None, selection=None, **options):
        notices, request = [], Request(as_topics(topics))
        chosen = Selection(**selection or {})
        analysis = Analysis(inputs.split(), tmp_path / output, chosen, request=request, **options)
        analysis.run(Callbacks(notices.append, progress))
        return "\n".join(notices).replace(f"{tmp_path}/", "")

    return run


@pytest.fixture
def saved():
    def read(name):
        with open_source(name) as source:
            return list(open_results(source, lambda _: None))

    return read
