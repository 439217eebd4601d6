import os
import shutil
from pathlib import Path

import pytest

from matrixgames._play.loading import load_game
from matrixgames.explorer import _guard
from tests.explorer.driving import PATIENCE, serving

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def explorer():
    with serving(game=load_game(str(Path(__file__).with_name("nim.py")), {"heap": "4"})) as server:
        yield server


def without_browser(reason):
    if os.environ.get("MATRIXGAMES_REQUIRE_BROWSER") == "1":
        pytest.fail(f"MATRIXGAMES_REQUIRE_BROWSER is set, but {reason}", pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="package")
def browser():
    """For this package alone, since Playwright keeps an event loop running in this thread."""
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


@pytest.fixture(scope="package")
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
    with pytest.MonkeyPatch.context() as patch:  # so that the page's files are fetched once
        patch.setitem(_guard._RESPONSE_HEADERS, "cache-control", "max-age=3600")
        yield tab, faults


@pytest.fixture
def page(watched_tab):
    """It must raise no error and keep the security policy, which allows nothing from outside."""
    tab, faults = watched_tab
    faults.clear()
    tab.set_viewport_size({"width": 1000, "height": 850})
    yield tab
    found = faults.copy()
    tab.goto("icon.svg")  # so that the next test loads the page afresh
    assert found == []
