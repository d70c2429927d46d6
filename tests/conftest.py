import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

import aspectlens
from aspectlens import Opinion, Review, Span
from aspectlens.files.reading.reviews import Selection, open_reviews
from aspectlens.files.reading.source import open_source

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def analyzer():
    return aspectlens.load()


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "tests" / "fixtures"


@pytest.fixture(scope="session")
def example():
    return ROOT / "examples" / "made-up-reviews.csv"


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("ASPECTLENS_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public data sets are not here; ASPECTLENS_DATA names their folder")
    return folder


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("ASPECTLENS_CHROMIUM") or shutil.which("chromium")
    if not path:
        assert not os.environ.get("ASPECTLENS_REQUIRE_BROWSER"), "Chromium is not installed"
        pytest.skip("needs chromium on the PATH, or its path in ASPECTLENS_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in the test's own folder."""

    def run(*arguments, expect=0, **options):
        command = [sys.executable, "-m", "aspectlens", *map(str, arguments)]
        result = subprocess.run(
            command, cwd=tmp_path, capture_output=True, encoding="utf-8", **options
        )
        assert "Traceback" not in result.stderr
        assert result.returncode == expect, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Saves content under a name, and reads it as `analyze` would."""
    folder = tmp_path_factory.mktemp("read")

    def read_reviews(content, name="reviews.csv", notices=None, encoding=None, **selection):
        path = content
        if not isinstance(content, Path):
            path = folder / name
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        notify = ([] if notices is None else notices).append
        with open_source(str(path), encoding) as source:
            return list(open_reviews(source, Selection(**selection), notify))

    return read_reviews


@pytest.fixture(scope="session")
def simulate():
    """Reviews of 2025 with known opinions. `rate` gives the chance of a complaint."""

    def reviews(count, rate=lambda topic, month, shop: 0.1, seed=0):
        random = Random(seed)
        for number in range(count):
            month, shop = random.randint(1, 12), random.choice(["North", "South", "East"])
            text, opinions = f"Order {number}.", []
            for topic in ("delivery", "price", "quality", "support", "size"):
                draw = random.random()
                if draw < rate(topic, month, shop) or draw > 0.85:
                    word, polarity = ("good", "positive") if draw > 0.85 else ("bad", "negative")
                    start = len(text) + 1
                    text += f" {topic} {word}."
                    target = Span.of(text, start, start + len(topic))
                    evidence = Span.of(text, target.end + 1, len(text) - 1)
                    opinions.append(Opinion(target, evidence, topic, polarity))
            stars = random.randint(3, 5) - 2 * ("support bad" in text)
            meta = {"posted": f"2025-{month:02}-15", "stars": stars, "shop": shop}
            yield Review(text, opinions, str(number), meta=meta, model="made-up")

    return reviews
