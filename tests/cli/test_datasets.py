import csv
import hashlib
import os
import threading
from collections import defaultdict
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile

import pytest

from aspectlens import AspectlensError
from aspectlens.labels.datasets import MIRROR_VARIABLE, PublicSet, PublishedFile, catalog, download

CONTENTS = {"train.xml": b"<train/>" * 100, "test.xml": b"<test/>" * 100}
FILES = {
    name: PublishedFile(f"raw data/{name}", len(content), hashlib.sha256(content).hexdigest())
    for name, content in CONTENTS.items()
}
TOY = PublicSet("toy", "labelled", "terms", "Nobody", "MIT", "owner/toy", "abc", FILES)


@pytest.fixture
def served(monkeypatch):
    """By path: the length that the loopback server promises, and the bytes that it sends."""
    pages = {f"/owner/toy/abc/raw data/{name}": (len(c), c) for name, c in CONTENTS.items()}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if unquote(self.path) not in pages:
                self.send_error(404)
                return
            length, content = pages[unquote(self.path)]
            self.send_response(200)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv(MIRROR_VARIABLE, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield pages
        server.shutdown()


def test_a_set_is_downloaded_once_and_an_edited_file_is_kept(served, tmp_path):
    folder = download(TOY, tmp_path)
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == CONTENTS
    served.clear()
    assert download(TOY, tmp_path) == tmp_path / "labelled" / "toy"
    (folder / "test.xml").write_text("mine")
    with pytest.raises(AspectlensError, match=r"test\.xml differs"):
        download(TOY, tmp_path)
    assert (folder / "test.xml").read_text() == "mine"


@pytest.mark.parametrize(
    "page",
    [None, (700, b"<test/>"), (700, b"x" * 700), (701, CONTENTS["test.xml"] + b"x")],
    ids=["missing", "cut off", "changed", "longer"],
)
def test_a_broken_download_leaves_nothing_behind(served, tmp_path, page):
    del served[path := "/owner/toy/abc/raw data/test.xml"]
    served.update({path: page} if page else {})
    with pytest.raises(AspectlensError, match=r"test\.xml.*(404|checksum)"):
        download(TOY, tmp_path / "data")
    assert not any(tmp_path.iterdir())


def test_the_commands_show_credit_and_terms(cli, served, tmp_path):
    listing = cli("datasets", "list", env=os.environ | {"COLUMNS": "80"}).stdout
    assert all(name in listing for name in catalog())
    assert "Jiang et al. 2019" in listing and "Apache-2.0" in listing
    failed = cli("datasets", "download", "semeval14-laptop", expect=2).stderr
    assert "Pontiki et al. 2014" in failed and "no licence stated" in failed and "404" in failed
    assert "mean mams-terms?" in cli("datasets", "download", "mams-term", expect=2).stderr
    assert not any(tmp_path.iterdir())


def test_a_file_in_an_archive_is_checked_by_its_own_checksum(served, tmp_path):
    file = replace(FILES["test.xml"], path="all.zip!inner/test.xml")
    packed = replace(TOY, files={"a/test.xml": file})
    for wrong in (b"no archive", zipped({"other": b""}), zipped({"inner/test.xml": b"x"})):
        served["/owner/toy/abc/all.zip"] = (len(wrong), wrong)
        with pytest.raises(AspectlensError, match="checksum"):
            download(packed, tmp_path)
    right = zipped({"inner/test.xml": CONTENTS["test.xml"]})
    served["/owner/toy/abc/all.zip"] = (len(right), right)
    assert (download(packed, tmp_path) / "a/test.xml").read_bytes() == CONTENTS["test.xml"]


def zipped(members):
    with ZipFile(content := BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def test_every_published_file_passes_its_checksum(cli, served, data, tmp_path):
    archives = defaultdict(dict)
    with (data / "MANIFEST.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["file"].startswith(("labelled/", "never-train/", "parallel/")):
                address, _, member = "/{repository}/{commit}/{path}".format(**row).partition("!")
                content = (data / row["file"]).read_bytes()
                if member:
                    archives[address][member] = content
                    content = zipped(archives[address])
                served[address] = (len(content), content)
    assert cli("datasets", "download", "arts", "-o", ".").stdout.split() == ["never-train/arts"]
    # The data folder has the unlabelled reviews' text, and not the archive that is published.
    for public_set in (one for one in catalog().values() if one.group != "unlabelled"):
        names = {file.name for file in download(public_set, tmp_path).rglob("*")}
        assert names == {file.name for file in public_set.folder_in(data).rglob("*")}
