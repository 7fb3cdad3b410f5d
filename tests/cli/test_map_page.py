"""The page of `map --html`."""

import json
import shutil
from html.parser import HTMLParser

import pytest

from tests.support.trees import lay_out

MARKUP = "<img src=x onerror=alert(1)>$title\"'&amp;"
FILES = {
    f".claude/rules/{MARKUP}.md": "---\npaths: ['*.ts', '</script><b>']\n---\nA rule of several words.\n",
    f"{MARKUP}/<!--<script>.ts": "",
    "</script>/a.ts": "",
    "web/CLAUDE.md": "Web.\n",
    **{f"web/src/{n}.ts": "" for n in range(30)},
    **{f"docs/{n}.txt": "" for n in range(10)},
}


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def page(cli, tmp_path):
    result = cli("map", "-C", lay_out(tmp_path / "<b>repo", FILES), "--html", tmp_path / "map.html")
    assert result.out == f"Wrote {tmp_path}/map.html\n"
    return tmp_path / "map.html"


def test_it_loads_nothing_and_the_repositorys_text_stays_text(page):
    parsed = Parsed(page.read_text("utf-8"))
    tags = [tag for tag, _ in parsed.tags]
    assert (tags.count("script"), {"img", "b", "link"} & set(tags)) == (2, set())
    assert not [attributes for _, attributes in parsed.tags if {"src", "href"} & attributes.keys()]
    assert f".claude/rules/{MARKUP}.md" in parsed.texts
    data = json.loads(next(text for text in parsed.texts if text.startswith('{"root"')))
    listed = [f"{folder}/{name}" for folder, groups in data["folders"] for _, names in groups for name in names]
    assert sorted(listed) == sorted(FILES)


def test_it_holds_no_path_of_the_machine(page, tmp_path):
    assert str(tmp_path) not in page.read_text("utf-8")


@pytest.mark.browser
def test_in_a_browser(page):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab, troubles = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        for event in ("console", "pageerror", "dialog"):
            tab.on(event, lambda trouble: troubles.append(trouble))
        tab.goto(page.as_uri())
        whole, docs = tab.locator("#map").bounding_box(), tab.get_by_role("button", name="docs/").bounding_box()
        share = docs["width"] * docs["height"] / whole["width"] / whole["height"]
        assert share == pytest.approx(10 / len(FILES), rel=0.01)

        tab.get_by_role("button", name="src/").hover()
        assert "30 files" in tab.inner_text("#tip")
        assert MARKUP in tab.inner_text("#tip")
        tab.locator("#reach").get_by_role("button", name="web/CLAUDE.md").click()
        assert tab.inner_text("#caption") == f"web/CLAUDE.md loads for 30 of these {len(FILES)} files."
        tab.get_by_role("button", name="src/").click()
        assert tab.locator("#trail button").all_inner_texts() == ["<b>repo", "web", "src"]

        light = tab.evaluate("getComputedStyle(document.body).backgroundColor")
        tab.emulate_media(color_scheme="dark")
        assert tab.evaluate("getComputedStyle(document.body).backgroundColor") != light
        assert (troubles, tab.locator("img").count()) == ([], 0)
