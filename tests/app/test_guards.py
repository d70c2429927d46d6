"""Who may use the app, and what it makes of bad requests."""

import socket
import stat
import sys
import zipfile
from io import BytesIO

import httpx
import pytest

from aspectlens.app.web.guard import Keys

REVIEWS = "review\nThe zip broke on the first day.\n"


def test_nothing_is_shown_without_the_secret(app, example_study):
    for address in (
        example_study.url("reviews"),
        f"{app.root}/?key=wrong",
        f"{app.root}/static/app.css",
    ):
        answer = httpx.get(address, trust_env=False)
        assert answer.status_code == 403
        assert "secret" in answer.text and "set-cookie" not in answer.headers


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_page_can_neither_read_nor_change_a_study(app, example_study, headers):
    assert app.client.get(example_study.url("reviews"), headers=headers).status_code == 403
    assert app.client.post(example_study.url("delete"), headers=headers).status_code == 403
    assert "306 reviews" in example_study.words("settings")


def test_the_cookie_goes_only_to_an_address_that_cannot_be_guessed(app):
    cookie = app.client.get(app.address).headers["set-cookie"]
    assert f"Path={httpx.URL(app.root).path}/; HttpOnly; SameSite=Strict" in cookie
    assert len(httpx.URL(app.root).path) > 16


def test_the_key_on_the_browsers_command_line_works_once():
    keys = Keys(1, "/prefix")
    key = keys.address(single_use=True).partition("key=")[2]
    assert [keys.accepts(key), keys.accepts(key), keys.accepts("")] == [True, False, False]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such permissions")
def test_the_files_are_closed_to_other_users(app, example_study):
    for path in (app.folder, app.folder / f"{example_study.id}.sqlite"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_a_second_app_on_the_folder_is_refused(app, cli):
    assert (
        "running already"
        in cli("app", "--folder", app.folder, "--port", 0, "--no-browser", expect=2).stderr
    )


def test_a_large_upload_is_refused_before_it_is_sent(app, example_study):
    url = httpx.URL(example_study.url("uploads?name=big.csv&" + app.address.partition("?")[2]))
    head = f"PUT {url.raw_path.decode()} HTTP/1.1\r\nHost: {url.netloc.decode()}\r\n"
    with socket.create_connection((url.host, url.port), timeout=30) as connection:
        connection.sendall(f"{head}Content-Length: 500000001\r\n\r\n".encode())
        assert connection.recv(1000).startswith(b"HTTP/1.1 413")


def test_no_name_reaches_a_path(app):
    archive = BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("../../inside.csv", "review\nThe lid is loose.\n")
    study = app.study("../../escaped\r\nX-Header: 1")
    study.add("../../outside.csv", REVIEWS)
    study.add("..\\files.zip", archive.getvalue())
    assert {"outside.csv", "inside.csv"} <= set(study.words("files").split())
    assert not [
        p for p in app.folder.parents[1].rglob("*") if "side.csv" in p.name or "escaped" in p.name
    ]
    disposition = study.get("export/opinions.csv").headers["content-disposition"]
    assert disposition == "attachment; filename*=UTF-8''escaped-X-Header-1.opinions.csv"
    assert (
        app.client.get(f"{app.root}/studies/..%2F{app.folder.name}%2F{study.id}/files").status_code
        == 404
    )
    study.post("model", expect=404, name="../..")


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("points?from=March", "Give one like 2026-03"),
        ("points?rating=high", "Give one such as 1..2"),
        ("reviews?page=0", "The value of 'page' is wrong"),
        ("check/99999999999999999999", "nothing to correct"),
        ("files/7", "no such file"),
        ("nowhere", "no such page"),
    ],
)
def test_a_mistyped_address_gets_a_message(app, example_study, page, message):
    answer = app.client.get(example_study.url(page))
    assert answer.status_code in (400, 404) and message in answer.text.replace("&#39;", "'")
