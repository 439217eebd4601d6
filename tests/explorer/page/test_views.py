"""Each view from beginning to end."""

import re

import pytest

from matrixgames import search
from matrixgames.games import TokenGame
from tests.explorer.driving import SMALL, amount, button, cell, expect, paste, place, square


def test_a_whole_token_game_between_people(page):
    page.goto(f"{SMALL}&second=human")
    game = TokenGame(2, 2, (4, 3))
    expect(page.locator("#value .badge")).to_have_text("proven")
    square(page, "A-I").click()
    for found in search.analyze(game):
        if found.move[:2] == (0, 0):
            shown = f"={'+' * (found.value > 0)}{found.value}".replace("-", "−")
            expect(amount(page, found.move.amount).locator(".score")).to_have_text(shown)
    page.keyboard.press("Escape")
    for name, number in [("A-I", 3), ("A-II", 2), ("B-II", 1), ("B-I", 1)]:
        place(page, name, number)
    expect(page.locator("#value .score")).to_have_text("=+1/7")
    expect(page.locator(".share.down")).to_have_text(["Column I: 3/7", "Column II: 4/7"])
    expect(page.locator(".share.across")).to_have_text(["Row A: 2/7", "Row B: 5/7"])
    errors = sum(step.loss > 0 for step in search.review(game, "a1:3 a2:2 b2:1 b1:1").moves)
    assert errors
    expect(page.locator(".dot.error")).to_have_count(errors)

    button(page, "Pick column II").click()
    expect(page.locator(".picked, .crossed")).to_have_count(0)
    button(page, "Hand over").click()
    button(page, "Pick row A").click()
    expect(page.locator(".outcome")).to_have_text("Column II meets row A. Player two wins 2.")

    button(page, "Copy as Python").click()
    expect(page.locator("#python-status")).to_have_text("Copied to the clipboard")
    names = {}
    exec(page.evaluate("navigator.clipboard.readText()"), names)
    assert names["state"].grid == ((3, -2), (-1, 1))


def test_a_whole_game_against_the_engine_by_keyboard(page):
    page.goto(SMALL)
    square(page, "A-I").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator(".amount:focus")).to_have_count(1)
    for key in [*["ArrowRight"] * 3, "Enter"]:
        page.keyboard.press(key)
    expect(square(page, "B-II")).to_be_focused()
    expect(square(page, "B-II")).to_have_text("+4")
    button(page, "Pick column II").press("Enter")
    expect(page.locator(".outcome")).to_contain_text("Column II meets row")
    page.go_back()
    expect(page.locator(".moves")).to_have_text("No moves yet.")


def test_side_lines_reload_and_back(page):
    page.goto(f"{SMALL}&second=human&hints=off&moves=a2:3,a1:2,b2:1,b1:1")
    expect(square(page, "B-II")).to_have_class(re.compile("saddle"))
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    expect(page.locator(".square .token")).to_have_count(1)
    expect(page.locator(".score")).to_have_count(0)
    place(page, "B-I", 2)
    page.reload()
    expect(page.locator(".line")).to_have_text(["1A-II:32A-I:23B-II:14B-I:1", "2B-I:2"])
    button(page, "Make this the main line").click()
    expect(page.locator(".line").first).to_have_text("1A-II:32B-I:2")
    button(page, "Delete from here").click()
    expect(page.locator(".line").first).to_have_text("1A-II:3")
    page.go_back()
    expect(square(page, "B-I")).to_have_text("−2")


def test_estimates_look_like_estimates_and_their_search_is_dropped(page, explorer):
    page.goto("#tokens?rows=5&columns=5&one=12&two=12")
    expect(square(page, "C-III").locator(".score")).to_contain_text("≈")
    expect(square(page, "C-III").locator(".score")).to_have_css("font-style", "italic")
    expect(page.locator("#value .badge")).to_have_text("estimate")
    assert explorer.workshop.searching.running
    with page.expect_event("requestfailed", lambda request: request.url.endswith("analyze")):
        page.get_by_role("switch", name="Hints").click()
    expect(page.locator(".score")).to_have_count(0)


def test_bad_token_input_stays_beside_its_message(page):
    page.goto(f"{SMALL}&first=quick&second=greedy")
    button(page, "Play it out").click()
    expect(page.locator(".outcome")).to_contain_text("meets")
    page.get_by_label("Rows").fill("9")
    button(page, "New game").click()
    expect(page.locator("#rows-problem")).to_have_text("Rows can be at most 6, not 9.")
    expect(page.get_by_label("Rows")).to_have_value("9")
    page.goto(f"{SMALL}&second=human")
    page.locator("#typed").fill("c1:1")
    page.keyboard.press("Enter")
    expect(page.locator("#typed-problem")).to_contain_text("No such row: C")
    expect(page.locator("#typed")).to_have_value("c1:1")
    page.locator("#typed").fill("b1:1 a1:2")
    page.keyboard.press("Enter")
    expect(square(page, "A-I")).to_have_text("−2")
    page.goto(f"{SMALL}&moves=a1:9")
    expect(page.get_by_role("alert")).to_contain_text("Too many tokens")


def test_editing_a_matrix(page):
    page.goto("#matrix")
    value = page.locator("#value")
    expect(value).to_have_text("1/12")
    cell(page, 0, 0).fill("oops")
    expect(page.get_by_role("alert")).to_contain_text("is 'oops', not a finite number")
    expect(cell(page, 0, 0)).to_have_attribute("aria-invalid", "true")
    expect(cell(page, 0, 0)).to_have_value("oops")
    cell(page, 0, 0).fill("")
    page.keyboard.type("7/2")
    expect(value).to_have_text("3")
    expect(page.locator(".cell.saddle input")).to_have_value("3")
    expect(page.locator("th.dominated")).to_have_count(2)
    page.keyboard.press("Enter")
    expect(cell(page, 1, 0)).to_be_focused()
    page.go_back()
    expect(value).to_have_text("1/12")
    button(page, "Decimals").click()
    expect(page.locator(".working")).to_contain_text("v = ≈0.0833333")
    button(page, "+ Add a column").click()
    expect(value).to_have_text("0")
    button(page, "Remove column 3").click()
    expect(value).to_have_text("≈0.0833333")


def test_a_message_names_a_cell_as_the_table_does(page):
    page.goto("#matrix?payoffs=" + "0," * 28 + "x")
    expect(page.get_by_role("alert")).to_contain_text("Row A, column XXIX is 'x'")
    expect(cell(page, -1, 28)).to_have_attribute("placeholder", "XXIX")
    page.goto("#matrix?payoffs=" + "0;" * 27 + "x")
    expect(page.get_by_role("alert")).to_contain_text("Row AB, column I is 'x'")
    expect(cell(page, 27, -1)).to_have_attribute("placeholder", "AB")


def test_the_classics(page):
    page.goto("#matrix")
    values = {"Colonel Blotto": "14/9", "Saddle point": "2", "Matching pennies": "0"}
    for name, value in (values | {"Dominance": "7/4", "Rock, paper, scissors": "0"}).items():
        button(page, name).click()
        expect(page.locator("#value")).to_have_text(value)


def test_pasting_and_opening_keep_labels_as_text(page, tmp_path):
    label = "<img src=x onerror=alert(1)>, a;b ~c & 100%"
    page.goto("#matrix")
    table = f"\tLeft\tRight\r\n{label}\t3\t-1\r\nDown\t-2\t4\r\n"
    paste(cell(page, 0, 0), table)
    expect(page.locator("#value")).to_have_text("1")
    page.reload()
    expect(cell(page, 0, -1)).to_have_value(label)
    expect(page.locator(".working")).to_contain_text(label)
    expect(page.locator("main img")).to_have_count(0)

    file = tmp_path / "game.csv"
    file.write_text("0,1,2\n5,7,3\n9,4,6\n")
    page.locator("#file").set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("may hold labels or payoffs")
    expect(cell(page, 0, -1)).to_have_value(label)
    page.get_by_label("Labels", exact=True).select_option("columns")
    expect(page.locator("#value")).to_have_text("5")


def test_ur_moves_against_the_table(page, own_cache):
    page.goto("#ur")
    button(page, "Play with 3 pieces").click()
    expect(page.locator("#value")).to_contain_text("51.6%")
    set_roll = page.get_by_role("group", name="Set the roll")
    set_roll.get_by_role("button", name="4").click()
    page.get_by_role("button", name="Step 4, rosette, play Enter on 4").click()
    expect(page.locator(".rolled")).to_have_text("Light to roll")
    set_roll.get_by_role("button", name="1").click()
    expect(page.locator(".option .chance")).to_have_count(2)
    page.keyboard.press("2")
    expect(page.locator(".errors li")).to_contain_text("better is")
    expect(page.locator(".move").nth(2)).to_be_visible()  # the table's reply
    expect(page.locator(".rolled")).to_have_text("Light to roll")
    with page.expect_response("**/ur/roll"):
        page.keyboard.press("r")
    page.keyboard.press("Home")
    page.reload()
    expect(page.locator(".rolled")).to_have_text("Light rolled 4")


def test_the_end_of_a_game_of_ur(page):
    page.goto("#ur?pieces=1&moves=4:0-4,4:4-8,4:8-12,0:pass,2:12-14&roll=1")
    page.get_by_role("button", name="1 Bear off from 14").click()
    expect(page.locator(".rolled")).to_have_text("Light wins.")
    expect(page.locator("#value")).to_contain_text("100.0%")


def test_building_a_table_of_ur(page, tables_are_stored):
    page.goto("#ur?pieces=3")
    button(page, "Build the table").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator(".rolled")).to_have_text("Light to roll")


def test_the_dice_games(page):
    page.goto("#dice")
    expect(page.locator("#value")).to_contain_text("3011/7776")
    expect(page.locator(".stack")).to_have_count(6)
    page.get_by_label("Moose starts on").fill("12")
    expect(page.locator("#moose-problem")).to_contain_text("before the last space")
    page.get_by_label("Moose starts on").fill("11")
    expect(page.locator("#value")).to_contain_text("1/9")
    button(page, "Home-row Ludo").click()
    page.get_by_role("group", name="Pegs each").get_by_role("button", name="1").click()
    page.reload()
    expect(page.locator("#value")).to_contain_text("696/1331")


def test_every_view_is_legible_on_a_phone_and_names_its_controls(page):
    page.set_viewport_size({"width": 340, "height": 700})
    unnamed = """() => [...document.querySelectorAll("button, input:not([hidden]), select")]
        .filter((e) => !(e.ariaLabel || e.labels.length || e.textContent.trim())).length"""
    tiny = """() => [...document.querySelectorAll("main *")]
        .filter((e) => e.checkVisibility() && e.textContent.trim())
        .filter((e) => parseFloat(getComputedStyle(e).fontSize) < 11).map((e) => e.outerHTML)"""
    for address in [
        "tokens?rows=6&columns=6&one=2&two=1",
        "tokens?rows=6&columns=6&one=1&two=1&moves=a1:1,b2:1",
        "matrix?payoffs=1,2,3,4,5,6,7,8,9;9,8,7,6,5,4,3,2,1",
        "results",
        "game?game=goofspiel&moves=turn up>3",
        "ur?rules=aseb&pieces=1&roll=2",
        "dice?game=ludo&players=4&pegs=1",
    ]:
        page.goto(f"#{address}")
        expect(page.locator(f"#{address.partition('?')[0]} #value")).to_contain_text(
            re.compile(r"\d")
        )
        assert page.evaluate("document.documentElement.scrollWidth") == 340, address
        assert page.evaluate(unnamed) == 0, address
        assert page.evaluate(tiny) == [], address


@pytest.mark.parametrize("view", ["nowhere", "tokens?first=constructor&rows=2&columns=2"])
def test_an_odd_address_shows_the_token_game(page, view):
    page.goto(f"#{view}")
    expect(page.get_by_label("Player one is")).to_have_value("human")
