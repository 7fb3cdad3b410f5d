"""The page of `map --html` in Chromium: with a mouse, with keys, and on a phone."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from ctxsim import Project
from ctxsim.api import mapping
from tests.cli.test_map_page import FILES, MARKUP

pytestmark = pytest.mark.browser

PACKAGES = 12
LARGE = {
    **{f"packages/p{n}/CLAUDE.md": "A few words. " * (n + 1) for n in range(PACKAGES)},
    **{f"packages/p{n}/{part}/{k}.ts": "" for n in range(PACKAGES) for part in ("src", "test") for k in range(n + 1)},
    **{f"docs/{n}.txt": "" for n in range(150)},
    "small/one.txt": "",
}
PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def opened(browser, tmp_path):
    contexts, troubles = [], []

    def open_map(files, **device):
        (tmp_path / "map.html").write_text(mapping.page(Project.from_files(files).map()), "utf-8")
        contexts.append(browser.new_context(**device))
        tab = contexts[-1].new_page()
        for event in ("console", "pageerror", "dialog"):
            tab.on(event, lambda trouble: troubles.append(trouble))
        tab.goto((tmp_path / "map.html").as_uri())
        return tab

    yield open_map
    for context in contexts:
        context.close()
    assert troubles == []


def tile(tab, name):
    return tab.locator("#map").get_by_role("button", name=name, exact=True)


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def expect_folder(tab, *names):
    expect(tab.locator("#trail button")).to_have_text(["proj", *names])


def test_with_a_mouse(opened):
    tab = opened(FILES)
    whole, docs = tab.locator("#map").bounding_box(), tile(tab, "docs/").bounding_box()
    share = docs["width"] * docs["height"] / whole["width"] / whole["height"]
    assert share == pytest.approx(10 / len(FILES), rel=0.01)

    tile(tab, "src/").hover()
    assert "30 files" in tab.inner_text("#tip")
    assert MARKUP in tab.inner_text("#tip")
    tab.locator("#reach").get_by_role("button", name="web/CLAUDE.md").click()
    assert tab.inner_text("#caption") == f"web/CLAUDE.md loads for 30 of these {len(FILES)} files."
    tile(tab, "src/").click()
    expect_folder(tab, "web", "src")

    light = tab.evaluate("getComputedStyle(document.body).backgroundColor")
    tab.emulate_media(color_scheme="dark")
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") != light
    assert tab.locator("img").count() == 0


def test_keys_reach_every_tile_and_the_map_is_one_tab_stop(opened):
    tab = opened(LARGE)
    press(tab, "Tab", "Tab")
    expect(tab.locator("#tip")).to_contain_text("packages/168 files; a read adds")
    for each in tab.locator("#map button").all():
        assert each.evaluate("tile => tile === document.activeElement && tile.ariaLabel && !tip.hidden")
        press(tab, "ArrowRight")
    press(tab, "Home", "ArrowDown")
    expect(tile(tab, "docs/")).to_be_focused()
    expect(tab.locator("#tip")).to_contain_text("150 files; a read adds 0 tokens")
    press(tab, "Tab")
    expect(tab.locator("#groups tbody button").first).to_be_focused()
    expect(tab.locator("#tip")).to_be_hidden()
    press(tab, "Shift+Tab")
    expect(tile(tab, "docs/")).to_be_focused()


def test_a_tile_that_is_too_small_to_see_is_within_reach(opened):
    tab = opened(LARGE)
    tab.evaluate("Object.assign(map.style, {width: '20px', height: '20px'}); onresize()")
    press(tab, "Tab", "Tab", "End", "Enter")
    expect_folder(tab, "small")


def test_the_focus_stays(opened):
    tab = opened(LARGE)
    press(tab, "Tab", "Tab", "ArrowRight")
    tab.set_viewport_size({"width": 1000, "height": 700})
    tab.wait_for_function("() => map.firstChild.offsetHeight <= map.clientHeight")
    expect(tile(tab, "p11/")).to_be_focused()
    press(tab, "Enter")
    expect_folder(tab, "packages", "p11")
    expect(tile(tab, "src/")).to_be_focused()
    press(tab, "Backspace")
    expect_folder(tab, "packages")
    expect(tile(tab, "p11/")).to_be_focused()
    press(tab, "Shift+Tab", "Shift+Tab", "Enter")
    expect_folder(tab)
    expect(tab.locator("#trail button")).to_be_focused()


def test_back_goes_up_a_folder_and_a_reload_keeps_it(opened):
    tab = opened(LARGE)
    tile(tab, "packages/").click(position={"x": 8, "y": 8})
    tile(tab, "p3/").click(position={"x": 8, "y": 8})
    tab.reload()
    expect_folder(tab, "packages", "p3")
    tab.go_back()
    expect_folder(tab, "packages")
    tab.go_back()
    expect_folder(tab)
    tab.go_forward()
    expect_folder(tab, "packages")


def test_a_row_of_the_most_expensive_reads_opens(opened):
    tab = opened(LARGE)
    tab.locator("#groups tbody tr").first.locator("td").last.click()
    expect_folder(tab, "packages", "p11")
    expect(tab.locator("#tip")).to_contain_text("packages/p11/CLAUDE.md")
    expect(tab.locator("#tip")).to_be_in_viewport()
    expect(tab.locator("#caption")).to_contain_text("for 24 of these 25 files.")
    tab.go_back()
    expect_folder(tab)
    expect(tab.locator("#map .unreached")).to_have_count(0)


def test_on_a_phone(opened):
    tab = opened(LARGE | {f"{'long_name' * 12}/CLAUDE.md": "A.\n", f"{'long_name' * 12}/a.ts": ""}, **PHONE)
    rows = tab.locator("#groups tbody tr:visible")
    expect(rows).to_have_count(3)
    expect(rows.last).to_be_in_viewport(ratio=1)
    tile(tab, "docs/").tap(position={"x": 20, "y": 8})
    expect(tab.locator("#tip")).to_contain_text("docs/150 files; a read adds 0 tokens")
    expect(tab.locator("#tip")).to_be_in_viewport(ratio=1)
    expect_folder(tab)
    tab.get_by_role("button", name="Open").tap()
    expect_folder(tab, "docs")
    tab.go_back()
    for _ in range(2):
        tile(tab, "packages/").tap(position={"x": 20, "y": 8})
    expect_folder(tab, "packages")
    tab.locator("#groups").get_by_role("button", name="Show all").tap()
    expect(rows).to_have_count(PACKAGES + 1)
    rows.last.tap()
    expect(tab.locator("#tip")).to_contain_text("a.ts")
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_without_a_lazy_file_there_is_only_the_sentence(opened):
    tab = opened({"CLAUDE.md": "Root.\n", "a.ts": ""})
    expect(tab.get_by_text("No read adds an instruction file.")).to_be_visible()
    expect(tab.locator("#map")).to_be_hidden()
