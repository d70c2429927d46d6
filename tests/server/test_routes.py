import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from aspectlens.records import Answer
from aspectlens.server.app import create_app

JSON = {"Content-Type": "application/json"}
TEXTS = ["Great screen 😀, awful speakers.", "", "La comida estaba muy fría y sosa.", "a" * 100_001]


def lines_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_it_listens_on_loopback_and_gives_the_command_lines_records(server, cli, tmp_path):
    assert server.base_url.host == "127.0.0.1"
    (tmp_path / "in.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in TEXTS))
    wanted = cli("analyze", "in.jsonl", "-o", "-", "--topics", "retail")
    found = server.post("/v1/analyze", json={"texts": TEXTS, "topics": "retail"}).json()["reviews"]
    saved = lines_of(wanted)
    assert "delivery" in saved[0].pop("asked_topics")
    assert found == [line | {"source": None} for line in saved] and found[0]["opinions"]

    for opinion in found[0]["opinions"]:
        opinion["polarity"] = None
    (tmp_path / "out.jsonl").write_text("".join(json.dumps(record) + "\n" for record in found))
    classified = server.post("/v1/classify", json={"reviews": found}).json()["reviews"]
    assert classified == lines_of(cli("classify", "out.jsonl", "-o", "-"))


def test_clients_that_are_read_together_each_get_their_own_answer(server, analyzer, read, example):
    texts = [review.text for review in read(example)][:60]
    options = [{}, {"mentions": True}, {"topics": ["price", {"name": "delivery"}]}] * 20

    def ask(text, chosen):
        return server.post("/v1/analyze", json={"texts": [text], **chosen}).json()["reviews"][0]

    with ThreadPoolExecutor(16) as clients:
        found = list(clients.map(ask, texts, options))
    wanted = (analyzer.analyze(t, **chosen) for t, chosen in zip(texts, options, strict=True))
    assert found == [review.to_dict() for review in wanted]


def test_the_question_reaches_the_model_with_each_text():
    given = []

    class Listening:
        def analyze(self, reviews, request):
            given.extend(reviews)
            return reviews

    with TestClient(create_app(Listening(), workers=1, api_key=None)) as client:
        body = {"texts": ["The queue", None], "question": "Cons"}
        assert client.post("/v1/analyze", json=body).status_code == 200
        assert client.post("/v1/analyze", json=body | {"question": "?" * 1_001}).status_code == 422
    assert [review.answers for review in given] == [
        (Answer("Cons", 0, 9),),
        (Answer("Cons", 0, 0),),
    ]


def test_a_language_is_found_or_given(server):
    body = {"texts": ["La comida es deliciosa.", "Great food."]}
    for given, codes in (({}, ["es", "en"]), ({"language": "pt"}, ["pt", "pt"])):
        reviews = server.post("/v1/analyze", json=body | given).json()["reviews"]
        assert [review["language"] for review in reviews] == codes
        assert reviews[0]["opinions"][0]["target"]["text"] == "comida"
    refused = server.post("/v1/analyze", json=body | {"language": "xx"})
    assert refused.status_code == 422 and "'xx' is not known" in refused.text


def test_half_a_character_comes_back_untouched(server):
    answer = server.post("/v1/analyze", content=rb'{"texts": ["Bad \ud83d", null]}', headers=JSON)
    assert [review["text"] for review in answer.json()["reviews"]] == ["Bad \ud83d", ""]


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("analyze", b"{", "JSON object"),
        ("analyze", b"\xff\xfe\xfd", "JSON object"),
        pytest.param("analyze", b"[" * 100_000, "JSON object", id="deep"),
        ("analyze", b'{"texts": "One"}', "texts: "),
        ("analyze", b'{"texts": ["One", 2]}', "texts.1: "),
        ("analyze", b'{"texts": [], "topic": ["price"]}', "topic: "),
        ("analyze", b'{"texts": [], "topic_threshold": NaN}', "topic_threshold: "),
        ("analyze", b'{"texts": [], "topics": ["price", "Price"]}', "a topic already"),
        ("analyze", rb'{"texts": [], "topics": ["a\ud800", "a\ud800"]}', "a topic already"),
        ("classify", b'{"reviews": [{"text": "Ok", "opinions": [{"target": "tea"}]}]}', "'tea'"),
        ("classify", b'{"reviews": [{"text": "Ok", "meta": {"a": 1e999}}]}', "reviews.0.meta"),
    ],
)
def test_a_malformed_request_gets_its_cause(server, route, body, cause):
    answer = server.post(f"/v1/{route}", content=body, headers=JSON)
    assert answer.status_code == 422 and cause in answer.json()["detail"]


def test_a_request_cannot_name_a_file(server, fixtures):
    topics = str(fixtures / "format-1" / "topics.yaml")
    answer = server.post("/v1/analyze", json={"texts": ["Fine"], "topics": topics})
    assert answer.status_code == 422 and "preset" in answer.json()["detail"]


def test_a_papers_model_classifies_and_says_that_it_cannot_analyse(serving, fixtures):
    record = {"text": "The pasta was great.", "opinions": [{"target": "pasta"}]}
    with serving("--model", fixtures / "format-1" / "memnet") as server:
        [review] = server.post("/v1/classify", json={"reviews": [record]}).json()["reviews"]
        assert review["opinions"][0]["polarity"] == "positive"
        assert review["model"] == server.get("/healthz").json()["model"]
        refusal = server.post("/v1/analyze", json={"texts": ["Fine"]})
        assert refusal.status_code == 422 and "classify" in refusal.json()["detail"]


def test_schemathesis_finds_no_server_error(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.base_url}/openapi.json"]
    command += ["--checks", checks, "--max-examples", "40", "--seed", "1"]
    env = os.environ | {"NO_PROXY": "127.0.0.1"}
    result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")
    assert result.returncode == 0 and "Tested: " in result.stdout, result.stdout + result.stderr
