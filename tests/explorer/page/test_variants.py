"""The token game's variants in Chromium."""

from matrixgames.games import TokenGame
from tests.explorer.driving import amount, button, copied_python, expect, place, square

GAME = "#tokens?rows=3&columns=2&one=7&two=6&second=human"


def test_a_variant_is_chosen_played_and_explained(page):
    page.goto(GAME)
    expect(page.locator("#value .score")).to_have_text("=−3/11")
    page.get_by_text("Variants").click()
    page.get_by_label("Least pile").fill("3")
    page.get_by_label("Greatest pile").fill("2")
    button(page, "New game").click()
    expect(page.locator("#max_pile-problem")).to_contain_text("at least 3")
    page.get_by_label("Least pile").fill("0")
    page.get_by_label("Passing").select_option("yes")
    page.get_by_label("Who starts").select_option("two")
    button(page, "New game").click()
    expect(page.locator(".amount b")).to_have_text(["0", "1", "2", "Pass"])
    expect(page.locator("ol.guide")).to_contain_text("0 to 2 of the mover’s tokens")
    amount(page, 0).click()
    square(page, "B-I").click()
    expect(square(page, "B-I")).to_have_attribute("aria-label", "B-I, closed, last move")
    place(page, "A-I", 2)
    page.get_by_role("button", name="Pass").click()
    expect(page.locator(".story")).to_have_text("Player two passed. Another pass ends placing.")
    page.locator("#typed").fill("pass")
    page.keyboard.press("Enter")
    expect(page.locator(".story")).to_contain_text("both passed")
    game = TokenGame(3, 2, (7, 6), min_pile=0, max_pile=2, passing=True, first=1)
    copied = copied_python(page)
    assert (copied["game"], copied["state"]) == (game, game.position("b1:0 a1:2 pass pass"))


def test_piles_are_set_by_hand(page):
    page.goto(f"{GAME}&first=quick")
    button(page, "Set piles by hand").click()
    page.get_by_label("Tokens", exact=True).fill("99")
    square(page, "A-I").click()
    expect(page.get_by_role("alert")).to_contain_text("at most 64")
    page.get_by_label("Tokens", exact=True).fill("2")
    square(page, "A-I").click()
    button(page, "Closed").click()
    square(page, "C-I").click()
    square(page, "C-I").click()
    button(page, "Two’s").click()
    page.get_by_label("Tokens", exact=True).fill("1")
    square(page, "B-II").click()
    expect(page.get_by_label("Piles at the start")).to_have_value("A-I:+2 B-II:-1")
    page.reload()
    expect(page.locator("#value .score")).to_have_text("=+1/13")
    button(page, "Play from here").click()
    expect(page.locator(".square .token")).to_have_count(3)
