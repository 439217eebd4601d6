"""The view of any game in Chromium."""

import re
from fractions import Fraction

import pytest

from tests.explorer.driving import button, copied_python, double_click, expect, open_file

COIN = """EFG 2 R "Guess the coin" { "Hider" "Seeker" } ""
p "" 1 1 "hiding" { "heads" "tails" } 0
p "" 2 1 "guessing" { "H" "T" } 0
t "" 1 "" { -2, 2 }
t "" 2 "" { 1, -1 }
p "" 2 1 0
t "" 2
t "" 3 "" { -1, 1 }
"""


def option(page, name, player=""):
    return page.locator(f".choices{player} .option", has=page.get_by_text(name, exact=True))


def test_a_class_is_drawn_valued_and_played_with_side_lines(page):
    page.goto("#game")
    drawn = page.frame_locator("#drawing").locator("p")
    expect(drawn).to_have_text("||||")
    expect(drawn).to_have_css("color", "rgb(255, 0, 0)")
    expect(page.locator("ol.guide")).to_have_text("Take one or two. The last <b>match</b> wins.")
    expect(page.locator(".option .score")).to_have_text(["+1", "−1"])
    double_click(option(page, "take 2"), then=page.locator(".move"))
    expect(page.locator(".payoff")).to_have_text(["First player (you): −1", "Second player: +1"])
    page.keyboard.press("Home")
    expect(drawn).to_have_text("||||")
    page.keyboard.press("1")
    expect(page.locator(".line.side .move")).to_have_count(2)
    page.reload()
    expect(page.locator(".line").first).to_have_text("1take 22take 2")
    copied = copied_python(page)
    assert (copied["game"].heap, copied["state"][1], copied["solution"][0].value) == (4, 0, 1)


def test_goofspiel_shows_its_matrix_and_both_mixtures(page):
    page.goto("#game?game=goofspiel&you=both")
    page.get_by_role("button", name="prize 3").click()
    expect(page.locator(".stage td")).to_have_count(17)
    copied = copied_python(page)
    for player in (0, 1):
        shares = page.locator(f".stage .side-{player} small").all_text_contents()
        numbers = [float(s[:-1]) / 100 if "%" in s else float(Fraction(s)) for s in shares]
        truth = copied["solution"].strategy(copied["state"], player)
        assert numbers == pytest.approx([truth.get(bid, 0) for bid in (1, 2, 3, 4)], abs=1e-3)
    option(page, "4", ".side-0").click()
    option(page, "1", ".side-1").click()
    expect(page.locator(".table-top")).to_contain_text("gain so far: +3")
    button(page, "First").click()
    expect(page.locator(".move")).to_have_count(3)  # the next prize is turned up
    expect(page.locator(".choices.side-1 b")).to_have_text(["2", "3", "4"])
    button(page, "Second").click()
    expect(page.get_by_text("Second player (you)")).to_be_visible()
    page.keyboard.press("2")
    expect(page.locator(".move").nth(3)).to_contain_text("against 2")
    page.goto("#game?game=goofspiel&moves=turn up>3")
    page.get_by_role("link", name="Work it step by step").click()
    expect(page.locator("#matrix #value")).to_have_text("0")


def test_in_kuhn_poker_a_player_sees_only_their_own_card(page):
    def cards(text):
        return set(re.findall("jack|queen|king", text))

    page.goto("#game?game=kuhn_poker&you=second")
    expect(page.locator(".choices h3")).to_have_text("Second player (you)")
    expect(page.locator("#value .score")).to_have_text("−1/18")
    (own,) = cards(page.locator(".state").text_content())
    page.keyboard.press("1")
    expect(page.locator(".payoff")).to_have_count(2)
    for key in ("ArrowLeft", "ArrowLeft", "End"):
        page.keyboard.press(key)
        expect(button(page, "Copy as Python")).to_be_enabled()
        assert cards(page.url + "".join(page.locator(".column").all_text_contents())) <= {own}
    button(page, "Show what was hidden").click()
    expect(page.locator(".state")).to_contain_text(f"against {own}")
    button(page, "First").click()
    expect(page.locator(".choices h3")).to_have_text("First player (you)")
    expect(page.locator(".move")).to_have_text(["1unseen"])


def test_a_tree_opens_in_the_page_and_a_python_file_does_not(page):
    page.goto("#game?game=kuhn_poker&you=both")
    open_file(page, "nim.py", "class Nim: ...")
    expect(page.get_by_role("alert")).to_contain_text("load only from the command line")
    open_file(page, "coin.efg", COIN)
    expect(page.get_by_role("heading", name="Guess the coin")).to_be_visible()
    page.reload()
    expect(page.locator("#value .score")).to_have_text("−1/5")
    expect(option(page, "heads")).to_contain_text("2/5")
