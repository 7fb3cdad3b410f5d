"""The page of `map --html`."""

import json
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


@pytest.mark.parametrize(
    "files", [{}, {"CLAUDE.md": "Root.\n", ".claude/rules/a.md": "---\npaths: gone/**\n---\nA.\n"}]
)
def test_without_a_lazy_file_a_sentence_takes_the_place_of_the_map(cli, tmp_path, files):
    (tmp_path / "repo").mkdir()
    cli("map", "-C", lay_out(tmp_path / "repo", files), "--html", tmp_path / "map.html")
    parsed = Parsed((tmp_path / "map.html").read_text("utf-8"))
    assert any(text.endswith("tokens. No read adds an instruction file.") for text in parsed.texts)
    assert ("section", {"id": "chart", "hidden": None}) in parsed.tags
    assert "button" not in dict(parsed.tags)
    assert (".claude/rules/a.md" in parsed.texts) == bool(files)
