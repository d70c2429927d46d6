"""The real command on a port of its own, and a client that uses it as the pages' scripts do."""

import html
import re
import subprocess
import sys
import time
from urllib.parse import urljoin

import httpx

PATIENCE = 120  # seconds


class App:
    def __init__(self, folder):
        self.folder, self._log = folder, folder.with_suffix(".log")
        self.start()

    def start(self):
        command = ["app", "--folder", self.folder, "--port", "0", "--no-browser"]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "aspectlens", *command], stderr=log
            )
        self.address = until(self._printed_address)
        self.root = self.address.partition("/?")[0]
        self.client = httpx.Client(timeout=PATIENCE, follow_redirects=True, trust_env=False)
        self.client.get(self.address).raise_for_status()

    def stop(self, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.wait()
        self.client.close()
        assert "Traceback" not in (log := self._log.read_text()), log

    def study(self, name="A study", **files):
        """A new study, with these files analysed."""
        made = self.client.post(f"{self.root}/studies", json={"name": name}).json()
        study = Study(self, made["go"].split("/")[-2])
        for file_name, content in files.items():
            study.add(f"{file_name}.csv", content)
        return study

    def _printed_address(self):
        assert self.process.poll() is None, self._log.read_text()
        found = re.search(r"Open (\S+)\n", self._log.read_text())
        return found and found[1]


class Study:
    def __init__(self, app, study_id):
        self.app, self.id = app, study_id

    def url(self, page):
        return urljoin(f"{self.app.root}/studies/{self.id}/", page)

    def get(self, page, expect=200, **query):
        answer = self.app.client.get(self.url(page), params=query or None)
        assert answer.status_code == expect, words_of(answer.text)
        return answer

    def words(self, page, **query):
        self.settle()
        return words_of(self.get(page, **query).text)

    def seen(self):
        return int(re.search(r'data-seen="(\d+)"', self.get("settings").text)[1])

    def post(self, page, expect=200, seen=None, **body):
        seen = self.seen() if seen is None else seen
        answer = self.app.client.post(self.url(page), params={"seen": seen}, json=body)
        assert answer.status_code == expect, answer.text
        return answer.json()["message"] if expect == 200 else answer.text

    def put(self, page, name, content, expect=200):
        query = {"name": name, "seen": self.seen()}
        answer = self.app.client.put(self.url(page), params=query, content=content)
        assert answer.status_code == expect, answer.text
        return answer

    def drop(self, name, content):
        """The ids of all the files that are waiting."""
        self.put("uploads", name, content)
        return re.findall(r"uploads/(\w+)/discard", self.get("files").text)

    def add(self, name, content, settle=True, **choices):
        uploads = self.drop(name, content)
        if choices:
            self.post(f"uploads/{uploads[-1]}", **choices)
        message = self.post("files", uploads=uploads)
        if settle:
            self.settle()
        return message

    def undo(self):
        return self.post(
            "undo", step=re.search(r'"step" value="(\d+)"', self.get("settings").text)[1]
        )

    def settle(self):
        """Waits for the analysis, and for the count that a page of figures then asks for."""
        for _ in range(2):
            until(lambda: not self.get("status").json()["busy"])
            self.app.client.get(self.url("edit-points"))


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.05)
    return value


def words_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())
