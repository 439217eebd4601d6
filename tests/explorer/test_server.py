import asyncio
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matrixgames.explorer import _app, _work, server

LONG_SEARCH = {"rows": 5, "columns": 5, "one": 20, "two": 20, "moves": [], "seconds": 60}


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def test_listens_on_this_machine_only(explorer, client):
    assert client.get("").status_code == 200
    assert explorer.servers[0].sockets[0].getsockname() == ("127.0.0.1", explorer.port)


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example"},
        {"host": "127.0.0.1:80@other.example"},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
    ],
    ids=str,
)
def test_foreign_headers_are_refused(client, headers):
    assert client.get("", headers=headers).status_code == 403
    assert client.post("api/ur/roll", json={"rules": "finkel"}, headers=headers).status_code == 403


@pytest.mark.parametrize("host", ["localhost:9000", "127.0.0.1:9000", "LOCALHOST"])
def test_a_forwarded_port_works(client, host):
    headers = {"host": host, "origin": f"http://{host}"}
    assert client.post("api/ur/roll", json={"rules": "finkel"}, headers=headers).status_code == 200


def test_only_the_pages_files_are_served(client):
    response = client.get("main.js")
    assert response.headers["content-type"].startswith("text/javascript")
    assert "default-src 'self'" in response.headers["content-security-policy"]
    assert client.get("%2e%2e/_app.py").status_code == 404


def test_files_name_no_outside_address_and_parse_no_markup():
    for path in filter(lambda path: path.is_file(), _app.STATIC.rglob("*")):
        text = path.read_text(encoding="utf-8").replace("http://www.w3.org/2000/svg", "")
        assert not re.search(r"https?://|innerHTML|insertAdjacentHTML", text), path


def test_requests_are_json_of_limited_size(client):
    def status(content, kind="application/json"):
        response = client.post("api/matrix/read", content=content, headers={"content-type": kind})
        assert response.json()["error"]
        return response.status_code

    assert status("{}", "text/plain") == 415
    assert [status(body) for body in ("{", "[1]", b"\xff", "[" * 100_000)] == [400] * 4
    assert status(b" " * (_app.MAX_REQUEST_BYTES + 1)) == 413
    assert status(iter([b" " * 100_000] * 16)) == 413  # with no stated length


SOUND = {
    "tokens/position": {"rows": 2, "columns": 2, "one": 2, "two": 2, "moves": [], "typed": ""},
    "tokens/pick": {"rows": 1, "columns": 1, "one": 1, "two": 1, "moves": ["a1:1"], "row": 0},
    "matrix/solve": {"cells": [["1"]], "rows": [], "columns": [], "decimals": True},
    "matrix/read": {"text": "1 2", "file": None, "labels": "", "encoding": "", "delimiter": ""},
    "ur/position": {"rules": "finkel", "pieces": 1, "line": [], "played": 0, "roll": 1},
    "dice/moose": {"spaces": 5, "hunter": 1, "moose": 3, "hunter_faces": "2", "moose_faces": "1"},
}
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-9, 9) | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=3,
)


@pytest.mark.parametrize("route", SOUND)
def test_any_value_gets_an_answer_or_a_message(client, route):
    assert client.post(f"api/{route}", json=SOUND[route]).status_code == 200

    @settings(max_examples=20)
    @given(st.sampled_from(list(SOUND[route])), ANYTHING)
    def check(field, value):
        response = client.post(f"api/{route}", json=SOUND[route] | {field: value})
        assert response.status_code == 200 or response.json()["field"], response.text

    check()


def test_search_time_is_capped(ask):
    refusal = ask("tokens/analyze", **LONG_SEARCH | {"seconds": 61})
    assert refusal == {"error": "seconds can be at most 60, not 61", "field": "seconds"}


def test_searches_are_capped_and_cancelled_and_hold_up_no_move(explorer, client, ask):
    lane = explorer.workshop.searching
    body = json.dumps(LONG_SEARCH)
    request = (
        "POST /api/tokens/analyze HTTP/1.1\r\nhost: localhost\r\n"
        f"content-type: application/json\r\ncontent-length: {len(body)}\r\n\r\n{body}"
    )
    ask("tokens/analyze", rows=1, columns=1, one=1, two=1, seconds=1)  # waits for the compiler
    with ExitStack() as tabs:
        for _ in range(lane.places + 2):
            tab = tabs.enter_context(socket.create_connection(("127.0.0.1", explorer.port)))
            tab.sendall(request.encode())
        assert eventually(lambda: (lane.running, lane.waiting) == (lane.places, 2))
        assert ask("tokens/position", **LONG_SEARCH)["hands"] == [20, 20]
    assert eventually(lambda: (lane.running, lane.waiting) == (0, 0))


def test_a_full_queue_turns_work_away():
    async def crowd():
        lane = _work.Lane(1, threading.Event())
        entries = [asyncio.create_task(lane.enter()) for _ in range(_work.MOST_WAITING + 2)]
        return await entries[0], await entries[-1], lane.waiting

    assert asyncio.run(crowd()) == (True, False, _work.MOST_WAITING)


def test_a_busy_port_is_named(explorer, cli):
    run = cli("explore", "--port", explorer.port, "--no-browser")
    assert run.code == 2
    assert f"port {explorer.port} is in use" in run.err


def test_a_busy_usual_port_is_passed_over(explorer, monkeypatch):
    monkeypatch.setattr(server, "USUAL_PORTS", [explorer.port])
    with server._listen_on_usual_port() as listener:
        assert listener.getsockname()[1] != explorer.port


def test_without_the_extra_the_install_line_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    run = cli("explore")
    assert run.code == 2
    assert 'pip install ".[explorer]"' in run.err


def test_the_command_opens_a_browser_unless_told_not_to(cli, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr(server.Explorer, "run", lambda self: self._socket.close())
    assert cli("explore", "--port", 0, "--no-browser").out.startswith("http://127.0.0.1:")
    url = cli("explore", "--port", 0, "--json").json["url"]
    assert eventually(lambda: opened == [url])


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_stops_the_command_in_mid_search():
    # A test run in the background inherits an ignored Ctrl-C.
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "from matrixgames.cli import main; main(['explore', '--port', '0', '--no-browser'])"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        try:
            url = f"{process.stdout.readline().strip()}api/tokens/analyze"
            with httpx.stream("POST", url, json=LONG_SEARCH, timeout=180, trust_env=False) as sent:
                lines = sent.iter_lines()
                next(line for line in lines if "moves" in line)
                process.send_signal(signal.SIGINT)
                assert json.loads(list(lines)[-1])["stopped"]
            assert process.wait(30) == 130
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_is_quiet_while_a_job_cannot_be_stopped():
    """As during the first compile, for which a sleep stands in."""
    script = (
        "import signal, time; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "from matrixgames.explorer import _ur, server; server.start_warming_up = lambda: None; "
        "_ur.roll = lambda fields, channel: channel.send({}) or time.sleep(60); "
        "from matrixgames.cli import main; main(['explore', '--port', '0', '--no-browser'])"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        try:
            url = f"{process.stdout.readline().strip()}api/ur/roll"
            with httpx.stream("POST", url, json={}, timeout=180, trust_env=False) as sent:
                process.send_signal(signal.SIGINT)
                assert json.loads(list(sent.iter_lines())[-1])["stopped"]
            assert process.wait(30) == 130
            assert process.stderr.read() == "The explorer is running. Ctrl-C stops it.\n"
        finally:
            process.kill()
