"""The views that take a table, in Chromium: nothing is lost, and nothing is read in silence."""

import io
import re
import tomllib
from pathlib import Path

import openpyxl

from matrixgames import lp
from tests.explorer.driving import (
    button,
    cell,
    copied_python,
    double_click,
    expect,
    open_file,
    paste,
)


def test_a_second_paste_replaces_the_first_and_a_number_does_not(page):
    page.goto("#matrix")
    box = page.get_by_label("A table as text")
    paste(box, "3 -1\n-2 1\n")
    expect(page.locator("#value")).to_have_text("1/7")
    paste(box, "5 6\n7 1")
    expect(page.locator("#value")).to_have_text("37/7")
    paste(box, "0")
    expect(box).to_have_value("5 6\n7 10")


def test_options_belong_to_one_file_and_spare_an_edited_table(page):
    page.goto("#matrix")
    value, labels = page.locator("#value"), page.get_by_label("Labels", exact=True)
    open_file(page, "first.csv", "0,1,2\n5,7,3\n9,4,6\n")
    labels.select_option("columns")
    expect(value).to_have_text("5")
    open_file(page, "second.csv", "3,-1\n-2,1\n")
    expect(value).to_have_text("1/7")
    expect(labels).to_have_value("")

    cell(page, 0, 0).fill("4")
    expect(value).to_have_text("1/4")
    page.get_by_text("Options for reading").click()
    labels.select_option("columns")
    expect(page.get_by_text("The table has changed since")).to_be_visible()
    expect(cell(page, 0, 0)).to_have_value("4")
    button(page, "Read the file again").click()
    expect(value).to_have_text("−2")


def test_a_read_error_goes_with_the_table_that_it_was_about(page):
    page.goto("#matrix")
    open_file(page, "ragged.csv", "3,4\n1,x\n")
    expect(page.locator("#source-problem")).to_be_visible()
    cell(page, 0, 0).fill("1")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_cell_shows_how_it_was_read(page):
    page.goto("#matrix?payoffs=(1/2),1.250;7,-2/3")
    expect(page.locator(".as-read")).to_have_text(["read as −0.5"])
    cell(page, 1, 0).fill("1,5")
    expect(page.locator(".as-read")).to_have_text(["read as −0.5", "read as 1250", "read as 1.5"])


def test_one_of_several_equilibria_is_the_commands(page, cli):
    page.goto("#matrix?payoffs=1,1;1,2")
    expect(page.locator(".notice")).to_contain_text("several optimal strategies")
    command = cli("solve", "-", "--json", stdin="1,1\n1,2").json
    copied = lp.solve(copied_python(page)["game"], exact=True)
    for player, side in enumerate(["row_strategy", "column_strategy"]):
        shares = page.locator(f".strategy-{player} span").all_text_contents()
        assert list(map(float, shares)) == command[side] == list(getattr(copied, side))
    cell(page, 0, 1).fill("0")
    cell(page, 1, 0).fill("0")
    expect(page.locator("#value")).to_have_text("2/3")
    expect(page.locator(".notice")).to_have_count(0)


def test_a_workbook_opens_with_the_explorers_extra(page):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    assert "matrixgames[excel]" in project["optional-dependencies"]["explorer"]
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in ([3, -1], [-2, 1]):
        book.active.append(row)
    book.save(saved)
    page.goto("#matrix")
    open_file(page, "game.xlsx", saved.getvalue())
    expect(page.locator("#value")).to_have_text("1/7")


def test_labels_and_strategies_stay_in_view(page):
    page.set_viewport_size({"width": 1280, "height": 850})
    rows = "rows=Defend the northern pass,Hold the centre,Counterattack early"
    columns = "columns=Attack from the north,Attack the centre,Feint and withdraw,Bombardment"
    page.goto(f"#matrix?payoffs=3,1,-2,1;1,4,0,2;-1,2,5,-3&{rows}&{columns}")
    expect(page.locator("#value")).to_have_text(re.compile("/"))
    for share in page.locator(".editor .share").all():
        expect(share).to_be_in_viewport(ratio=0.99)

    page.goto(f"#matrix?payoffs={'1,2,' * 9}3;{'2,1,' * 9}3&{rows}")
    expect(cell(page, 0, 18)).to_be_attached()
    for scrolled in (0, 9999):
        page.locator(".scrolls").first.evaluate(f"table => table.scrollLeft = {scrolled}")
        expect(cell(page, 0, -1)).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".strategy-0").first).to_be_in_viewport(ratio=0.99)


def test_a_double_click_removes_one_row(page):
    page.goto("#matrix?payoffs=9;8;7")
    double_click(button(page, "Remove row 1"), then=page.locator("#value", has_text="8"))
    expect(page.locator(".cell")).to_have_count(2)


def test_the_readers_remarks_are_shown_with_a_way_to_act_on_them(page):
    page.goto("#matrix")
    open_file(page, "chart.csv", ",a,b,c,won\na,0,1,-1,9\nb,-1,0,1,8\nc,1,-1,0,7\n")
    expect(page.locator(".notes")).to_contain_text("the option “Ignore")
    page.get_by_text("Options for reading").click()
    page.get_by_label("Ignore").fill("won")
    page.keyboard.press("Enter")
    expect(page.locator(".cell")).to_have_count(9)
