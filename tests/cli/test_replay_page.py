"""The page of `replay --html`."""

import base64
import json
import re
import shutil
import zlib
from itertools import accumulate

import pytest

from ctxsim import Project
from tests.cli.test_map_page import Parsed
from tests.transcripts.billed_logs import ODD_MODEL, SECRET, billed_reply, six_requests
from tests.transcripts.writer import Log

SHOWN_MODEL = ODD_MODEL.replace("\u202e", "\\u202e")


@pytest.fixture(autouse=True)
def shop(tmp_path, home, monkeypatch):
    (tmp_path / "shop/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "shop")


@pytest.fixture
def log(tmp_path):
    return six_requests(tmp_path / "<b>&.jsonl")


@pytest.fixture
def page(cli, log, tmp_path):
    assert cli("replay", log, "--html", tmp_path / "page.html").out == f"Wrote {tmp_path}/page.html\n"
    return tmp_path / "page.html"


def unpacked(page):
    packed = page.read_text("utf-8").partition('type="text/plain">')[2].partition("<")[0]
    return zlib.decompress(base64.b64decode(packed)).decode()


def test_it_holds_the_figures_of_every_request(page, log):
    data, requests = json.loads(unpacked(page)), Project(".").replay(log).account.requests
    rows = list(zip(*map(accumulate, data["changes"]), strict=True))
    assert rows == [(*request.split.values(), request.unexplained, request.billed) for request in requests]
    assert [row[-1] for row in rows] == [40_000, 50_000, 60_000, 80_000, 45_000, 2_000]
    assert data["about"][2:4] == ["2026-01-02 07:00:00 UTC · claude-opus-5", f"unknown time · {SHOWN_MODEL}"]
    assert [number for number, words in enumerate(data["marks"], 1) if words] == [3, 5]


def test_it_holds_no_text_and_no_path(page, tmp_path):
    whole = page.read_text("utf-8") + unpacked(page)
    assert [word for word in (SECRET, str(tmp_path), "/home/dev") if word in whole] == []


def test_it_loads_nothing_names_stay_text_and_it_says_what_is_missing(cli, tmp_path):
    with Log(tmp_path / "<b>&.jsonl") as log:
        log.reply()
        billed_reply(log, 9_000, model=ODD_MODEL)
        log.file.write('{"cut')
    cli("replay", log.path, "--html", "page.html")
    parsed = Parsed((tmp_path / "shop/page.html").read_text("utf-8"))
    tags, text = [tag for tag, _ in parsed.tags], "".join(parsed.texts)
    assert (tags.count("script"), {"img", "b", "link"} & set(tags)) == (2, set())
    assert not [attributes for _, attributes in parsed.tags if {"src", "href"} & attributes.keys()]
    for words in (SHOWN_MODEL, "conversation <b>&", "1 line that could not be read", "1 reply has no usage"):
        assert words in text


def test_it_goes_with_json(cli, log, tmp_path):
    result = cli("replay", log, "--json", "--html", "page.html")
    assert json.loads(result.out)["account"]["billed"] == 2_000
    assert len(json.loads(unpacked(tmp_path / "shop/page.html"))["about"]) == 6


def test_a_log_without_usage_writes_no_page(cli, tmp_path):
    with Log(tmp_path / "bare.jsonl") as log:
        log.reply()
    result = cli("replay", log.path, "--html", "page.html")
    assert (result.status, (tmp_path / "shop/page.html").exists()) == (2, False)
    assert "nothing to draw" in result.err


@pytest.mark.parametrize(
    ("target", "words"), [("no/page.html", "is not a folder"), (".", "cannot be written"), (None, "is not overwritten")]
)
def test_a_bad_name_is_refused(cli, log, target, words):
    before = log.read_bytes()
    result = cli("replay", log, "--html", target or log)
    assert (result.status, log.read_bytes()) == (2, before)
    assert words in result.err


def test_it_replaces_only_its_own_page(cli, log, page):
    assert cli("replay", log, "--html", page).status == 0
    page.write_text("<!doctype html><title>Our shop</title>")
    result = cli("replay", log, "--html", page)
    assert (result.status, page.read_text()) == (2, "<!doctype html><title>Our shop</title>")
    assert "is not a page of `ctxsim replay`" in result.err


def test_prompts_and_names_are_there_when_asked_for(cli, log, page):
    cli("replay", log, "--html", page, "--with-text")
    first, second, third, *_, last = json.loads(unpacked(page))["arrivals"]
    assert (first, third) == (f"Prompt: Feed the {SECRET}.", "")
    assert re.fullmatch(rf"\+\d+: {SECRET}/CLAUDE.md", second)
    assert len(last) < 320
    assert "Never wake" not in page.read_text("utf-8") + unpacked(page)


@pytest.mark.parametrize("words", [("--with-text",), ("--html", "a.html", "--all"), ("--html", "a.html", "--follow")])
def test_options_that_do_not_go_together(cli, words):
    result = cli("replay", *words)
    assert (result.status, "--html" in result.err) == (2, True)


@pytest.mark.browser
def test_in_a_browser(page):
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab, troubles = browser.new_page(viewport={"width": 340, "height": 700}, has_touch=True, offline=True), []
        for event in ("console", "pageerror", "dialog"):
            tab.on(event, lambda trouble: troubles.append(trouble))
        tab.goto(page.as_uri())
        expect(tab.get_by_role("slider")).to_be_visible()
        assert tab.evaluate("document.documentElement.scrollWidth") == 340
        assert tab.locator("#figures tr", has_text="unexplained").locator("td").first.inner_text().startswith("-")

        billed = tab.locator("#figures tr").last.locator("td")
        for key in ("Tab", "Home", "ArrowRight"):
            tab.keyboard.press(key)
        assert billed.all_inner_texts() == ["50,000", "+10,000"]
        for key in ("End", "Tab", "Enter"):
            tab.keyboard.press(key)
        assert (tab.inner_text("#number"), tab.inner_text("#marks")) == ("5", "The first request after a compaction.")
        tab.keyboard.press("Enter")
        assert "likely after a pause" in tab.inner_text("#marks")

        plot = tab.locator("#plot")
        plot.tap(position={"x": plot.bounding_box()["width"] * 3.5 / 6, "y": 50})
        assert (billed.first.inner_text(), tab.inner_text("#about")) == ("80,000", f"unknown time · {SHOWN_MODEL}")
        tab.get_by_role("button", name="Request 5").tap()
        assert billed.all_inner_texts() == ["45,000", "-35,000"]

        light = tab.evaluate("getComputedStyle(document.querySelector('.billed')).stroke")
        tab.emulate_media(color_scheme="dark")
        assert tab.evaluate("getComputedStyle(document.querySelector('.billed')).stroke") != light
        assert (troubles, tab.locator("img").count()) == ([], 0)
