import json
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection

from prometheus_client.parser import text_string_to_metric_families

from aspectlens.server.connection import SECONDS_FOR_HEADERS
from aspectlens.server.gate import MAX_BODY_BYTES, MAX_WAITING_REQUESTS


def begin_request(server, header):
    connection = socket.create_connection((server.base_url.host, server.base_url.port), 20)
    connection.sendall(f"POST /v1/analyze HTTP/1.1\r\nHost: here\r\n{header}\r\n\r\n".encode())
    return connection


def figure(server, name, **labels):
    families = text_string_to_metric_families(server.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and s.labels == labels)


def wait_for_requests_in_flight(server, count):
    deadline = time.monotonic() + 20
    while figure(server, "aspectlens_requests_in_flight") != count:
        assert time.monotonic() < deadline


def test_a_large_body_is_refused_before_its_end(server):
    with begin_request(server, f"Content-Length: {MAX_BODY_BYTES + 1}") as declared:
        assert b" 413 " in declared.recv(100)
    with begin_request(server, "Transfer-Encoding: chunked") as endless:
        endless.sendall(b"%x\r\n" % (2 * MAX_BODY_BYTES) + b" " * (MAX_BODY_BYTES + 1))
        assert b" 413 " in endless.recv(100)


def test_half_sent_headers_time_out_but_a_slow_body_may_go_on(server):
    address = (server.base_url.host, server.base_url.port)
    body = b'{"texts": []}'
    slow = begin_request(server, f"Content-Type: application/json\r\nContent-Length: {len(body)}")
    silent, half = (socket.create_connection(address, 3 * SECONDS_FOR_HEADERS) for _ in range(2))
    reused = HTTPConnection(*address, timeout=3 * SECONDS_FOR_HEADERS)
    reused.request("GET", "/healthz")
    reused.getresponse().read()
    with slow, silent, half, reused.sock:
        for connection in (half, reused.sock):
            connection.sendall(b"POST /v1/analyze HTTP/1.1\r\nHost: he")
        assert [connection.recv(100) for connection in (silent, half, reused.sock)] == [b""] * 3
        slow.sendall(body)
        assert b" 200 " in slow.recv(100)


def test_a_thousand_reviews_are_the_limit(server):
    before = figure(server, "aspectlens_reviews_total", status="empty")
    assert server.post("/v1/analyze", json={"texts": [""] * 1_000}).status_code == 200
    assert server.post("/v1/analyze", json={"texts": [""] * 1_001}).status_code == 413
    assert server.post("/v1/classify", json={"reviews": [{"text": ""}] * 1_001}).status_code == 413
    assert figure(server, "aspectlens_reviews_total", status="empty") == before + 1_000
    assert figure(server, "aspectlens_requests_total", route="/v1/classify", code="413") == 1


def test_overload_is_refused_and_passes(server):
    with ExitStack() as waiting:
        for _ in range(MAX_WAITING_REQUESTS):
            waiting.enter_context(begin_request(server, "Content-Length: 9"))
        wait_for_requests_in_flight(server, MAX_WAITING_REQUESTS)
        refusal = server.post("/v1/analyze", json={"texts": ["Fine"]})
        assert refusal.status_code == 503 and int(refusal.headers["Retry-After"]) > 0
        assert server.get("/healthz").status_code == 200
    wait_for_requests_in_flight(server, 0)
    assert server.post("/v1/analyze", json={"texts": ["Fine"]}).status_code == 200


def test_the_key_guards_the_reviews_routes_only(serving):
    with serving(key="secret") as server:
        codes = [
            server.post("/v1/analyze", json={"texts": []}, headers=headers).status_code
            for value in (None, b"Bearer secre", b"Bearer \xe9", b"Basic secret", b"bearer secret")
            for headers in [{"Authorization": value} if value else {}]
        ]
        assert codes == [401, 401, 401, 401, 200]
        assert server.post("/v1/classify", json={"reviews": []}).status_code == 401
        assert server.get("/healthz").status_code == 200
        assert server.get("/openapi.json").json()["paths"]["/v1/analyze"]["post"]["security"]


def test_sigterm_lets_a_request_finish_and_no_text_is_logged(serving):
    texts = [f"The zebra soup number {number} was cold." for number in range(500)]
    body = json.dumps({"texts": texts}).encode()

    def slowly():
        yield body[:100]
        wait_for_requests_in_flight(server, 1)
        server.process.send_signal(signal.SIGTERM)
        yield body[100:]

    with serving() as server, ThreadPoolExecutor(1) as client:
        server.post("/v1/analyze?zebra", json={"texts": "zebra"})
        headers = {"Content-Type": "application/json"}
        answer = client.submit(server.post, "/v1/analyze", content=slowly(), headers=headers)
        assert [review["text"] for review in answer.result().json()["reviews"]] == texts
        assert server.process.communicate(timeout=20)[0] == ""


def test_a_taken_port_and_an_empty_key_are_named(server, cli):
    assert "--port" in cli("serve", "--port", server.base_url.port, expect=2).stderr
    env = os.environ | {"ASPECTLENS_API_KEY": " "}
    assert "empty" in cli("serve", "--port", 0, expect=2, env=env, timeout=30).stderr
