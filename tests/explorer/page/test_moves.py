"""Playing, stepping and taking back, in Chromium: a gesture is one action, and no game is lost."""

import re

import pytest

from matrixgames import stochastic
from matrixgames.errors import StorageError
from matrixgames.explorer._token_findings import positions, rivals
from matrixgames.games import TokenGame, Ur
from matrixgames.search import Evaluation
from tests.explorer.driving import (
    SMALL,
    amount,
    button,
    centre,
    double_click,
    expect,
    place,
    serving,
    square,
)

TWO_PEOPLE = f"{SMALL}&second=human&hints=off"
FINISHED = f"{TWO_PEOPLE}&moves=A-I:3,A-II:2,B-II:1,B-I:1"
UR = "#ur?pieces=1&second=human"
PHONE = {"width": 340, "height": 700}


def lines(page):
    return page.locator(".line")


def test_the_page_says_why_one_player_moves_on_and_when_placing_ends(page):
    page.goto(f"{SMALL}&second=human&moves=A-I:4")
    expect(page.locator(".story")).to_have_text(re.compile("^Player one has no tokens left, so"))
    page.goto("#tokens?rows=1&columns=3&one=4&two=3&second=human&moves=A-I:4,A-II:1,A-III:1")
    for words in ("the grid is full", "made the last 2 moves", "1 token, counts for nothing"):
        expect(page.locator(".story")).to_contain_text(words)
    for term in ("The value", "A saddle point"):
        expect(page.locator(".terms b", has_text=term)).to_be_visible()


def test_the_first_pick_leaves_no_trace(page):
    def seen_after(name):
        button(page, f"Pick column {name}").click()
        button(page, "Hand over").click()
        seen = page.locator(".showdown").screenshot(), page.evaluate("document.activeElement.id")
        page.keyboard.press("1")
        expect(page.locator(".outcome")).to_contain_text(f"Column {name} meets row A")
        return seen

    page.goto(FINISHED)
    first = seen_after("I")
    page.reload()
    assert seen_after("II") == first


def test_a_double_click_is_one_action(page):
    page.goto(FINISHED)
    double_click(button(page, "Pick column I"), then=button(page, "Hand over"))
    expect(button(page, "Hand over")).to_be_visible()

    page.goto(TWO_PEOPLE)
    square(page, "A-I").click()
    double_click(amount(page, 1), then=square(page, "A-I").locator(".token"))
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)

    page.goto("#ur?pieces=1&second=human&rules=masters")  # whose dice never roll 0
    double_click(page.get_by_text("Roll the dice"), then=page.get_by_text("Enter on"))
    assert "moves=" not in page.url


def test_a_review_marks_the_falls_of_its_graph_and_proofs_correct_it(page):
    """The engine's first move looked best at +4. It is proven to give 0, and another gives 2."""
    game = TokenGame(6, 6, (40, 39))
    start, after = game.initial_state(), game.position("A-I:20")
    played, other = (game.moves(start)[index] for index in (19, 0))

    def found(move, value, lower, upper):
        bounds = {"lower": lower, "upper": upper, "proven": lower == upper}
        return Evaluation(move=move, value=value, line=(move,), nodes=1, **bounds)

    positions.add((game, start), 99, found(played, 4.0, -9, 9))
    positions.add((game, after), 99, found(game.moves(after)[0], 0, 0, 0))
    rivals.add((game, start, played), 99, found(other, 2.0, -9, 9))
    page.goto("#tokens?rows=6&columns=6&one=40&two=39&second=human&lines=A-I:20")
    expect(page.locator(".errors li")).to_have_text("1. A-I:20??loses about 2.00; better is A-I:1")
    expect(page.locator(".graph")).to_have_attribute("aria-label", re.compile(r"≈ \+2.00, = 0$"))
    expect(page.locator("#value .score")).to_have_text("≈+2.00")


def test_deleting_shortens_the_main_line_and_holds_the_engine(page):
    page.goto(f"{SMALL}&hints=off&moves=A-I:1,A-II:1&lines=A-I:1,A-II:1,B-I:1;A-I:1,B-II:1")
    button(page, "Delete from here").click()
    expect(lines(page)).to_have_text(["1A-I:1", "2B-II:1"])
    page.reload()
    expect(page.get_by_text("Player two waits")).to_be_visible()
    place(page, "B-I", 2)
    expect(lines(page)).to_have_text(["1A-I:12B-I:2", "2B-II:1"])
    button(page, "Delete from here").click()
    button(page, "Play on").click()
    expect(page.locator(".square .token")).to_have_count(2)


def test_a_roll_is_kept_through_stepping_and_taking_back(page):
    page.goto("#ur?pieces=1&moves=2:0-2,3:0-3&roll=1")
    rolled = page.locator(".rolled")
    expect(rolled).to_have_text("Light rolled 1")
    page.keyboard.press("ArrowLeft")
    expect(rolled).to_have_text("Dark rolled 3")
    page.reload()
    expect(rolled).to_have_text("Dark rolled 3")
    page.keyboard.press("ArrowRight")
    expect(rolled).to_have_text("Light rolled 1")
    button(page, "Delete from here").click()
    expect(page.get_by_text("Dark waits")).to_be_visible()
    expect(rolled).to_have_text("Dark rolled 3")


def test_the_page_outlives_its_server(page, watched_tab, own_cache):
    with serving() as server:
        page.goto(f"{server.url}#ur?pieces=6")
        button(page, "Build the table").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_text("The build stopped with the explorer")).to_be_visible()
    page.goto(f"{server.url}{TWO_PEOPLE}&moves=A-I:1")
    with serving(server.port):
        place(page, "B-I", 1)
        expect(page.locator("#offline")).to_be_hidden()
    square(page, "B-II").click()
    amount(page, 2).click()
    expect(page.locator("#offline")).to_be_visible()
    expect(page.locator(".square .token")).to_have_count(2)
    with serving(server.port):
        expect(square(page, "B-II")).to_have_text("+2")
        page.goto("icon.svg")
    _, faults = watched_tab
    faults[:] = [said for said in faults if not said.startswith("Failed to load")]


def test_a_table_that_failed_or_is_damaged_can_be_finished_elsewhere(
    page, tables_are_stored, monkeypatch
):
    def fail(*_, **__):
        raise StorageError("the disk is full")

    game, solve = Ur(pieces=1), stochastic.solve
    path = stochastic.table_path(game)
    page.goto(UR)
    with monkeypatch.context() as patch:
        patch.setattr(stochastic, "solve", fail)
        button(page, "Build the table").click()
        expect(page.get_by_role("alert")).to_have_text("The disk is full.")
    solve(game, path=path)
    page.reload()
    expect(page.locator(".rolled")).to_have_text("Light to roll")

    data = path.read_bytes()
    path.unlink()
    path.write_bytes(data[:-40])
    page.reload()
    expect(page.get_by_role("heading", name="The table is damaged")).to_be_visible()
    button(page, "Repair the table").click()
    expect(page.locator(".rolled")).to_have_text("Light to roll")


def test_a_menu_leaves_the_games_keys_to_the_game(page):
    page.goto("#ur?pieces=2&second=human&moves=1:0-1&roll=2")
    page.get_by_label("Pieces", exact=True).focus()
    page.keyboard.press("1")
    expect(page.locator(".move")).to_have_count(2)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".rolled")).to_have_text("Dark rolled 2")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".rolled")).to_have_text("Light to roll")
    with page.expect_response("**/ur/roll"):
        page.keyboard.press("r")
    expect(page.get_by_label("Pieces", exact=True)).to_have_value("2")

    page.goto(f"{SMALL}&second=greedy")
    page.get_by_label("Player two is").press("h")
    expect(page.get_by_role("switch", name="Hints")).not_to_be_checked()
    expect(page.get_by_label("Player two is")).to_have_value("greedy")


@pytest.mark.parametrize(
    ("address", "board"),
    [
        (FINISHED.replace("hints=off", "hints=on"), ".board"),
        (f"{UR}&moves=4:0-4,4:4-8,1:8-9,2:0-2", ".ur-board"),
    ],
)
def test_the_step_buttons_stay_under_the_pointer_beside_the_board(page, address, board):
    page.set_viewport_size(PHONE)
    page.goto(address)
    spot = centre(button(page, "Back"))
    for clicks, shown in enumerate(["Move 3 of 4", "Move 2 of 4", "Move 1 of 4", "Start"], 1):
        page.mouse.move(*spot)
        page.mouse.down(click_count=clicks)
        page.mouse.up(click_count=clicks)
        expect(page.locator(".step-bar")).to_have_text(shown)
        expect(button(page, "Copy as Python")).to_be_enabled()  # the position has arrived
    expect(page.locator(board)).to_be_in_viewport(ratio=0.99)


def test_an_address_keeps_its_side_lines_and_its_legal_moves(page):
    page.goto(f"{TWO_PEOPLE}&moves=B-II:1,a1:2&lines=B-II:1,A-I:2,b1:1;b2:1,A-II:1")
    expect(lines(page)).to_have_text(["1B-II:12A-I:23B-I:1", "2A-II:1"])
    page.goto(f"{TWO_PEOPLE}&moves=B-II:1,A-I:9,B-I:1")
    button(page, "Drop that move and go on").click()
    expect(lines(page)).to_have_text(["1B-II:1"])


def test_urs_list_names_the_mover_and_shows_the_current_turn(page):
    passes = ",".join(["0:pass"] * 60)
    page.goto(f"{UR}&moves={passes},4:0-4,4:4-8,4:8-12,0:pass,2:12-14,1:14-15")
    last = page.locator(".move").last
    expect(last).to_have_accessible_name(re.compile(r"66\s*Light\s*14→off"))
    expect(last).to_be_in_viewport(ratio=0.99)


def test_the_selected_dice_game_keeps_its_numbers_and_shows_its_die(page):
    page.goto("#dice?moose=9&hunter_faces=5 6 7")
    expect(page.locator(".faces")).to_contain_text("7 equally likely faces")
    for name in ("Moose hunt", "Home-row Ludo", "Moose hunt"):
        button(page, name).click()
    expect(page.get_by_label("Moose starts on")).to_have_value("9")


def test_on_a_phone_a_rosette_shows_under_a_piece_and_no_move_is_split(page):
    page.set_viewport_size(PHONE)
    page.goto(f"{UR}&moves=4:0-4&roll=1")
    tile = page.get_by_role("button", name="Step 4, rosette, Light")
    expect(tile).to_have_css("background-image", re.compile("radial-gradient"))
    assert tile.locator(".piece").bounding_box()["width"] < 0.6 * tile.bounding_box()["width"]

    page.goto("#tokens?rows=3&columns=3&one=5&two=4&second=human&moves=A-I:4")
    expect(page.locator(".errors li")).to_contain_text("better is")
    broken = """() => [...document.querySelectorAll(".best-line *, .errors *, .guide *")]
        .flatMap((element) => [...element.childNodes].filter((node) => node.data))
        .flatMap((node) => [...node.data.matchAll(/[A-F]-[IV]+:\\d+/g)].map((move) => {
            const range = new Range();
            range.setStart(node, move.index);
            range.setEnd(node, move.index + move[0].length);
            return range.getClientRects().length > 1;
        }))"""
    for width in range(300, 400, 10):
        page.set_viewport_size({"width": width, "height": 700})
        assert set(page.evaluate(broken)) == {False}
