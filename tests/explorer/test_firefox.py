"""Each view once in Firefox. Playwright needs a patched one, so Selenium drives Mozilla's own."""

import shutil

import pytest

from matrixgames._play.loading import LoadedGame
from matrixgames.games import TokenGame
from tests.explorer.driving import PATIENCE, SMALL, serving

CSS = "css selector"
# These keep it from calling home.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "app.normandy.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


class Firefox:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def open(self, address):
        self.driver.get(self.url + address)

    def find(self, selector):
        return self.driver.find_element(CSS, selector)

    def click(self, *selectors):
        for selector in selectors:
            self.find(selector).click()

    def shows(self, selector, text):
        from selenium.webdriver.support.wait import WebDriverWait

        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return WebDriverWait(self.driver, PATIENCE, 0.05).until(
            lambda driver: text in "".join(driver.execute_script(script, selector))
        )


@pytest.fixture(scope="module")
def explorer():
    with serving(game=LoadedGame(TokenGame(2, 2, 2), "TokenGame", "tokens.py")) as server:
        yield server


@pytest.fixture(scope="module")
def firefox(explorer):
    webdriver = pytest.importorskip("selenium.webdriver")
    if not (shutil.which("firefox") and (geckodriver := shutil.which("geckodriver"))):
        pytest.skip("firefox and geckodriver are not both on PATH")
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.timeouts = {"implicit": 1000 * PATIENCE}
    for name, value in PREFERENCES.items():
        options.set_preference(name, value)
    # With the driver's path given, Selenium downloads nothing.
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        yield Firefox(driver, explorer.url)


def test_the_token_game(firefox):
    firefox.open(f"{SMALL}&moves=A-I:3,A-II:2,B-II:1&second=human")
    assert firefox.shows(".amount", "+1/7")
    firefox.click('[data-square="B-I"]', '[data-amount="1"]')
    assert firefox.shows(".board .share", "Column I: 3/7")
    firefox.click('[aria-label="Back"]')
    assert firefox.shows(".step-bar", "Move 3 of 4")


def test_matrix_games(firefox, tmp_path):
    (file := tmp_path / "game.csv").write_text(",left,right\nup,3,-1\ndown,-2,1\n")
    firefox.open("#matrix")
    firefox.find("#matrix #file").send_keys(str(file))
    assert firefox.shows("#value", "1/7")
    firefox.find('[data-place="0 0"]').send_keys("0")
    assert firefox.shows(".mixture", "down 31/34")


def test_match_results(firefox):
    firefox.open("#results?text=winner,loser%0Aann,bob%0Aann,bob%0Abob,ann")
    assert firefox.shows(".ranking tbody tr:first-child", "ann100.0%")
    assert firefox.shows(".meetings", "67%")


def test_ur(firefox):
    firefox.open("#ur?pieces=1&second=human&roll=4")
    firefox.click(".tile.landing")
    assert firefox.shows(".move", "in→4")


def test_dice(firefox):
    firefox.open("#dice")
    assert firefox.shows("#value", "3011/7776")
    firefox.click(".segmented [aria-pressed=false]")
    assert firefox.shows("#value", "Red wins")


def test_any_game_and_its_drawing(firefox):
    firefox.open("#game?game=own&you=both&moves=A-I:1")
    assert firefox.shows("#value", "proven")
    firefox.driver.switch_to.frame(firefox.find("#drawing"))
    assert firefox.shows("svg", "player two to move")
    firefox.driver.switch_to.default_content()
    firefox.click(".option")
    assert firefox.shows(".moves", "A-II:1")
