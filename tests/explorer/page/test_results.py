"""Match results in Chromium."""

import random
import re

from tests.explorer.driving import button, copied_python, expect, open_file, paste


def column(page, kind):
    return page.locator(f".ranking .{kind}")


def test_a_pasted_chart_shows_the_librarys_shares_ratings_and_intervals(page):
    page.goto("#results")
    chart = "x\t<b>R</b>\tP\tS\n<b>R</b>\t-\t4-6\t8-2\nP\t6-4\t-\t3-7\nS\t2-8\t7-3\t-\n"
    paste(page.get_by_label("A table as text"), chart)
    expect(page.locator(".ranking tbody th")).to_have_text(["P", "<b>R</b>", "S"])
    expect(column(page, "portion b")).to_have_text(["50.0%", "33.3%", "16.7%"])
    expect(column(page, "rating b")).to_have_text(["50.0%"] * 3)
    expect(page.get_by_text("P > <b>R</b> > S > P")).to_be_visible()
    page.reload()
    expect(page.get_by_label("A table as text")).to_have_value(chart)
    intervals = copied_python(page)["ratings"].share_intervals.values()
    expect(column(page, "portion .quiet")).to_have_text(
        ["{:.1%} to {:.1%}".format(*interval) for interval in intervals]
    )


def test_options_count_the_games_and_a_fault_keeps_the_ratings(page):
    page.goto("#results")
    button(page, "A chart of rates").click()
    expect(page.get_by_text("No intervals")).to_be_visible()
    page.get_by_text("Options for reading", exact=True).click()
    page.locator("#option-games").fill("20")
    page.keyboard.press("Enter")
    expect(column(page, "portion .quiet")).to_have_count(4)
    open_file(page, "notes.txt", "no results here")
    expect(page.locator("#source-problem")).to_be_visible()
    expect(page.locator("#option-games")).to_have_value("")
    expect(page.get_by_text("of the results before")).to_be_visible()
    expect(column(page, "portion .quiet")).to_have_count(4)


def test_a_long_log_survives_a_reload_and_its_holes_are_listed(page):
    rng = random.Random(1)
    games = (rng.sample(rng.choice([["ann", "bob"], ["bob", "cy"]]), 2) for _ in range(2000))
    page.goto("#results")
    open_file(page, "log.csv", "winner,loser\n" + "\n".join(map(",".join, games)))
    expect(page.get_by_text("2,000 games")).to_be_visible()
    assert len(page.url) < 100
    page.reload()
    expect(page.get_by_role("rowheader", name=re.compile("(ann|cy) against"))).to_be_visible()
    page.goto("#results?kept=elsewhere")
    expect(page.get_by_role("alert")).to_contain_text("open them again")
