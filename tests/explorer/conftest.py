import json
import os
import shutil
import threading

import httpx
import pytest

from matrixgames.explorer._warm_up import start_warming_up
from matrixgames.explorer.server import Explorer
from tests.explorer.driving import PATIENCE

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def own_game():
    """A module may give the server a game, as the command line does."""


@pytest.fixture(scope="module")
def explorer(own_game):
    server = Explorer(0, own_game)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    yield server
    server.should_exit = True
    thread.join(10)
    start_warming_up().join()  # later tests fork, which a compiling thread would make unsafe
    assert not thread.is_alive()


@pytest.fixture(scope="module")
def client(explorer):
    with httpx.Client(base_url=explorer.url, timeout=PATIENCE, trust_env=False) as client:
        yield client


@pytest.fixture
def answers(client):
    """Every line that a route sends."""

    def post(route, **request):
        response = client.post(f"api/{route}", json=request)
        assert response.status_code < 500, response.text
        lines = map(json.loads, response.text.splitlines())
        return [line for line in lines if "compiling" not in line]

    return post


@pytest.fixture
def ask(answers):
    """A route's final answer."""
    return lambda route, **request: answers(route, **request)[-1]


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MATRIXGAMES_CACHE", str(tmp_path))


@pytest.fixture
def tables_are_stored(own_cache, monkeypatch):
    """Even small ones, which are quick to build."""
    monkeypatch.setattr("matrixgames.explorer._ur_tables.SMALL_PIECES", 0)


def without_browser(reason):
    if os.environ.get("MATRIXGAMES_REQUIRE_BROWSER") == "1":
        pytest.fail(f"MATRIXGAMES_REQUIRE_BROWSER is set, but {reason}", pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="module")
def browser():
    """For one module at a time, since Playwright keeps an event loop running in this thread."""
    try:
        from playwright.sync_api import Error, expect, sync_playwright
    except ImportError:
        without_browser("Playwright is not installed")
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, BROWSERS)), None)
        try:
            chromium = playwright.chromium.launch(executable_path=path, args=FLAGS)
        except Error as error:
            reason = error.message.splitlines()[0]
            without_browser(f"no Chromium starts ({reason}); run: playwright install chromium")
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")
def watched_tab(browser, explorer):
    """One tab serves all tests, since a new one costs more than most of them."""
    tab = browser.new_page(
        base_url=explorer.url,
        permissions=["clipboard-read", "clipboard-write"],
        reduced_motion="reduce",
    )
    tab.set_default_timeout(1000 * PATIENCE)
    faults = []
    tab.on("pageerror", lambda error: faults.append(error.stack))
    tab.on("console", lambda said: "status of 400" in said.text or faults.append(said.text))
    tab.on("request", lambda sent: sent.url.startswith(explorer.url) or faults.append(sent.url))
    return tab, faults


@pytest.fixture
def page(watched_tab):
    """It must raise no error, break no security policy and load nothing from outside."""
    tab, faults = watched_tab
    faults.clear()
    tab.set_viewport_size({"width": 1000, "height": 850})
    yield tab
    found = faults.copy()
    tab.goto("icon.svg")  # so that the next test loads the page afresh
    assert found == []
