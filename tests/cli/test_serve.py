import json
import re
import socket
import subprocess
import sys

import httpx
import pytest

pytest.importorskip("fastapi_offline", reason="needs the serve extra")

from fastapi.testclient import TestClient

from cli.api import MOST_BYTES, MOST_REVIEWS, Scores, scoring_api
from db.workspace import Workspace

REVIEWS = [
    {"review_id": "a", "text": "Kind staff, but slow wifi.", "rating": 4, "rating_scale": 5},
    {"liked": "Ottima posizione", "disliked": "Camera sporca", "rating": 6, "rating_scale": 10},
    {"text": "Το φαγητό ήταν νόστιμο.", "place_kind": "restaurant", "rating_food": 5},
    {"text": ""},
    {"rating": 3},
]
JSON = {"content-type": "application/json"}


@pytest.fixture(scope="module")
def client(_empty_workspace):
    return TestClient(scoring_api(_empty_workspace, ["testserver"]))


def test_the_server_answers_as_the_score_command_does(workspace, guestlens, tmp_path):
    file = tmp_path / "reviews.jsonl"
    file.write_text("\n".join(map(json.dumps, REVIEWS)), encoding="utf-8")
    command = [sys.executable, "-m", "cli", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            printed = [json.loads(line) for line in guestlens("score", file).stdout.splitlines()]
            [url] = re.findall(r"http://127\.0\.0\.1:\d+/score", server.stderr.readline())
            with httpx.Client(trust_env=False, timeout=120) as http:
                assert http.post(url, json=REVIEWS).json() == printed
                assert [http.post(url, json=one).json() for one in REVIEWS] == printed
                assert http.post(url, json=[], headers={"host": "a.example"}).status_code == 400
        finally:
            server.terminate()
    assert len(printed) == len(REVIEWS)
    assert Scores(**printed[0]).model_dump() == printed[0]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"", 422, "required"),
        (b'{"text": ', 400, "not valid JSON"),
        (b'{"text": "\xff"}', 400, "parsing the body"),
        (b"[" * 100_000, 400, "parsing the body"),
        (b'"Nice"', 422, "The request"),
        (b'{"txt": "Nice"}', 422, "needs text"),
        (b'[{"text": "Nice"}, {"text": 5}]', 422, "Review 2, field text"),
        (b'{"text": "Nice", "rating": NaN}', 422, "field rating"),
        (b'{"text": "Nice", "rating": 9, "rating_scale": 5}', 422, "above its scale of 5"),
        (b'{"text": "Nice", "rating": -1}', 422, "field rating"),
        (b'{"text": "Nice", "rating": 1, "rating_scale": 1}', 422, "field rating_scale"),
        (b'{"text": "\\ud800"}', 422, "field text"),
        (b'{"text": "Nice", "note": "\\ud800"}', 422, "field note"),
        (b'{"text": "Nice", "more": [[1]]}', 422, "field more"),
        (json.dumps({"text": "a " * 30_000}), 413, "at most 50000 characters"),
        (json.dumps([{"text": "a"}] * (MOST_REVIEWS + 1)), 413, "at most 5000"),
        (b" " * (MOST_BYTES + 1), 413, "Too Large"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_requests_are_refused_clearly(client, body, status, words):
    answer = client.post("/score", content=body, headers=JSON)
    assert (answer.status_code, words in answer.text) == (status, True), answer.text
    assert len(answer.text) < 300


def test_a_body_of_unstated_length_is_limited_too(client):
    chunks = (b" " * 1_000_000 for _ in range(11))
    assert client.post("/score", content=chunks, headers=JSON).status_code == 413


def test_a_form_is_told_to_send_json(client):
    assert client.post("/score", data={"text": "Nice"}).status_code == 415


def test_an_empty_batch_has_an_empty_answer(client):
    assert client.post("/score", json=[]).json() == []


def test_a_busy_warehouse_is_said(workspace):
    client = TestClient(scoring_api(Workspace(workspace.folder, patience=0), ["testserver"]))
    with workspace.write():
        assert client.post("/score", json=REVIEWS[0]).status_code == 503


def test_the_openapi_page_needs_no_other_host(client):
    files = re.findall(r'(?:src|href)="([^"]+)"', client.get("/").text)
    assert files
    assert all(file.startswith("/") and client.get(file).is_success for file in files)
    assert "helpfulness" in client.get("/openapi.json").text


def test_a_port_in_use_is_said(guestlens):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = guestlens("serve", "--port", taken.getsockname()[1], check=False)
    assert (done.returncode, "another --port" in done.stderr) == (1, True)
