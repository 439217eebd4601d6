import json
import os
import shutil
import threading

import httpx
import pytest

from matrixgames.explorer._server import Explorer

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE = 180  # seconds: on a cold cache an answer waits for the compiler


@pytest.fixture(scope="package")
def explorer():
    server = Explorer(0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    yield server
    server.should_exit = True
    thread.join(10)
    assert not thread.is_alive()


@pytest.fixture(scope="package")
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
            chromium = playwright.chromium.launch(executable_path=path)
        except Error as error:
            reason = error.message.splitlines()[0]
            without_browser(f"no Chromium starts ({reason}); run: playwright install chromium")
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser, explorer):
    """A tab that must raise no error, break no security policy and load nothing from outside."""
    context = browser.new_context(
        base_url=explorer.url,
        viewport={"width": 1200, "height": 900},
        permissions=["clipboard-read", "clipboard-write"],
        reduced_motion="reduce",
    )
    context.set_default_timeout(1000 * PATIENCE)
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(error.stack))
    tab.on("console", lambda said: "status of 400" in said.text or faults.append(said.text))
    tab.on("request", lambda sent: sent.url.startswith(explorer.url) or faults.append(sent.url))
    yield tab
    context.close()
    assert faults == []
