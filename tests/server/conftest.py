import os
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest


@contextmanager
def _serving(*options, key=None):
    command = [sys.executable, "-m", "aspectlens", "serve", "--port", "0", *map(str, options)]
    env = {name: value for name, value in os.environ.items() if name != "ASPECTLENS_API_KEY"}
    env |= {"ASPECTLENS_API_KEY": key} if key else {}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=env, encoding="utf-8", **pipes) as process:
        try:
            address = process.stdout.readline().split()[-1]
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                client.process = process
                yield client
        finally:
            process.kill()


@pytest.fixture(scope="session")
def serving():
    """Starts the real server on a free port of loopback, and gives a client of it."""
    return _serving


@pytest.fixture(scope="module")
def server(serving):
    with serving() as client:
        yield client
