"""Running a server, finding things on its page, and using them as a person would."""

import threading
from contextlib import contextmanager

from matrixgames.explorer._warm_up import start_warming_up
from matrixgames.explorer.server import Explorer

try:
    from playwright.sync_api import expect
except ImportError:  # the browser fixtures skip or fail
    expect = None

PATIENCE = 180  # seconds: on a cold cache an answer waits for the compiler
SMALL = "#tokens?rows=2&columns=2&one=4&two=3"


@contextmanager
def serving(port=0, game=None):
    server = Explorer(port, game)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield server
    finally:
        server.should_exit = True
        thread.join(10)
        start_warming_up().join()  # later tests fork, which a compiling thread would make unsafe
    assert not thread.is_alive()


def square(page, name):
    return page.locator(f'[data-square="{name}"]')


def amount(page, number):
    return page.locator(f'[data-amount="{number}"]')


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def cell(page, row, column):
    return page.locator(f'[data-place="{row} {column}"]')


def place(page, name, number):
    expect(page.locator(".table-top")).to_have_attribute("aria-busy", "false")
    square(page, name).click()
    amount(page, number).click()
    expect(square(page, name).locator(".token")).to_be_visible()


def paste(target, text):
    target.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    target.press("ControlOrMeta+v")


def open_file(page, name, content):
    data = content.encode() if isinstance(content, str) else content
    page.locator("#file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def centre(target):
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_click(target, *, then):
    """The second click comes once `then` is on the page, as a person's slower one does."""
    mouse = target.page.mouse
    target.click()
    expect(then).to_be_visible()
    mouse.down(click_count=2)
    mouse.up(click_count=2)


def copied_python(page):
    """What the lines of Copy as Python define."""
    button(page, "Copy as Python").click()
    names = {}
    exec(page.locator("#python-code").text_content(), names)
    button(page, "Close").click()
    return names
