"""What `diff` prints for people."""

import pytest
from markdown_it import MarkdownIt

from tests.support.trees import commit, lay_out

MOVED, LOST = "Page through lists with a cursor.", "Never log a card number."
FILES = {"CLAUDE.md": f"Shop.\n\n{MOVED}\n\n{LOST}\n", "api/a.ts": "", "api/b.ts": "", "web/c.ts": ""}
SPLIT = {"CLAUDE.md": f"Shop.\n\n{LOST}\n", "api/CLAUDE.md": MOVED}
MARKUP = ["@everyone #1 <img src=x> **b**", "a|b", r"a\|b", "`tick", "``a` [x](y)", "a\nb", "a <details> \x1b[2J"]


@pytest.fixture
def repo(tmp_path):
    return commit(tmp_path / "repo", FILES)


@pytest.mark.parametrize("form", ["terminal", "markdown"])
def test_a_split_is_shown_to_lose_nothing_or_what_it_loses(cli, repo, form):
    assert "Nothing changes" in cli("diff", "-C", repo, "--format", form).out
    out = cli("diff", "-C", lay_out(repo, SPLIT), "--format", form).out
    assert "reached 4 files, now 2" in out
    assert "No paragraph is lost." in out
    out = cli("diff", "-C", lay_out(repo, {"CLAUDE.md": "Shop.\n"}), "--format", form).out
    assert "reached 4 files, now reaches none" in out
    assert "Text is lost from 1 paragraph." in out
    assert f"line 5: {LOST}" in out.replace("`", "")


def test_all_lists_each_file_and_paragraph(cli, repo):
    short, whole = (cli("diff", "-C", lay_out(repo, SPLIT), *flags).out for flags in ([], ["--all"]))
    assert "gains 2 files: api/*.ts" in short
    assert [(text in short, text in whole) for text in ("+ api/b.ts\n", MOVED)] == [(False, True)] * 2


@pytest.mark.parametrize("text", MARKUP)
def test_in_a_comment_the_repositorys_text_stands_only_in_code(cli, repo, text):
    commit(repo, {"CLAUDE.md": f"Old {text}\n"})
    lay_out(repo, {"CLAUDE.md": "", f"{text}/CLAUDE.md": "New.\n", f"{text}/a": ""})
    out = cli("diff", "-C", repo, "--format", "markdown").out
    assert out.startswith("<!-- ctxsim diff -->\n")
    tokens = MarkdownIt().enable("table").parse(out)
    inline = [child for token in tokens for child in token.children or ()]
    codes = [child.content for child in inline if child.type == "code_inline"]
    shown = text.replace("\n", "\\n").replace("\x1b", "\\x1b")
    assert {f"{shown}/CLAUDE.md", f"{shown}/a"} <= set(codes)
    assert f"Old {' '.join(text.split())}".replace("\x1b", "\\x1b") in codes
    assert {child.type for child in inline} == {"text", "code_inline", "html_inline"}
    assert [child.content for child in inline if child.type == "html_inline"] == ["<sub>", "</sub>"]
    assert "\x1b" not in cli("diff", "-C", repo, "--all").out


def test_a_comment_fits_githubs_limit_and_keeps_its_verdict(cli, repo):
    folders = [f"{n}{'x' * 200}" for n in range(8)]
    commit(repo, {f"{folder}/a": "" for folder in folders} | {"ctxsim.toml": f"launch_folders = {folders}\n"})
    lay_out(repo, {f".claude/rules/{n}{'r' * 200}.md": f"Rule {n}.\n" for n in range(45)})
    out = cli("diff", "-C", repo, "--format", "markdown", "--max-growth", "0").out
    assert len(out) < 65_536
    assert [text for text in ("over the limit of 0", "and 5 more", "too long for a comment") if text not in out] == []


def test_a_large_cut_is_told_in_one_screen_and_a_shared_footer_once(cli, tmp_path):
    footer, names = "Part of the shop, under the MIT licence.", [f"r{n}" for n in range(30)]
    rules = {f".claude/rules/{name}.md": f"Mind {name}.\n\n{footer}\n" for name in names}
    repo = commit(tmp_path, rules | {"CLAUDE.md": "Shop.\n"})
    lay_out(repo, {path: text.replace(footer, "") for path, text in list(rules.items())[1:20]})
    for name in names[20:]:
        (repo / f".claude/rules/{name}.md").rename(repo / f"{name}.md")
    lay_out(repo, {"CLAUDE.md": "Shop. " + " ".join(f"`{name}.md`" for name in names[20:])})
    result = cli("diff", "-C", repo, "--fail-on-loss")
    assert (result.status, result.out[:8], result.out.count("\n") < 30) == (0, "Start: -", True)
    whole = " ".join(cli("diff", "-C", repo, "--all").out.split())
    assert (whole.count("with a copy"), whole.count("now is behind a pointer")) == (1, 10)
