import re
from urllib.parse import urljoin

import pytest

from tests.app.running import App, Study
from tests.report.conftest import tab  # noqa: F401


@pytest.fixture(scope="package")
def app(tmp_path_factory):
    running = App(tmp_path_factory.mktemp("app") / "studies")
    yield running
    running.stop()


@pytest.fixture
def own_app(tmp_path):
    """For a test that stops it, or needs it empty."""
    running = App(tmp_path / "studies")
    yield running
    running.stop()


@pytest.fixture(scope="package")
def example_study(app):
    """Tests only read it."""
    offer = re.search(r'action="([^"]*/example)"', app.client.get(f"{app.root}/").text)[1]
    made = app.client.post(urljoin(app.root, offer), json={}).json()
    study = Study(app, made["go"].split("/")[-2])
    study.settle()
    return study


@pytest.fixture(scope="package")
def example_results(example_study):
    return example_study.get("export/opinions.csv").content


@pytest.fixture
def shop(app, example_results):
    """A study of the example's reviews to change, opened from its saved results."""
    return app.study("Shop", results=example_results)
